"""Where Airflow 1.10, 2 and 3 differ in what a DAG file may say, and what it gets."""

import json
import os
import pickle
from datetime import UTC, datetime

import pendulum
import pytest
from airflow.decorators import task
from airflow.models import BaseOperator, DagRun, Variable
from airflow.operators.bash import BashOperator
from airflow.operators.empty import EmptyOperator
from airflow.operators.python import PythonOperator, get_current_context
from airflow.sensors.external_task import ExternalTaskSensor
from airflow.utils.state import State
from airflow.utils.task_group import TaskGroup

from airflow import DAG, AirflowException, sdk

DAY = datetime(2024, 1, 1, tzinfo=UTC)
SUNDAY = {"execution_date": datetime(2024, 1, 7, 2, tzinfo=UTC)}


def echo(text, **options):
    return PythonOperator(task_id="echo", python_callable=str, op_args=[text], **options)


@pytest.fixture
def old_dag(configure):
    configure(core__dag_defaults="airflow1")
    with DAG("old", start_date=DAY, schedule_interval="@daily") as dag:
        yield dag


def test_the_context_is_a_dict_with_every_key(result):
    def look():
        context = get_current_context()
        assert isinstance(context, dict)
        assert (context != dict(context)) is False
        merged = [{"a": 1} | context, {**context}, json.loads(json.dumps(context, default=str))]
        return [each["ds"] for each in merged] + [context.pop("ts_nodash"), "ts_nodash" in context]

    with sdk.DAG("d"):
        assert result(task(look)()) == ["2024-01-01"] * 3 + ["20240101T000000", False]


def test_in_airflow_3_each_task_has_its_own_lists_of_callbacks(run):
    called = []
    with sdk.DAG("d", default_args={"on_success_callback": [lambda _: called.append("shared")]}):
        first, second = echo("a", on_retry_callback=print), EmptyOperator(task_id="second")
    first.on_success_callback.append(lambda _: called.append("own"))
    first.on_execute_callback.append(lambda _: called.append("before"))
    run(first)
    assert called == ["before", "shared", "own"]
    assert (first.on_retry_callback, len(second.on_success_callback)) == ([print], 1)
    assert (first.has_on_retry_callback, second.has_on_retry_callback) == (True, False)


def test_in_airflow_2_callbacks_stay_as_given(dag):
    only = echo("a", on_retry_callback=print)
    assert (only.on_retry_callback, only.on_failure_callback) == (print, None)


@pytest.mark.parametrize(("kind", "expected"), [(DAG, set()), (sdk.DAG, {"last"})])
def test_only_airflow_3_links_across_empty_groups(kind, expected):
    with kind("d"):
        first = EmptyOperator(task_id="first")
        first >> TaskGroup("none") >> TaskGroup("neither") >> EmptyOperator(task_id="last")
    assert first.downstream_task_ids == expected


@pytest.mark.parametrize(("kind", "expected"), [(DAG, "None"), (sdk.DAG, "[]")])
def test_what_a_mapped_task_with_no_results_gives(kind, expected, result):
    with kind("d"):
        total = echo(task(lambda x: x, task_id="each").expand(x=[]))
    assert result(total) == expected


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("execution_date.add(hours=8).format('%Y%m%d %H')", "20240107 10"),
        ("execution_date.format('YYYYMMDD', formatter='alternative')", "20240107"),
        ("execution_date.format('YYYY-MM')", "2024-01"),
        ("execution_date", "2024-01-07 02:00:00+00:00"),
        ("execution_date.day_of_week + 0", "6"),
        ("var.value.get('missing', default_var='x')", "x"),
        ("conn.get('missing', default_conn='x')", "x"),
        ("dag._dag_id", "example"),
    ],
)
def test_templates_of_any_era(template, expected, dag, result):
    assert result(echo(f"{{{{ {template} }}}}"), run=SUNDAY) == expected


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("execution_date", "2024-01-07T02:00:00+00:00"),
        ("execution_date - macros.timedelta(days=1)", "2024-01-06T02:00:00+00:00"),
        ("execution_date.in_timezone('Asia/Shanghai')", "2024-01-07T10:00:00+08:00"),
        ("execution_date.day_of_week", "0"),
        ("execution_date.previous(1).to_date_string()", "2024-01-01"),
        ("execution_date.start_of('week').to_date_string()", "2024-01-01"),
        ("params.missing", ""),
        ("ti.xcom_pull(task_ids=['a', 'b']) | list", "[None, None]"),
    ],
)
def test_templates_with_the_defaults_of_1_10(template, expected, old_dag, result):
    assert result(echo(f"{{{{ {template} }}}}"), run=SUNDAY) == expected


def test_a_date_of_1_10_fits_todays_pendulum(old_dag, result):
    def look(execution_date, **context):
        assert type(pickle.loads(pickle.dumps(execution_date))) is pendulum.DateTime
        return [execution_date.day_of_week == pendulum.SUNDAY, execution_date]

    only = PythonOperator(task_id="look", python_callable=look, provide_context=True)
    assert result(only, run=SUNDAY) == [True, SUNDAY["execution_date"]]


def test_1_10_ignores_unknown_arguments(old_dag, result):
    assert result(echo("a", adhoc=False)) == "a"


def test_1_10_merges_tasks_of_one_id(old_dag):
    for table in "ab":
        BashOperator(task_id="wait", bash_command=table) >> EmptyOperator(task_id=table)
    wait = old_dag.get_task("wait")
    assert (wait.bash_command, wait.downstream_task_ids) == ("a", {"a", "b"})
    assert old_dag.test_cycle() is False


def test_1_10_lets_op_args_fill_a_parameter_named_like_a_context_key(old_dag, result, run):
    def load(ds, conf, **context):
        return [ds, conf, context["run_id"]]

    call = {"python_callable": load, "op_args": ["{{ ds_nodash }}", 2]}
    assert result(PythonOperator(task_id="a", **call)) == ["20240101", 2, "the_run"]
    twice = PythonOperator(task_id="b", op_kwargs={"conf": 3}, **call)
    assert "'conf' is filled by position" in run(twice).error


def test_an_old_operator_takes_positions_and_has_an_output_of_its_own(result):
    class Export(BashOperator):
        def __init__(self, table, output, *args, **kwargs):
            super().__init__(*args, bash_command="true", **kwargs)
            self.table, self.output = table, output

        def execute(self, context):
            return [self.table, self.output, self.xcom_push_flag]

    with DAG("d", default_args={"table": "default"}):
        assert result(Export("sales", "/out", task_id="a")) == ["sales", "/out", True]
        with pytest.raises(AirflowException, match="keyword arguments only"):
            BaseOperator("b")


def test_a_factory_may_use_the_old_names_of_attributes(dag):
    first, second = EmptyOperator(task_id="first"), EmptyOperator(task_id="second")
    first.task_concurrency = 2
    first >> second
    first._downstream_task_ids.remove("second")
    dag._remove_task("second")
    assert (first.max_active_tis_per_dag, dag.leaves, list(dag.task_group)) == (2, [first], [first])


def test_the_third_argument_of_variable_set_may_ask_for_json():
    Variable.set("old_style", {"a": None}, True)
    assert Variable.setdefault("old_style", {}, True) == {"a": None}


def test_a_sensor_of_1_10_names_its_context_freely_and_may_list_shutdown(dag, result):
    sensor = ExternalTaskSensor(
        task_id="wait",
        external_dag_id="other",
        external_task_id="load",
        failed_states=[State.FAILED, State.SHUTDOWN],
        execution_date_fn=lambda date, ctx: [] if ctx["ds"] else date,
    )
    assert result(sensor) is None


def test_a_task_knows_its_process_and_the_colour_of_its_state(dag, result):
    look = task(lambda ti: [ti.pid, State.color(ti.state)], task_id="look")()
    assert result(look) == [os.getpid(), "lime"]


def test_a_run_id_is_made_from_the_arguments_of_either_era():
    made = DagRun.generate_run_id(run_type="manual", logical_date=None, run_after=DAY)
    assert made == DagRun.generate_run_id("manual", DAY) == "manual__2024-01-01T00:00:00+00:00"


def test_unaligned_intervals_start_with_a_short_one(dag):
    infos = dag.iter_dagrun_infos_between(DAY.replace(hour=6), DAY.replace(day=2), align=False)
    hours = [(info.data_interval.end - info.data_interval.start).in_hours() for info in infos]
    assert hours == [18, 24]
