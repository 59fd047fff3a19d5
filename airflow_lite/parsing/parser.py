"""Parses files in child processes, a few at a time, so that no file can delay the others."""

import signal
import time
from collections import OrderedDict
from collections.abc import Callable

from airflow_lite.core.parse_report import ParseReport, file_signature
from airflow_lite.parsing.shared import Shared, SharedProcesses
from airflow_lite.processes import tree
from airflow_lite.processes.child import describe_exit
from airflow_lite.processes.host import Host
from airflow_lite.wire.messages import Parse, Staying

_CHECK_SECONDS = 0.05
_SLOW_SECONDS = 1
_GRACE_SECONDS = 2
_MOST_AT_ONCE = 64


class Parser:
    def __init__(self, host: Host, on_report: Callable[[ParseReport], None]) -> None:
        self.host = host
        self._on_report = on_report
        self.shared = SharedProcesses()
        self._waiting: OrderedDict[str, int | None] = OrderedDict()
        """Each with the digest that a shared process may confirm."""
        self._running: dict[str, _Parse] = {}
        self._unshareable: set[str] = set()

    @property
    def is_idle(self) -> bool:
        return not self._waiting and not self._running

    def request(self, fileloc: str, *, is_urgent: bool = False) -> None:
        if running := self._running.get(fileloc):
            if running.signature == file_signature(fileloc):
                return
            self._running.pop(fileloc).abandon()  # Perhaps the edit mends a file that hangs.
        self._unshareable.discard(fileloc)
        self._waiting[fileloc] = None
        if is_urgent:
            self._waiting.move_to_end(fileloc, last=False)
        self.start_more()

    def repeat(self, fileloc: str, digest: int | None) -> None:
        """Parse a file that was not edited. `digest` is of its last report, if that was good."""
        if fileloc not in self._running:
            self._waiting.setdefault(fileloc, None if fileloc in self._unshareable else digest)
            self.start_more()

    def cancel(self, fileloc: str) -> None:
        self._waiting.pop(fileloc, None)
        self._unshareable.discard(fileloc)
        if running := self._running.pop(fileloc, None):
            running.abandon()

    def cancel_all(self) -> None:
        for fileloc in [*self._waiting, *self._running]:
            self.cancel(fileloc)
        self.shared.dismiss()

    def start_more(self) -> None:
        places = max(1, self.host.settings.parsing_processes)
        while self._waiting and len(self._running) < max(places, _MOST_AT_ONCE):
            if sum(parse.holds_a_place for parse in self._running.values()) >= places:
                return
            fileloc, expected = self._waiting.popitem(last=False)
            self._running[fileloc] = _Parse(self, fileloc, expected)
        if not self._waiting:
            self.shared.dismiss()

    def finish(self, report: ParseReport, *, is_trusted: bool) -> None:
        del self._running[report.fileloc]
        if is_trusted:
            self._on_report(report)
        else:  # Either the file has a new result, or another file has disturbed it.
            self._unshareable.add(report.fileloc)
            self._waiting[report.fileloc] = None
            self._waiting.move_to_end(report.fileloc, last=False)
        self.start_more()


class _Parse:
    def __init__(self, parser: Parser, fileloc: str, expected: int | None) -> None:
        self.signature = file_signature(fileloc)
        self.holds_a_place = True
        self._parser, self._fileloc, self._loop = parser, fileloc, parser.host.loop
        self._began = time.monotonic()
        order = Parse(fileloc, may_stay=expected is not None)
        template = parser.host.templates.for_evaluating(fileloc) if order.may_stay else None
        used = parser.shared.take(template) if order.may_stay else None
        self._child = parser.host.start(order, self._hear, self._on_exit, child=used and used.child)
        self._process = used or Shared(self._child, template, self._began)
        self._must_confirm = expected if used else None
        self._stays = False
        self._timer = self._loop.after(_CHECK_SECONDS, self._check)

    def abandon(self) -> None:
        if self._child.pid and not self._child.is_over:
            tree.signal_group(self._child.pid, signal.SIGKILL)
        self._child.dismiss()
        self._timer.cancel()

    def _check(self) -> None:
        if self._child.pid is None:  # Its template is still starting.
            self._began = time.monotonic()
        if time.monotonic() - self._began < _SLOW_SECONDS and not tree.is_waiting(self._child.pid):
            self._timer = self._loop.after(_CHECK_SECONDS, self._check)
            return
        self.holds_a_place = False
        # The child stops itself at the limit and names the line, unless it is stuck in C.
        if (limit := self._parser.host.settings.dagbag_import_timeout) > 0:
            self._timer = self._loop.after(limit + _GRACE_SECONDS, lambda: self._time_out(limit))
        self._parser.start_more()

    def _time_out(self, limit: float) -> None:
        self.abandon()
        self._fail(f"took more than {limit:g} s ([core] dagbag_import_timeout) and was killed")

    def _on_exit(self, status: int | None) -> None:
        self._fail(describe_exit(status))

    def _fail(self, what: str) -> None:
        report = ParseReport(fileloc=self._fileloc, signature=self.signature)
        report.error = f"The process that was loading {self._fileloc} {what}."
        report.seconds = time.monotonic() - self._began
        self._end(report)

    def _hear(self, message: Staying | ParseReport) -> None:
        if isinstance(message, Staying):
            self._stays = True
        else:
            self._end(message)

    def _end(self, report: ParseReport) -> None:
        self._timer.cancel()
        if self._stays:
            self._child.on_exit = lambda _: None
            self._parser.shared.offer(self._process)
        else:
            self._child.dismiss()
        is_trusted = self._must_confirm is None or self._must_confirm == report.digest
        self._parser.finish(report, is_trusted=is_trusted)
