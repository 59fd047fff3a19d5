from datetime import UTC, datetime, timedelta

import pytest

from airflow_lite.config.settings import Settings, current_settings
from airflow_lite.core.launch import Launch
from airflow_lite.core.records import InstanceRecord, RunRecord
from airflow_lite.core.states import RunState, RunType
from airflow_lite.operations.answers import answer
from airflow_lite.sdk import secrets, xcom
from airflow_lite.sdk.backend import use_backend
from airflow_lite.sdk.dag import DAG
from airflow_lite.sdk.execution import Try
from airflow_lite.sdk.masking import masker
from airflow_lite.store.database import Store

DAY = datetime(2024, 1, 1, tzinfo=UTC)


@pytest.fixture(scope="session")
def sdk_store(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    store = Store.open(Settings({"AIRFLOW_HOME": str(home)}), create=True)
    yield store
    store.close()


@pytest.fixture(autouse=True)
def requests(sdk_store):
    """Answers from an empty database, and lists what was asked."""
    asked = []

    def backend(request):
        asked.append(request)
        return answer(request, sdk_store)

    previous = use_backend(backend)
    yield asked
    use_backend(previous)


@pytest.fixture(autouse=True)
def configure(sdk_store, monkeypatch):
    """Sets options, given as section__key."""

    def set_options(**options):
        for name, value in options.items():
            monkeypatch.setenv(f"AIRFLOW__{name.upper()}", str(value))
        for cached in (current_settings, masker, secrets.secrets_backends, xcom._custom_backend):
            cached.cache_clear()

    monkeypatch.setenv("AIRFLOW_HOME", str(sdk_store.settings.home))
    set_options()
    yield set_options
    set_options()


@pytest.fixture
def dag():
    with DAG("example", start_date=DAY, schedule="@daily") as dag:
        yield dag


@pytest.fixture
def launch_of():
    """Makes the launch of a task for the interval of 1 January 2024."""

    def make(task, *, conf=None, run_id="the_run", map_index=-1, max_tries=0, run=None, **fields):
        task = getattr(task, "operator", task)
        defaults = {
            "run_type": RunType.SCHEDULED,
            "state": RunState.RUNNING,
            "execution_date": DAY,
            "data_interval_start": DAY,
            "data_interval_end": DAY + timedelta(days=1),
            "run_after": DAY + timedelta(days=1),
        }
        place = {"dag_id": task.dag_id, "run_id": run_id}
        instance = InstanceRecord(
            **place, task_id=task.task_id, map_index=map_index, try_number=1, max_tries=max_tries
        )
        record = RunRecord(**place, conf=conf or {}, **defaults | (run or {}))
        return Launch(token="", fileloc="", run=record, instance=instance, **fields)

    return make


@pytest.fixture
def run(launch_of):
    """Runs one launch of a task, with its callbacks, and returns its outcome."""

    def run_task(task, on_started=lambda started: None, **options):
        attempt = Try(getattr(task, "operator", task).dag, launch_of(task, **options))
        outcome = attempt.run(on_started)
        attempt.follow_up(outcome.state)
        return outcome

    return run_task


@pytest.fixture
def result(run):
    """Runs a task that must succeed, and returns what it returned."""

    def result_of(task, **options):
        outcome = run(task, **options)
        assert outcome.state == "success", outcome.error
        return xcom.xcom_codec.decode(outcome.xcoms.get("return_value", "null"))

    return result_of
