"""Times REST calls, lists, clear and `dags list` with 1 and then 10 million task instances.

    python benchmarks/history.py [--keep FOLDER]

Each shows the same amount at both sizes. The larger database takes 4 GB and a few minutes to make.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from base64 import b64encode
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from urllib.parse import quote

import page_history as history
from pages import Call, Site, calls_of, signed_in

_DAG, _RUN = "dag_0007", history.run_id(history.RUNS - 1)
_RECENT = "2024-04-09T00:00:00"
_RUNS, _ALL_RUNS = f"/dags/{_DAG}/dagRuns", "/dags/~/dagRuns"
_HEADERS = {
    "Authorization": f"Basic {b64encode(b'admin:admin').decode()}",
    "Content-Type": "application/json",
}
CALLS: dict[str, tuple[str, dict[str, object] | None]] = {
    "DAGs": ("/dags", None),
    "Runs of a DAG": (_RUNS, None),
    "Its last run to start": (f"{_RUNS}?order_by=-start_date&limit=1", None),
    "All runs": (_ALL_RUNS, None),
    "Runs that ended lately": (f"{_ALL_RUNS}?end_date_gte={_RECENT}", None),
    "Task instances of a run": (f"{_RUNS}/{quote(_RUN)}/taskInstances", None),
    "Task instances of a DAG": (f"{_RUNS}/~/taskInstances", None),
    "All task instances": (f"{_ALL_RUNS}/~/taskInstances", None),
    "All that failed": (f"{_ALL_RUNS}/~/taskInstances?state=failed", None),
    "All that succeeded": (f"{_ALL_RUNS}/~/taskInstances?state=success", None),
    "Clear what failed lately": (f"/dags/{_DAG}/clearTaskInstances", {"start_date": _RECENT}),
}
PAGES = {
    "DAG list": "/home",
    "Grid": f"/dags/{_DAG}/grid",
    "Grid of manual runs": f"/dags/{_DAG}/grid?run_type=manual",
    "Runs with an id": f"/dagrun/list/?run_id={quote(_RUN)}",
    "Task instances with a run id": f"/taskinstance/list/?run_id={quote(_RUN)}",
    "Task instances of a rare task": "/taskinstance/list/?task_id=task_0999&earliest=2024-01-01",
    "Task instances that failed": "/taskinstance/list/?state=failed",
}
COMMANDS = (
    f"dags list-runs {_DAG} --limit 20",
    f"tasks clear {_DAG} --yes --only-running",
    f"tasks clear {_DAG} --yes -s {_RECENT} -t task_0001",
    "dags list",
)
Action = Callable[[], object]


def actions_of(site: Site) -> dict[str, Action]:
    actions: dict[str, Action] = {}
    site.send([Call("GET", "/api/v1/pools", None, _HEADERS)])  # It checks the password.
    for name, (path, body) in CALLS.items():
        method, sent = ("POST", json.dumps(body).encode()) if body else ("GET", None)
        call = Call(method, f"/api/v1{path}", sent, _HEADERS)
        actions[f"REST: {name}"] = partial(site.send, [call])
    with signed_in(site) as page:
        headers = calls_of(page, "/pool/list/")[0].headers
    for name, address in PAGES.items():
        actions[f"Page: {name}"] = partial(site.send, [Call("GET", address, None, headers)])
    run = partial(subprocess.run, env=site.env, capture_output=True, check=True)
    return actions | {f"`{c}`": partial(run, [site.program, *c.split()]) for c in COMMANDS}


def milliseconds(action: Action) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def compare(name: str, small: Action, large: Action, repeats: int) -> None:
    """The sizes take turns, so that a change in the machine's speed affects both."""
    (_, first), *rest = [(milliseconds(small), milliseconds(large)) for _ in range(1 + repeats)]
    before, after = map(median, zip(*rest, strict=True))
    print(f"| {name} | {before:.0f} ms | {after:.0f} ms | {after / before:.1f}x | {first:.0f} ms |")


def site_of(folder: Path, dags: int, rounds: int) -> Site:
    """Each round after the first adds as many runs again, all older."""
    site = Site(Path(sys.executable).with_name("airflow"), folder / f"x{rounds}", is_airflow=False)
    site.build(dags)
    for number in range(1, rounds):
        if not (mark := site.home / f"built-{number}").exists():
            history.write_history(site.home, first_day=-number * history.RUNS)
            mark.touch()
    return site


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dags", type=int, default=1000, help="each has 1,000 task instances")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--keep", type=Path, help="build the homes here, and use them next time")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (given.keep or Path(scratch)).resolve()
        small, large = (site_of(folder, given.dags, rounds) for rounds in (1, 10))
        with small.serving(), large.serving():
            before, after = actions_of(small), actions_of(large)
            print("| | Time | With ten times the history | Ratio | The first time, with that |")
            print("| --- | --: | --: | --: | --: |")
            for name in before:
                compare(name, before[name], after[name], given.repeats)


if __name__ == "__main__":
    main()
