"""Parses files in child processes, a few at a time, so that no file can delay the others."""

import signal
import time
from collections import OrderedDict
from collections.abc import Callable

from airflow_lite.core.parse_report import ParseReport, file_signature
from airflow_lite.core.schedules import Listed
from airflow_lite.processes import tree
from airflow_lite.processes.child import describe_exit
from airflow_lite.processes.host import Host
from airflow_lite.wire.messages import Parse

_CHECK_SECONDS = 0.05
_SLOW_SECONDS = 1
_GRACE_SECONDS = 2
_MOST_AT_ONCE = 64


class Parser:
    def __init__(self, host: Host, on_report: Callable[[ParseReport], None]) -> None:
        self.host = host
        self._on_report = on_report
        self._waiting: OrderedDict[str, None] = OrderedDict()
        self._running: dict[str, _Parse] = {}
        self._schedules: dict[str, tuple[str, ...]] = {}

    @property
    def is_idle(self) -> bool:
        return not self._waiting and not self._running

    def request(self, fileloc: str, *, is_urgent: bool = False) -> None:
        if running := self._running.get(fileloc):
            if running.signature == file_signature(fileloc):
                return
            self._running.pop(fileloc).abandon()  # Perhaps the edit mends a file that hangs.
        self._waiting[fileloc] = None
        if is_urgent:
            self._waiting.move_to_end(fileloc, last=False)
        self.start_more()

    def cancel(self, fileloc: str) -> None:
        self._waiting.pop(fileloc, None)
        self._schedules.pop(fileloc, None)
        if running := self._running.pop(fileloc, None):
            running.abandon()

    def cancel_all(self) -> None:
        for fileloc in [*self._waiting, *self._running]:
            self.cancel(fileloc)

    def start_more(self) -> None:
        places = max(1, self.host.settings.parsing_processes)
        while self._waiting and len(self._running) < max(places, _MOST_AT_ONCE):
            if sum(parse.holds_a_place for parse in self._running.values()) >= places:
                return
            fileloc, _ = self._waiting.popitem(last=False)
            self._running[fileloc] = _Parse(self, Parse(fileloc, self._schedules.get(fileloc, ())))

    def finish(self, report: ParseReport) -> None:
        del self._running[report.fileloc]
        built_in = (spec for spec in report.dags if not isinstance(spec.schedule, Listed))
        self._schedules[report.fileloc] = tuple({spec.schedule_summary for spec in built_in})
        self._on_report(report)
        self.start_more()


class _Parse:
    def __init__(self, parser: Parser, order: Parse) -> None:
        fileloc = order.fileloc
        self.signature = file_signature(fileloc)
        self.holds_a_place = True
        self._parser, self._fileloc, self._loop = parser, fileloc, parser.host.loop
        self._began = time.monotonic()
        self._child = parser.host.start(order, self._end, self._on_exit)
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

    def _end(self, report: ParseReport) -> None:
        self._child.dismiss()
        self._timer.cancel()
        self._parser.finish(report)
