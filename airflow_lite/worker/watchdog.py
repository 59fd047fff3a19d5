"""Kills a supervisor's tasks when its lease lapses, before another machine may try them again."""

import select
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

from airflow_lite.processes import tree
from airflow_lite.store import locks
from airflow_lite.wire.journal import Journal

_POLL_SECONDS = 0.5


def guard(lease: Path) -> None:
    """Return once the supervisor, which holds our standard input, is gone and has left nothing."""
    journals = lease.parents[1] / "launches"
    while lease.exists():
        is_orphaned = bool(select.select([sys.stdin], [], [], 0)[0])
        deadline, tokens = _read(lease)
        has_lapsed = time.monotonic() >= deadline
        if is_orphaned or has_lapsed:
            left = [journals / token for token in tokens - _covered_by_others(lease)]
            left = [journal for journal in left if journal.exists()]
            if has_lapsed:
                left = [journal for journal in left if _kill(journal)]
            if is_orphaned and not left:
                lease.unlink(missing_ok=True)
                return
        time.sleep(_POLL_SECONDS)


def _read(lease: Path) -> tuple[float, set[str]]:
    with suppress(OSError, ValueError):
        deadline, *tokens = lease.read_text().split()
        return float(deadline), set(tokens)
    return 0, set()


def _covered_by_others(lease: Path) -> set[str]:
    """Return the tokens that a successor on this machine has adopted."""
    others = (_read(path) for path in lease.parent.iterdir() if path.stem != lease.name)
    return {token for deadline, tokens in others if deadline > time.monotonic() for token in tokens}


def _kill(path: Path) -> bool:
    """Return whether anything of the launch was still alive."""
    is_locked, journal = locks.is_held(path), Journal.read(str(path))
    if journal.outcome:
        return False
    # Without the lock, the process id may be another's by now.
    return bool(tree.kill(tree.members(journal.pid if is_locked else None, path.name)))


if __name__ == "__main__":
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):  # Tasks may outlast these.
        signal.signal(number, signal.SIG_IGN)
    guard(Path(sys.argv[1]))
