import asyncio
from datetime import UTC, datetime, time, timedelta

import pytest

from airflow_lite.core.clock import utcnow
from airflow_lite.core.launch import Deferral
from airflow_lite.core.records import InstanceRecord
from airflow_lite.operators.sensors.base import BaseSensorOperator, PokeReturnValue, poke_mode_only
from airflow_lite.operators.sensors.bash import BashSensor
from airflow_lite.operators.sensors.external_task import ExternalTaskSensor
from airflow_lite.operators.sensors.filesystem import FileSensor
from airflow_lite.operators.sensors.python import PythonSensor
from airflow_lite.operators.sensors.temporal import (
    DateTimeSensor,
    DateTimeSensorAsync,
    DayOfWeekSensor,
    TimeDeltaSensor,
    TimeSensor,
    WaitSensor,
)
from airflow_lite.operators.triggers.firing import Firing
from airflow_lite.sdk.decorators import task
from airflow_lite.sdk.exceptions import AirflowException

pytestmark = pytest.mark.usefixtures("dag")


def sensor(function, **options):
    return PythonSensor(task_id="wait", python_callable=function, **{"poke_interval": 0} | options)


def fired(deferral):
    ends = []
    instance = InstanceRecord(dag_id="example", run_id="the_run", task_id="wait")
    asyncio.run(Firing(deferral, instance).run(ends.append))
    return ends[0]


def test_a_sensor_pokes_until_it_is_done_and_returns_its_value(result):
    answers = iter([False, PokeReturnValue(False), PokeReturnValue(True, "found")])

    @task.sensor(poke_interval=0)
    def wait():
        return next(answers)

    assert result(wait()) == "found"


@pytest.mark.parametrize(
    ("function", "options", "state"),
    [
        (lambda: False, {}, "failed"),
        (lambda: False, {"soft_fail": True}, "skipped"),
        (lambda: False, {"never_fail": True}, "skipped"),
        (lambda: 1 / 0, {}, "up_for_retry"),
        (lambda: 1 / 0, {"soft_fail": True}, "up_for_retry"),
        (lambda: 1 / 0, {"silent_fail": True}, "failed"),
        (lambda: 1 / 0, {"never_fail": True}, "skipped"),
    ],
)
def test_a_timeout_is_final_and_an_error_is_retried(launch, function, options, state):
    assert launch(sensor(function, timeout=0, **options), retries=1).state == state


def test_a_rescheduled_sensor_counts_its_timeout_from_its_first_start(launch):
    wait = sensor(lambda: False, mode="reschedule", timeout=timedelta(hours=1))
    assert launch(wait, first_start_date=utcnow()).state == "up_for_reschedule"
    late = launch(wait, first_start_date=utcnow() - timedelta(hours=2))
    assert "AirflowSensorTimeout" in late.error


@pytest.mark.parametrize(
    ("pokes", "least", "most"), [(0, 50, 100), (3, 400, 800), (5000, 1e3, 1e3)]
)
def test_backoff_doubles_up_to_max_wait(launch, pokes, least, most):
    wait = sensor(
        lambda: False, mode="reschedule", poke_interval=100, exponential_backoff=True, max_wait=1000
    )
    before = utcnow()
    outcome = launch(wait, first_start_date=before, resumptions=pokes)
    assert before + timedelta(seconds=least) <= outcome.resume_at
    assert outcome.resume_at <= outcome.end_date + timedelta(seconds=most)


@pytest.mark.parametrize("options", [{"mode": "wait"}, {"timeout": -1}, {"poke_interval": "1"}])
def test_bad_options_are_refused_by_name(options):
    with pytest.raises(AirflowException, match=next(iter(options))):
        sensor(bool, **options)


def test_a_sensor_can_insist_on_poke_mode():
    @poke_mode_only
    class Stateful(BaseSensorOperator):
        pass

    with pytest.raises(ValueError, match="only with mode='poke'"):
        Stateful(task_id="wait", mode="reschedule")


@pytest.mark.parametrize(
    ("kind", "options", "state"),
    [
        (BashSensor, {"bash_command": "test {{ ds }} = 2024-01-01"}, "success"),
        (BashSensor, {"bash_command": "exit 2"}, "up_for_reschedule"),
        (BashSensor, {"bash_command": "exit 2", "retry_exit_code": 1}, "failed"),
        (DateTimeSensor, {"target_time": "{{ data_interval_end }}"}, "success"),
        (DateTimeSensor, {"target_time": datetime(2999, 1, 1, tzinfo=UTC)}, "up_for_reschedule"),
        (DateTimeSensorAsync, {"target_time": "2999-01-01"}, "deferred"),
        (TimeSensor, {"target_time": time.min}, "success"),
        (TimeSensor, {"target_time": time.max, "deferrable": True}, "deferred"),
        (TimeDeltaSensor, {"delta": timedelta(days=99_999)}, "up_for_reschedule"),
        (WaitSensor, {"time_to_wait": 0}, "success"),
        (DayOfWeekSensor, {"week_day": "Monday", "use_task_execution_day": True}, "success"),
        (ExternalTaskSensor, {"external_dag_id": "absent"}, "up_for_reschedule"),
        (ExternalTaskSensor, {"external_dag_id": "absent", "check_existence": True}, "failed"),
    ],
)
def test_built_in_sensors(launch, kind, options, state):
    assert launch(kind(task_id="wait", mode="reschedule", **options)).state == state


def test_an_empty_folder_does_not_satisfy_a_file_sensor(launch, tmp_path):
    wait = FileSensor(task_id="wait", filepath=f"{tmp_path}/{{{{ ds }}}}*", mode="reschedule")
    (tmp_path / "2024-01-01/part").mkdir(parents=True)
    assert launch(wait).state == "up_for_reschedule"
    (tmp_path / "2024-01-01/part/data").touch()
    assert launch(wait).state == "success"


def test_a_deferred_file_sensor_resumes_when_the_file_comes(launch, tmp_path):
    wait = FileSensor(task_id="wait", filepath=f"{tmp_path}/ready", deferrable=True)
    deferral = launch(wait).deferral
    (tmp_path / "ready").touch()
    assert launch(wait, deferral=fired(deferral)).state == "success"


@pytest.mark.parametrize("timeout", [None, 60])
def test_a_deferred_wait_for_a_moment_has_only_the_timeout_that_it_was_given(launch, timeout):
    wait = DateTimeSensorAsync(task_id="wait", target_time="2999-01-01", timeout=timeout)
    assert (launch(wait).resume_at is None) == (timeout is None)


def test_a_trigger_can_end_its_task(launch):
    wait = WaitSensor(task_id="wait", time_to_wait=0.005, deferrable=True, end_from_trigger=True)
    assert launch(wait, deferral=fired(launch(wait).deferral)).state == "success"


@pytest.mark.parametrize(("soft_fail", "state"), [(False, "failed"), (True, "skipped")])
def test_a_deferral_that_times_out_is_a_sensor_timeout(launch, soft_fail, state):
    wait = FileSensor(task_id="wait", filepath="/absent", deferrable=True, soft_fail=soft_fail)
    assert launch(wait, deferral=launch(wait).deferral, retries=1).state == state


def test_a_trigger_that_cannot_be_imported_is_an_error():
    assert "no_such" in fired(Deferral("no_such.Trigger", "{}", "resume", "{}")).error
