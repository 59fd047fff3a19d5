"""Building DAGs: arguments, defaults, edges and groups."""

import copy
import inspect
from datetime import UTC, datetime, timedelta
from types import ModuleType

import pendulum
import pytest

from airflow_lite.sdk.dag import DAG, SdkDAG
from airflow_lite.sdk.decorators import dag as dag_decorator
from airflow_lite.sdk.decorators import task
from airflow_lite.sdk.discovery import collect_dags
from airflow_lite.sdk.edges import Label
from airflow_lite.sdk.exceptions import AirflowException, DuplicateTaskIdFound
from airflow_lite.sdk.operator import BaseOperator
from airflow_lite.sdk.task_group import TaskGroup


class Query(BaseOperator):
    template_fields = ("sql",)

    def __init__(self, sql="", conn_id="default", **kwargs):
        super().__init__(**kwargs)
        self.sql, self.conn_id = sql, conn_id


class AuditedQuery(Query):
    def __init__(self, auditor=None, **kwargs):
        super().__init__(**kwargs)
        self.auditor = auditor


def node(name, **options):
    return BaseOperator(task_id=name, **options)


def edges(dag):
    return {f"{t.task_id}>{after}" for t in dag.tasks for after in t.downstream_task_ids}


def test_default_args_reach_every_level_of_a_class_and_the_nearest_wins():
    defaults = {"conn_id": "dag", "auditor": "dag", "retries": 1, "owner": "dag", "stray": 1}
    with DAG("d", default_args=defaults), TaskGroup("g", default_args={"auditor": "group"}):
        query = AuditedQuery(task_id="q", default_args={"retries": 2}, owner="me")
    assert (query.conn_id, query.auditor, query.retries, query.owner) == ("dag", "group", 2, "me")


def test_settings_give_the_defaults_of_tasks(configure):
    configure(core__default_task_retries=4, operators__default_owner="ops")
    assert (node("a").retries, node("a").owner, node("a", retries=0).retries) == (4, "ops", 0)


def test_operators_do_not_share_mutable_defaults():
    node("a").outlets.append("x")
    assert node("b").outlets == []


def test_a_misspelt_argument_gets_the_nearest_name():
    with pytest.raises(AirflowException, match="Did you mean 'conn_id'"):
        AuditedQuery(task_id="q", con_id="x")
    with pytest.raises(TypeError, match="Did you mean 'catchup'"):
        DAG("d", catch_up=False)


def test_a_setting_lets_old_files_pass_unknown_arguments(configure):
    configure(operators__allow_illegal_arguments=True)
    assert not hasattr(node("a", colour="red"), "colour")


def test_an_argument_that_cannot_be_honoured_is_refused_by_name():
    with pytest.raises(TypeError, match=r"'allowed_run_types'.*schedule=None"):
        DAG("d", allowed_run_types=["manual"])


def test_the_signature_lists_the_common_arguments():
    assert {"task_id", "retries", "pool"} <= set(inspect.signature(BaseOperator).parameters)


@pytest.mark.parametrize("bad", ["a b", "a/b", "..", "", "a\n", "x" * 251])
def test_an_id_that_cannot_be_a_folder_name_is_refused(bad):
    with pytest.raises(AirflowException):
        node(bad)


def test_a_task_without_a_dag_joins_that_of_its_neighbour():
    dag = DAG("销售")
    node("抽取", dag=dag) >> node("加载")
    assert edges(dag) == {"抽取>加载"}


def test_tasks_of_two_dags_cannot_be_linked():
    with pytest.raises(AirflowException, match="ExternalTaskSensor"):
        node("a", dag=DAG("one")) >> node("b", dag=DAG("two"))


def test_an_uncalled_task_function_in_a_dependency_is_explained(dag):
    with pytest.raises(AirflowException, match="Call the decorated function"):
        node("a") >> task(print)


def test_labels_work_in_both_directions(dag):
    node("a") >> Label("yes") >> [node("b"), node("c")]
    node("d") << Label("no") << node("e")
    assert edges(dag) == {"a>b", "a>c", "e>d"}
    assert dag.get_edge_info("e", "d") == {"label": "no"}


def test_a_group_and_a_task_cannot_share_an_id(dag):
    node("load")
    with pytest.raises(DuplicateTaskIdFound):
        TaskGroup("load")


def test_what_follows_a_group_does_not_wait_for_its_teardown(dag):
    with TaskGroup("g", prefix_group_id=False) as group:
        setup = node("up")
        setup >> node("work") >> node("down").as_teardown(setups=setup)
    group >> node("after")
    assert dag.get_task("after").upstream_task_ids == {"work"}


def test_setup_blocks_nest(dag):
    with node("down").as_teardown(setups=node("up")):
        node("work")
        with node("down2").as_teardown(setups=node("up2")):
            node("inner")
    assert edges(dag) == {
        *("up>work", "work>down", "up>down", "up>up2", "down2>down"),
        *("up2>inner", "inner>down2", "up2>down2"),
    }


def test_many_calls_of_one_function_get_consecutive_ids(dag):
    step = task(task_id="step")(lambda: None)
    for _ in range(12):
        step()
    assert dag.task_ids == ["step", *(f"step__{n}" for n in range(1, 12))]


@pytest.mark.parametrize("arguments", [{}, {"size": 1, "colour": 2}])
def test_a_call_that_does_not_fit_the_function_fails_at_once(dag, arguments):
    @task
    def work(size, ds): ...

    with pytest.raises(TypeError, match="work"):
        work(**arguments)


@pytest.mark.parametrize(
    ("annotation", "expected"),
    [(dict, True), ("dict[str, Unknown]", True), ("dict | None", False), (list[dict], False)],
)
def test_multiple_outputs_follows_the_return_annotation(annotation, expected):
    def work(): ...

    work.__annotations__["return"] = annotation
    assert task(work).multiple_outputs is expected


def test_naive_dates_are_in_the_default_time_zone(configure):
    configure(core__default_timezone="Asia/Shanghai")
    dag = DAG("d", default_args={"start_date": datetime(2024, 1, 1)})
    assert dag.timezone.name == "Asia/Shanghai"
    assert node("a", dag=dag).start_date == datetime(2023, 12, 31, 16, tzinfo=UTC)


def test_the_callers_default_args_are_left_alone():
    defaults = {"start_date": pendulum.datetime(2024, 1, 1, tz="Europe/Berlin"), "params": {"a": 1}}
    DAG("first", default_args=defaults)
    second = DAG("second", default_args=defaults)
    assert (second.timezone.name, second.params["a"]) == ("Europe/Berlin", 1)


@pytest.mark.parametrize(
    ("kind", "setting", "expected"),
    [
        (DAG, "auto", (True, timedelta(days=1))),
        (SdkDAG, "auto", (False, None)),
        (DAG, "airflow3", (False, None)),
        (SdkDAG, "airflow2", (True, timedelta(days=1))),
    ],
)
def test_the_era_decides_catchup_and_the_default_schedule(configure, kind, setting, expected):
    configure(core__dag_defaults=setting)
    assert (kind("d").catchup, kind("d").schedule_interval) == expected


def test_a_deep_copy_of_a_task_stays_in_its_dag(dag):
    twin = copy.deepcopy(Query(task_id="q", sql=["a"]))
    assert twin.dag is dag
    assert copy.deepcopy(dag).get_task("q").dag is not dag
    assert twin.sql is not dag.get_task("q").sql


def test_discovery_finds_named_and_registered_dags_only():
    def evaluate():
        module = ModuleType("file")
        module.kept = DAG("named")
        DAG("dropped")
        with DAG("registered"), DAG("private", auto_register=False):
            dag_decorator(dag_id="decorated")(lambda: None)()
        return module

    dags = collect_dags(evaluate, "/dags/file.py")
    assert set(dags) == {"named", "registered", "decorated"}
    assert dags["named"].folder == "/dags"
