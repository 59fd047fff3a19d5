"""The life of a try."""

import os
import signal
import sys
import threading
from datetime import UTC, datetime, timedelta

import msgspec
import pytest

from airflow_lite.core.launch import Callback, DatasetUpdate
from airflow_lite.core.states import TaskState
from airflow_lite.operators.python import PythonOperator
from airflow_lite.operators.triggers.temporal import DateTimeTrigger
from airflow_lite.sdk.context import get_current_context
from airflow_lite.sdk.dag import SdkDAG
from airflow_lite.sdk.datasets import Dataset, DatasetAlias, Metadata
from airflow_lite.sdk.decorators import task
from airflow_lite.sdk.exceptions import AirflowFailException, AirflowSkipException
from airflow_lite.sdk.execution import Try, render, run_callback
from airflow_lite.sdk.masking import mask_secret
from airflow_lite.sdk.notifier import BaseNotifier
from airflow_lite.sdk.operator import BaseOperator
from airflow_lite.sdk.params import Param
from airflow_lite.sdk.retry_policy import ExceptionRetryPolicy, RetryAction, RetryRule


def python(function, **options):
    return PythonOperator(task_id="work", python_callable=function, **options)


def raising(error):
    def work():
        raise error

    return work


class Stuck(BaseOperator):
    kills = []

    def execute(self, context):
        if not self.execution_timeout:
            os.kill(os.getpid(), signal.SIGTERM)
        threading.Event().wait()

    def on_kill(self):
        self.kills.append(self.task_id)


class Waits(BaseOperator):
    def execute(self, context):
        trigger = DateTimeTrigger(datetime(2030, 1, 1, tzinfo=UTC))
        self.defer(trigger=trigger, method_name="finish", kwargs={"pair": (1, 2)}, timeout=60)

    def finish(self, context, event, pair):
        return event, pair


@pytest.mark.parametrize(
    ("error", "max_tries", "state"),
    [
        (ValueError(), 0, "failed"),
        (ValueError(), 1, "up_for_retry"),
        (AirflowFailException(), 1, "failed"),
        (AirflowSkipException(), 1, "skipped"),
        (SystemExit(0), 1, "success"),
        (SystemExit(2), 1, "up_for_retry"),
        (KeyboardInterrupt(), 0, "failed"),
    ],
)
def test_what_a_task_raises_decides_its_state(dag, run, error, max_tries, state):
    assert run(python(raising(error)), max_tries=max_tries).state == state


def test_execute_gets_its_context_by_keyword(dag, result):
    class Loose(BaseOperator):
        def execute(self, **kwargs):
            return kwargs["context"]["ds"]

    assert result(Loose(task_id="loose")) == "2024-01-01"


def test_a_task_that_has_left_the_file_fails_clearly(dag, launch_of):
    launch = launch_of(python(print))
    del dag.task_dict["work"]
    assert "has no task 'work'" in Try(dag, launch).run(print).error


@pytest.mark.parametrize("timeout", [timedelta(milliseconds=10), None])
def test_a_timeout_and_sigterm_each_call_on_kill_once(dag, run, timeout):
    Stuck.kills.clear()
    outcome = run(Stuck(task_id="stuck", execution_timeout=timeout))
    assert (outcome.state, outcome.was_interrupted, Stuck.kills) == ("failed", True, ["stuck"])


def test_a_whole_context_costs_no_query_until_it_is_used(dag, result, requests):
    assert result(python(lambda **context: context["ds"])) == "2024-01-01"
    assert requests == []


def test_a_previous_success_is_looked_up_once(dag, result, requests):
    work = python(lambda **c: [bool(c["prev_start_date_success"]), c["prev_end_date_success"]])
    assert result(work) == [False, None]
    assert len(requests) == 1


@pytest.mark.parametrize(
    ("function", "provide_context", "expected"),
    [
        (lambda **context: context.get("END_DATE"), False, None),
        (lambda **context: context.get("END_DATE"), True, "2024-01-01"),
        (lambda latest_date: latest_date, False, "2024-01-01"),
        (lambda end_date="mine": end_date, False, "mine"),
    ],
)
def test_airflow_1_keys_reach_only_those_who_ask(dag, result, function, provide_context, expected):
    assert result(python(function, provide_context=provide_context)) == expected


def test_an_airflow_3_run_may_have_no_dates(result):
    with SdkDAG("d"):
        work = python(lambda: "ds" in get_current_context())
    assert result(work, run={"execution_date": None}) is False


def test_a_try_leaves_its_dag_unrendered(dag, result):
    work = python(lambda day: day, op_args=["{{ ds }}"])
    assert (result(work), work.op_args) == ("2024-01-01", ["{{ ds }}"])


def test_a_running_operator_has_the_runs_params(dag, result):
    work = python(lambda task: task.params, params={"size": Param(1), "unit": "kg"})
    assert result(work, conf={"size": 2}) == {"size": 2, "unit": "kg"}


def test_conf_is_checked_against_a_tasks_own_params(dag, run):
    work = python(lambda params: params, params={"size": Param(1, type="integer")})
    assert "'size' is not valid" in run(work, conf={"size": "big"}).error


def test_secrets_stay_out_of_fields_and_errors(dag, run, configure):
    configure(core__max_templated_field_length=20)
    mask_secret("made-up-secret")
    started = []
    work = python(int, op_args=["made-up-secret"], templates_dict={"long": "x" * 50})
    outcome = run(work, started.append)
    assert started[0].rendered_fields["op_args"] == ["***"]
    assert "max_templated_field_length" in started[0].rendered_fields["templates_dict"]
    assert "made-up" not in outcome.error


def test_render_gives_whole_fields_without_running(dag, launch_of):
    work = python(sys.exit, op_args=["{{ ds }}" * 1000])
    assert render(dag, launch_of(work))["op_args"] == ["2024-01-01" * 1000]


def test_a_deferred_try_resumes_with_its_event(dag, run, result):
    waits = Waits(task_id="waits")
    outcome = run(waits)
    assert (outcome.state, outcome.resume_at is not None) == ("deferred", True)
    fired = msgspec.structs.replace(outcome.deferral, event='"done"')
    assert result(waits, deferral=fired) == ("done", (1, 2))
    assert "TaskDeferralTimeout" in run(waits, deferral=outcome.deferral).error


def test_a_mapped_instance_gets_its_own_arguments_and_label(dag, run):
    @task(map_index_template="{{ task.op_kwargs.day }}")
    def work(size, day, unit):
        return f"{size}{unit} {day}"

    mapped = work.partial(unit="kg").expand(size=[1, 2], day=["{{ ds }}", "never"])
    outcome = run(mapped, map_index=2)
    assert outcome.xcoms == {"return_value": '"2kg 2024-01-01"'}
    assert (outcome.output_length, outcome.rendered_map_index) == (1, "2024-01-01")


@pytest.mark.parametrize(
    ("value", "message"), [(None, "returned nothing"), ("ab", "a str"), ([0] * 4, "max_map_length")]
)
def test_a_result_that_cannot_be_mapped_over_fails_its_task(dag, run, configure, value, message):
    configure(core__max_map_length=3)
    source = python(lambda: value)
    task(lambda item: item, task_id="each").expand(item=source.output)
    assert message in run(source).error


def test_a_task_can_say_more_about_its_updates(dag, run):
    table, alias = Dataset("table"), DatasetAlias("exports")

    def work(outlet_events):
        yield Metadata(table, {"rows": 3})
        outlet_events[alias].add(Dataset("file"))

    assert run(python(work, outlets=[table, alias])).updates == (
        DatasetUpdate("table", {"rows": 3}),
        DatasetUpdate("file", {}, ("alias:exports",)),
    )


def test_without_a_stored_run_a_task_still_reads_its_own_xcom(dag, result):
    def work(ti):
        ti.xcom_push("note", {1})
        return ti.xcom_pull(key="note")

    assert result(python(work), test_mode=True) == {1}


def test_a_cleared_try_calls_nothing_back(dag, launch_of):
    calls = []
    attempt = Try(dag, launch_of(python(lambda: 1, on_success_callback=calls.append)))
    assert attempt.run(lambda started: None).has_follow_up
    attempt.follow_up(None)
    assert calls == []


def test_a_notifier_is_rendered_for_each_call(dag, run):
    sent = []

    class Note(BaseNotifier):
        template_fields = ("text",)
        text = "{{ ti.task_id }}: {{ exception }}"

        def notify(self, context):
            sent.append(self.text)

    run(python(raising(ValueError("why")), on_failure_callback=Note()))
    assert sent == ["work: why"]


def test_a_task_that_died_is_called_back_with_the_reason(dag, launch_of):
    seen = []
    launch = launch_of(
        python(print, on_failure_callback=lambda c: seen.append(str(c["exception"])))
    )
    dead = msgspec.structs.replace(launch.instance, state=TaskState.FAILED)
    run_callback(
        dag, Callback(kind="task", fileloc="", run=launch.run, instance=dead, reason="OOM")
    )
    assert seen == ["OOM"]


def test_an_sla_miss_names_the_late_tasks(dag, launch_of):
    seen = []
    dag.sla_miss_callback = lambda dag, late, blocking, slas, tis: seen.append(slas[0].task_id)
    run = launch_of(python(print)).run
    run_callback(dag, Callback(kind="sla", fileloc="", run=run, late_task_ids=("work",)))
    assert seen == ["work"]


@pytest.mark.parametrize(
    ("error", "resumptions", "state", "has_own_delay"),
    [
        (PermissionError(), 0, "failed", False),
        (ConnectionResetError(), 0, "up_for_retry", True),
        (TimeoutError(), 0, "up_for_reschedule", True),
        (TimeoutError(), 2, "up_for_retry", False),
        (ValueError(), 0, "up_for_retry", False),
    ],
)
def test_a_retry_policy_decides_by_exception(dag, run, error, resumptions, state, has_own_delay):
    rules = [
        RetryRule("builtins.PermissionError", RetryAction.FAIL),
        RetryRule([ConnectionError], retry_delay=timedelta(hours=1)),
        RetryRule(TimeoutError, RetryAction.RESCHEDULE, max_reschedules=2),
    ]
    work = python(raising(error), retry_policy=ExceptionRetryPolicy(rules))
    outcome = run(work, max_tries=1, resumptions=resumptions)
    assert (outcome.state, outcome.resume_at is not None) == (state, has_own_delay)
