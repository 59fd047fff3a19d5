from datetime import UTC, datetime, timedelta

import pytest

from airflow_lite.config.settings import Settings, current_settings
from airflow_lite.core.launch import Launch
from airflow_lite.core.records import InstanceRecord, RunRecord
from airflow_lite.core.states import RunState, RunType
from airflow_lite.operations.answers import answer
from airflow_lite.sdk.backend import use_backend
from airflow_lite.sdk.dag import DAG
from airflow_lite.sdk.execution import Try
from airflow_lite.sdk.masking import masker
from airflow_lite.sdk.xcom_codec import decode
from airflow_lite.store.database import Store

DAY = datetime(2024, 1, 1, tzinfo=UTC)


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    store = Store.open(
        Settings({"AIRFLOW_HOME": str(tmp_path_factory.mktemp("home"))}), create=True
    )
    yield store
    store.close()


@pytest.fixture(autouse=True)
def configure(empty_store, monkeypatch):
    """Sets options, given as section__key, in a home that has a database and no DAGs."""

    def set_options(**options):
        for name, value in options.items():
            monkeypatch.setenv(f"AIRFLOW__{name.upper()}", str(value))
        current_settings.cache_clear()
        masker.cache_clear()

    monkeypatch.setenv("AIRFLOW_HOME", str(empty_store.settings.home))
    set_options()
    previous = use_backend(lambda request: answer(request, empty_store))
    yield set_options
    use_backend(previous)
    set_options()


@pytest.fixture
def dag():
    with DAG("example", start_date=DAY, schedule="@daily") as dag:
        yield dag


@pytest.fixture
def launch():
    """Runs one launch of a task for the interval of 1 January 2024, and returns its outcome."""

    def run(task, *, date=DAY, conf=None, manual=False, retries=0, follow_up=False, **fields):
        task = getattr(task, "operator", task)
        run = RunRecord(
            dag_id=task.dag_id,
            run_id="the_run",
            run_type=RunType.MANUAL if manual else RunType.SCHEDULED,
            state=RunState.RUNNING,
            execution_date=date,
            data_interval_start=date,
            data_interval_end=date + timedelta(days=1),
            run_after=date + timedelta(days=1),
            external_trigger=manual,
            conf=conf or {},
        )
        instance = InstanceRecord(
            dag_id=task.dag_id,
            run_id="the_run",
            task_id=task.task_id,
            try_number=1,
            max_tries=retries,
        )
        attempt = Try(task.dag, Launch(token="", fileloc="", run=run, instance=instance, **fields))
        outcome = attempt.run(lambda started: None)
        if follow_up:
            attempt.follow_up(outcome.state)
        return outcome

    return run


@pytest.fixture
def result(launch):
    """Runs a task that must succeed, and returns what it returned."""

    def run(task, **options):
        outcome = launch(task, **options)
        assert outcome.state == "success", outcome.error
        return decode(outcome.xcoms.get("return_value", "null"))

    return run
