import sys
from datetime import UTC, datetime, time, timedelta

import pytest

from airflow_lite.operators.empty import EmptyOperator
from airflow_lite.operators.python import BranchPythonOperator, ShortCircuitOperator
from airflow_lite.operators.skipping import SkipMixin
from airflow_lite.operators.time_branches import (
    BranchDateTimeOperator,
    BranchDayOfWeekOperator,
    LatestOnlyOperator,
)
from airflow_lite.sdk.decorators import task
from airflow_lite.sdk.operator import BaseOperator
from airflow_lite.sdk.task_group import TaskGroup

pytestmark = pytest.mark.usefixtures("dag")
EITHER = {
    "task_id": "pick",
    "follow_task_ids_if_true": "a",
    "follow_task_ids_if_false": "b",
    "use_task_logical_date": True,
}


def forking(pick):
    a, b, join = (EmptyOperator(task_id=name) for name in ("a", "b", "join"))
    pick >> [a, b] >> join
    return pick


@pytest.mark.parametrize(
    ("choice", "skipped"), [("a", ("b",)), (["a", "b"], ()), (None, ("a", "b")), ({"b"}, ("a",))]
)
def test_a_branch_skips_the_children_that_it_did_not_choose(launch, choice, skipped):
    pick = forking(BranchPythonOperator(task_id="pick", python_callable=lambda: choice))
    assert launch(pick).skips == skipped


@pytest.mark.parametrize(("choice", "error"), [("joim", "Did you mean 'join'"), (3, "not 3")])
def test_a_wrong_choice_fails_the_branch(launch, choice, error):
    pick = forking(BranchPythonOperator(task_id="pick", python_callable=lambda: choice))
    assert error in launch(pick).error


def test_a_branch_can_choose_a_group(launch):
    pick = forking(task.branch(lambda: "group").override(task_id="pick")())
    with TaskGroup("group") as group:
        EmptyOperator(task_id="first")
    pick >> group
    assert launch(pick).skips == ("a", "b")


def test_a_branch_can_be_chosen_in_another_interpreter(launch):
    @task.branch_external_python(python=sys.executable)
    def pick():
        return "b"

    assert launch(forking(pick())).skips == ("a",)


@pytest.mark.parametrize(
    ("reaches_all", "skipped"), [(True, ("a", "b", "join")), (False, ("a", "b"))]
)
def test_a_short_circuit_spares_teardowns(launch, reaches_all, skipped):
    gate = ShortCircuitOperator(
        task_id="gate", python_callable=lambda: 0, ignore_downstream_trigger_rules=reaches_all
    )
    forking(gate) >> EmptyOperator(task_id="tidy").as_teardown()
    assert launch(gate).skips == skipped


def test_an_operator_can_skip_as_it_did_in_airflow_2(launch):
    class Gate(BaseOperator, SkipMixin):
        def execute(self, context):
            self.skip(context["dag_run"], context["execution_date"], self.downstream_list)

    assert launch(forking(Gate(task_id="gate"))).skips == ("a", "b")


@pytest.mark.parametrize(
    ("lower", "upper", "hour", "followed"),
    [
        (time(10), time(11), 10, "a"),
        (time(10), time(11), 12, "b"),
        (time(22), time(2), 23, "a"),
        (time(22), time(2), 1, "a"),
        (time(22), time(2), 12, "b"),
        (None, datetime(2024, 1, 1, 5, tzinfo=UTC), 6, "b"),
        (datetime(2024, 1, 1, 5, tzinfo=UTC), None, 6, "a"),
    ],
)
def test_a_branch_by_time(result, lower, upper, hour, followed):
    pick = forking(BranchDateTimeOperator(target_lower=lower, target_upper=upper, **EITHER))
    assert result(pick, date=datetime(2024, 1, 1, hour, tzinfo=UTC)) == followed


@pytest.mark.parametrize(("days", "followed"), [("monday", "a"), (["Saturday", "Sunday"], "b")])
def test_a_branch_by_weekday(result, days, followed):
    assert result(forking(BranchDayOfWeekOperator(week_day=days, **EITHER))) == followed


def test_latest_only_lets_the_latest_and_manual_runs_through(launch):
    latest = forking(LatestOnlyOperator(task_id="latest"))
    yesterday = datetime.combine(datetime.now(UTC), time(), UTC) - timedelta(days=1)
    assert launch(latest).skips == ("a", "b")
    assert launch(latest, manual=True).skips == ()
    assert launch(latest, date=yesterday).skips == ()
