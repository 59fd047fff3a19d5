"""The DAG, run and task that a page's address names."""

from datetime import datetime
from functools import cached_property
from typing import Any

from flask import request

from airflow_lite.core.errors import NotFound, UserError, suggestion
from airflow_lite.core.graph import Graph
from airflow_lite.core.records import RunRecord
from airflow_lite.core.requests import FindRuns
from airflow_lite.core.states import RunState, RunType
from airflow_lite.store import catalog, runs
from airflow_lite.store.reports import history
from airflow_lite.store.reports.overdue import Overdue, overdue
from airflow_lite.store.reports.paging import Page
from airflow_lite.web import arguments
from airflow_lite.web.context import db, settings, store
from airflow_lite.web.drawing.outline import Item, Outline

ALL_GROUPS = "*"
_MOST_RUNS = 365
_RUNS_TO_PICK_FROM = 50
_OF_A_SELECTION = ("task_id", "map_index", "try_number", "part")
_OTHER_NAMES_OF_A_RUN = ("run_id", "execution_date")
_OF_A_LOG = ("log_search", "log_from", "log_to", "log_at")


class Subject:
    def __init__(self, dag_id: str) -> None:
        self.dag_id, self.dag = dag_id, catalog.get(db(), dag_id)
        self.current = catalog.graph_of(db(), self.dag)
        self.spec = self.current.spec
        self.task_id = arguments.text("task_id")
        index = arguments.whole("map_index", least=-1)
        self.map_index = -1 if index is None else index

    @cached_property
    def overdue(self) -> list[Overdue]:
        return overdue(db(), [self.dag_id], store().clock())[self.dag_id]

    @property
    def import_error(self) -> str:
        """The line that names the cause: the one about this DAG, or else the last."""
        lines = (catalog.import_error_of(db(), self.dag.fileloc) or "").splitlines() or [""]
        own = f"The DAG {self.dag_id!r} in {self.dag.fileloc}: "
        return next((each.removeprefix(own) for each in lines if each.startswith(own)), lines[-1])

    @cached_property
    def named_run(self) -> RunRecord | None:
        # No run id has a space, but a plus sign becomes one in an address that was not escaped.
        if run_id := arguments.text("dag_run_id") or arguments.text("run_id"):
            found = runs.existing(db(), self.dag_id, run_id, None)
            return found or runs.get(db(), self.dag_id, run_id.replace(" ", "+"))
        if date := arguments.moment("execution_date"):
            if found := runs.existing(db(), self.dag_id, None, date):
                return found
            raise NotFound(f"The DAG {self.dag_id!r} has no run for {date.isoformat()}.")
        return None

    @property
    def required_run(self) -> RunRecord:
        if self.named_run is None:
            raise UserError("This address needs a dag_run_id.")
        return self.named_run

    @cached_property
    def run(self) -> RunRecord | None:
        """The run that is named, or else the latest."""
        return self.named_run or next(iter(runs.find(db(), FindRuns(self.dag_id, limit=1))), None)

    @cached_property
    def graph(self) -> Graph:
        """The DAG as it was when the run ran."""
        version = self.run.dag_hash if self.run else None
        if version in (None, self.dag.dag_hash):
            return self.current
        try:
            return Graph(catalog.spec_of(db(), self.dag_id, version or ""))
        except NotFound:  # An imported run names a version that only Airflow knew.
            return self.current

    @property
    def is_old_version(self) -> bool:
        return self.graph is not self.current

    @cached_property
    def current_outline(self) -> Outline:
        return Outline(self.current)

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.graph) if self.is_old_version else self.current_outline

    @cached_property
    def item(self) -> Item | None:
        """The task or group that is selected."""
        if not self.task_id:
            return None
        known = self.current_outline.items | self.outline.items
        if self.task_id in known:
            return known[self.task_id]
        if self.run and history.instances_of(db(), self.run.id, [self.task_id], Page(1, 1)).rows:
            return Item(self.task_id, self.task_id, task_ids=[self.task_id])
        nearest = suggestion(self.task_id, known)
        raise NotFound(f"The DAG {self.dag_id!r} has no task {self.task_id!r}.{nearest}")

    def opened(self, outline: Outline) -> set[str]:
        """Return the groups that are open: those that were opened, and those around the task."""
        asked = request.args.getlist("open")
        groups = {item.id for item in outline.items.values() if item.group}
        around = {group.id for group in self.item.ancestors} if self.item else set()
        return groups if ALL_GROUPS in asked else groups.intersection([*asked, *around])

    def toggle(self, group: Item, opened: set[str]) -> str:
        """Return the address that opens or closes a group."""
        changes: dict[str, Any] = {"open": sorted(opened ^ {group.id})}
        if self.item and any(each.id == group.id for each in self.item.ancestors):
            return "?" + self.selecting(task_id=group.id, **changes)
        return "?" + arguments.query(**changes)

    def selecting(self, **changes: Any) -> str:
        """Return this page's query with its run, but nothing else of the present selection."""
        dropped = dict.fromkeys((*_OF_A_SELECTION, *_OF_A_LOG, *_OTHER_NAMES_OF_A_RUN))
        run_id = self.named_run.run_id if self.named_run else None
        return arguments.query(**dropped | {"dag_run_id": run_id} | changes)

    @property
    def link_start(self) -> str:
        """What comes before the run and the task in each of a page's many links to them."""
        kept = self.selecting(dag_run_id=None)
        return f"?{kept}&" if kept else "?"

    @property
    def run_count(self) -> int:
        return arguments.whole("num_runs", least=1, most=_MOST_RUNS) or settings().runs_shown

    @property
    def base_date(self) -> datetime | None:
        return arguments.moment("base_date")

    @cached_property
    def shown_runs(self) -> list[RunRecord]:
        """The runs that the grid and the charts show, the oldest first."""
        state = arguments.choice("run_state", list(RunState), "")
        kind = arguments.choice("run_type", list(RunType), "")
        wanted = FindRuns(
            self.dag_id,
            states=[RunState(state)] if state else None,
            run_types=[RunType(kind)] if kind else None,
            latest=self.base_date,
            limit=self.run_count,
        )
        found, named = runs.find(db(), wanted), self.named_run
        if named and not (wanted.latest or state or kind) and named.id not in {r.id for r in found}:
            wanted.latest = named.sort_date
            found = runs.find(db(), wanted)
        return found[::-1]

    @property
    def runs_to_pick(self) -> list[RunRecord]:
        found = runs.find(db(), FindRuns(self.dag_id, limit=_RUNS_TO_PICK_FROM))
        is_listed = self.run is None or any(each.id == self.run.id for each in found)
        return found if is_listed or self.run is None else [*found, self.run]
