"""Keeps the stored DAGs in step with the dags folder for as long as a scheduler runs."""

import logging
import math
import time

from airflow_lite.core.parse_report import ParseReport, is_unchanged
from airflow_lite.parsing.folder import Folder
from airflow_lite.parsing.parser import Parser
from airflow_lite.parsing.refresh import record
from airflow_lite.parsing.watcher import watch_in_background
from airflow_lite.processes.host import Host
from airflow_lite.processes.loop import Timer
from airflow_lite.store import dag_files

log = logging.getLogger(__name__)

_SHORTEST_INTERVAL_SECONDS = 1
"""Airflow 1.10's own airflow.cfg asks for 0, which would keep the cores busy."""
_GATHER_SECONDS = 0.05
"""While more files are being parsed, a new result waits this long to share a commit."""


class Keeper:
    def __init__(self, host: Host) -> None:
        self._host, self._settings = host, host.settings
        self._folder = Folder(host.settings, host.settings.dags_folder)
        self._parser = Parser(host, self._on_report)
        self._files: dict[str, str] = {}
        self._next_parse: dict[str, Timer] = {}
        self._reports: dict[str, ParseReport] = {}
        self._digests: dict[str, int] = {}
        self._news_due = math.inf
        self._broken: set[str] = set()
        self._must_list = True
        self._has_listed = False
        self._is_stopped = False
        interval = max(self._settings.dag_dir_list_interval, _SHORTEST_INTERVAL_SECONDS)
        host.loop.every(interval, self.look_again)
        watch_in_background(self._settings.import_folders, self.look_again)

    def look_again(self) -> None:
        self._must_list = True
        self._host.loop.wake()

    def stop(self) -> None:
        self._is_stopped = True
        self._parser.cancel_all()
        for timer in self._next_parse.values():
            timer.cancel()

    def catch_up(self) -> None:
        """Store what has been parsed, and look for changes if there may be any."""
        if self._is_stopped:
            return
        # Reports that say the same as before wait for the next listing, and share its commit.
        is_complete = self._parser.is_idle and self._news_due < math.inf
        if self._must_list or is_complete or time.monotonic() >= self._news_due:
            self._store_reports()
        if self._must_list:
            self._must_list = False
            self._list()

    def _list(self) -> None:
        before, self._files = self._files, self._folder.dag_files()
        with self._host.store.reading() as db:
            stored = dag_files.signatures(db)
        gone = stored.keys() - self._files.keys()
        record(self._host.store, [], gone)
        for fileloc in before.keys() - self._files.keys():
            self._forget(fileloc)
        edited = [
            fileloc
            for fileloc, signature in self._files.items()
            if not (self._has_listed and stored.get(fileloc) == signature)
            or not is_unchanged(self._host.templates.files_of(fileloc))
        ]
        # Another file's edit can be the cure, as when a DAG moves or a missing module appears.
        for fileloc in self._broken if before != self._files else ():
            self._parser.request(fileloc)
        for fileloc in edited:
            self._digests.pop(fileloc, None)
            is_news = self._has_listed and before.get(fileloc) != self._files[fileloc]
            self._parser.request(fileloc, is_urgent=is_news)
        self._has_listed = True

    def _forget(self, fileloc: str) -> None:
        self._parser.cancel(fileloc)
        self._host.templates.forget(fileloc)
        self._broken.discard(fileloc)
        self._digests.pop(fileloc, None)
        self._cancel_next_parse(fileloc)

    def _cancel_next_parse(self, fileloc: str) -> None:
        if timer := self._next_parse.pop(fileloc, None):
            timer.cancel()

    def _on_report(self, report: ParseReport) -> None:
        fileloc = report.fileloc
        self._reports[fileloc] = report
        digest = report.digest
        is_news = self._digests.get(fileloc) != digest or fileloc in self._broken
        if is_news and self._news_due == math.inf:
            self._news_due = self._host.loop.wake_in(_GATHER_SECONDS)
        self._digests[fileloc] = digest
        self._cancel_next_parse(fileloc)
        interval = max(self._settings.min_file_process_interval, _SHORTEST_INTERVAL_SECONDS)
        wait = interval - (time.monotonic() + interval) % 1  # Those due together share a process.
        self._next_parse[fileloc] = self._host.loop.after(wait, lambda: self._repeat(fileloc))

    def _repeat(self, fileloc: str) -> None:
        digest = None if fileloc in self._broken else self._digests.get(fileloc)
        self._parser.repeat(fileloc, digest)

    def _store_reports(self) -> None:
        reports = list(self._reports.values())
        broken = record(self._host.store, reports)
        self._reports.clear()
        self._news_due = math.inf
        for report in reports:
            if report.fileloc in broken - self._broken:
                cause = (report.error or "It repeats the id of a DAG in another file.").splitlines()
                log.error("%s cannot be loaded: %s", report.fileloc, cause[-1])
        self._broken = self._broken.difference(report.fileloc for report in reports) | broken
