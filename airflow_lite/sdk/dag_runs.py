"""Finding, making and clearing the runs of a DAG."""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime, timedelta
from importlib import import_module
from typing import Any

from pendulum import DateTime

from airflow_lite.core.clock import utcnow
from airflow_lite.core.requests import FindRuns, GetDag
from airflow_lite.core.states import RunState
from airflow_lite.sdk.backend import ask
from airflow_lite.sdk.dag_run import DagRun


class DagRuns:
    dag_id: str
    get_task: Callable[[str], Any]

    def get_dagrun(
        self, execution_date: Any = None, run_id: str | None = None, session: Any = None
    ) -> DagRun | None:
        if not (execution_date or run_id):
            raise TypeError("get_dagrun needs an execution_date or a run_id.")
        return next(iter(DagRun.find(self.dag_id, run_id, execution_date)), None)

    def get_dagruns_between(
        self, start_date: datetime, end_date: datetime, session: Any = None
    ) -> list[DagRun]:
        return DagRun.find(
            self.dag_id, execution_start_date=start_date, execution_end_date=end_date
        )

    def get_last_dagrun(
        self, session: Any = None, include_externally_triggered: bool = False
    ) -> DagRun | None:
        runs = ask(FindRuns(self.dag_id, limit=1 if include_externally_triggered else None))
        wanted = (run for run in runs if include_externally_triggered or not run.external_trigger)
        return next(map(DagRun, wanted), None)

    def get_latest_execution_date(self, session: Any = None) -> DateTime | None:
        run = self.get_last_dagrun(include_externally_triggered=True)
        return run.logical_date if run else None

    latest_execution_date = property(get_latest_execution_date)

    def has_dag_runs(self, session: Any = None, include_externally_triggered: bool = True) -> bool:
        return self.get_last_dagrun(session, include_externally_triggered) is not None

    def get_active_runs(self) -> list[Any]:
        return [run.logical_date for run in DagRun.find(self.dag_id, state=RunState.RUNNING)]

    def get_num_active_runs(
        self, external_trigger: bool | None = None, only_running: bool = True, session: Any = None
    ) -> int:
        states = [RunState.RUNNING] if only_running else [RunState.RUNNING, RunState.QUEUED]
        return len(DagRun.find(self.dag_id, state=states, external_trigger=external_trigger))

    def get_task_instances(
        self, start_date: Any = None, end_date: Any = None, state: Any = None, session: Any = None
    ) -> list[Any]:
        """Without `start_date`, look at the last 30 days."""
        runs = self.get_dagruns_between(start_date or utcnow() - timedelta(days=30), end_date)
        return [instance for run in runs for instance in run.get_task_instances(state)]

    def get_is_paused(self, session: Any = None) -> bool | None:
        record = ask(GetDag(self.dag_id))
        return record.is_paused if record else None

    is_paused = property(get_is_paused)

    def get_is_active(self, session: Any = None) -> bool | None:
        record = ask(GetDag(self.dag_id))
        return record.is_active if record else None

    def test(self, *args: Any, **kwargs: Any) -> Any:
        """Run the DAG once, here and now, and return the run."""
        return self._local_runs().test_dag(self, *args, **kwargs)

    def run(self, *args: Any, **kwargs: Any) -> None:
        self._local_runs().run_dag(self, *args, **kwargs)

    def create_dagrun(self, *args: Any, **kwargs: Any) -> Any:
        return self._local_runs().create_dagrun(self, *args, **kwargs)

    def clear(self, *args: Any, **kwargs: Any) -> Any:
        return self._local_runs().clear_dag(self, *args, **kwargs)

    def sync_to_db(self, *args: Any, **kwargs: Any) -> None:
        self._local_runs().store_dag(self)

    def set_task_instance_state(
        self, *, task_id: str, map_indexes: Any = None, commit: bool = True, **options: Any
    ) -> Any:
        task = self.get_task(task_id)
        tasks = [task] if map_indexes is None else [(task, index) for index in map_indexes]
        marking = import_module("airflow_lite.compat.marking")
        return marking.set_state(tasks, commit=commit, **options)

    def cli(self) -> None:
        self._local_runs().dag_cli(self)

    def _local_runs(self) -> Any:
        """These need the scheduler's own code, which a DAG file must not pay for loading."""
        return import_module("airflow_lite.compat.local_runs")
