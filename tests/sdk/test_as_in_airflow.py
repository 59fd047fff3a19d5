"""What DAG files rely on, though Airflow's documentation does not promise it."""

import copy
from datetime import UTC, datetime, timedelta

import jinja2
import pendulum
import pytest
from airflow.datasets import Dataset, Metadata
from airflow.decorators import task
from airflow.decorators.setup_teardown import context_wrapper
from airflow.lineage.entities import Column, File, Table
from airflow.models import BaseOperator, Param
from airflow.operators.empty import EmptyOperator
from airflow.operators.python import PythonOperator
from airflow.timetables.interval import CronDataIntervalTimetable, DeltaDataIntervalTimetable
from airflow.timetables.trigger import CronTriggerTimetable
from airflow.utils.task_group import TaskGroup
from airflow.utils.trigger_rule import TriggerRule

from airflow import DAG, AirflowException, conf, sdk
from airflow_lite.sdk.describe import describe

DAY = datetime(2024, 1, 1, tzinfo=UTC)
NEW_YORK = pendulum.datetime(2024, 1, 1, tz="America/New_York")


def table_of(params):
    return params["table"]


def test_each_task_of_a_loop_keeps_the_params_that_it_was_given(dag, result):
    shared, tasks = {}, []
    for name in "ab":
        shared["table"] = name
        call = {"python_callable": table_of}
        tasks.append(PythonOperator(task_id=f"own_{name}", params=shared, **call))
        tasks.append(PythonOperator(task_id=name, default_args={"params": shared}, **call))
        with TaskGroup(f"group_{name}", default_args={"params": shared}):
            tasks.append(PythonOperator(task_id="inside", **call))
        mapped = PythonOperator.partial(task_id=f"mapped_{name}", params=shared, **call)
        tasks.append(mapped.expand(op_args=[[]]))
    tables = [result(each, map_index=0 if each.is_mapped else -1) for each in tasks]
    assert tables == ["a"] * 4 + ["b"] * 4


def test_dags_that_share_default_args_do_not_see_later_edits():
    shared = {"email": ["team@example.com"]}
    first = EmptyOperator(task_id="a", dag=DAG("first", default_args=shared))
    shared["email"].append("second@example.com")
    assert first.email == ["team@example.com"]


def test_a_task_that_edits_a_param_does_not_change_it_for_the_next(result):
    with DAG("d", params={"seen": []}):
        edit = task(lambda params: params["seen"].append(1) or params["seen"], task_id="edit")()
    assert [result(edit), result(edit)] == [[1], [1]]


def test_an_init_can_read_the_merged_params_and_default_args(result):
    class Load(BaseOperator):
        def __init__(self, **kwargs):
            kwargs["params"]["path"] = f"{kwargs['default_args']['bucket']}/{kwargs['params']['n']}"
            super().__init__(**kwargs)

        def execute(self, context):
            return context["params"]

    params = {"n": 1, "kind": Param("full", enum=["full", "delta"])}
    with DAG("d", default_args={"bucket": "raw"}, params=params) as dag:
        plain, own = Load(task_id="plain"), Load(task_id="own", params={"n": 2})
        mapped = Load.partial(task_id="mapped").expand(pool_slots=[1])
    assert result(plain) == result(mapped, map_index=0) == {"n": 1, "kind": "full", "path": "raw/1"}
    assert result(own)["path"] == "raw/2"
    assert "path" not in dag.params


def test_what_a_subclass_sets_before_its_base_is_not_taken_for_an_option(dag):
    class Publish(BaseOperator):
        queue = "orders"

        def __init__(self, **kwargs):
            self.pool, self.email, self.topic = "of connections", "sender@example.com", "news"
            super().__init__(**kwargs)

    made = Publish(task_id="a")
    assert (made.pool, made.email, made.topic) == ("default_pool", None, "news")
    assert (made.queue, Publish(task_id="b", queue="slow").queue) == ("default", "slow")


def test_a_copy_of_a_task_can_join_its_dag_under_another_id(dag):
    twin = copy.copy(EmptyOperator(task_id="a"))
    twin.task_id = "b"
    dag.add_task(twin)
    assert dag.task_ids == ["a", "b"]


@pytest.mark.parametrize(
    ("arguments", "summary"),
    [
        ({"schedule": None, "schedule_interval": None}, "None"),
        ({"schedule": None, "schedule_interval": "0 1 * * *"}, "0 1 * * *"),
        ({"schedule": "0 1 * * *", "schedule_interval": None}, "None"),
        ({"schedule": None, "timetable": CronTriggerTimetable("@daily", timezone="UTC")}, "@daily"),
    ],
)
def test_a_factory_may_pass_none_for_the_other_schedule_arguments(arguments, summary):
    assert DAG("d", **arguments).timetable.summary == summary


def test_a_naive_start_date_leaves_the_zone_to_that_of_default_args():
    dag = DAG("d", start_date=datetime(2024, 1, 1), default_args={"start_date": NEW_YORK})
    assert (dag.timezone.name, dag.start_date) == ("America/New_York", DAY)


def test_a_naive_end_date_is_in_the_default_zone_and_text_is_in_the_dags():
    ends = {"end_date": datetime(2024, 6, 1), "default_args": {"end_date": "2024-06-01"}}
    dag = DAG("d", start_date=NEW_YORK, **ends)
    assert (dag.end_date.hour, dag.default_args["end_date"].hour) == (0, 4)


@pytest.mark.parametrize(
    "make",
    [
        lambda kind: kind(CronDataIntervalTimetable)("0 0 * * *", "UTC"),
        lambda kind: kind(CronTriggerTimetable)("0 0 * * *", timezone="UTC"),
        lambda kind: kind(DeltaDataIntervalTimetable)(timedelta(days=1)),
    ],
)
def test_a_subclass_of_a_timetable_can_step_over_a_holiday(make):
    def without_the_third(base):
        class Workdays(base):
            def _get_next(self, current):
                following = super()._get_next(current)
                return super()._get_next(following) if following.day == 3 else following

            def _get_prev(self, current):
                previous = super()._get_prev(current)
                return super()._get_prev(previous) if previous.day == 3 else previous

        return Workdays

    dag = DAG("d", start_date=DAY, end_date=DAY.replace(day=5), schedule=make(without_the_third))
    assert [slot.interval.start.day for slot in describe(dag).schedule.upcoming] == [1, 2, 4, 5]


def is_first_load(context):
    return context["prev_start_date_success"] is None


def test_a_first_run_can_tell_that_there_was_no_success_before(dag, result, requests):
    assert result(task(lambda **context: context["ds"], task_id="dated")()) == "2024-01-01"
    assert not requests

    @task
    def directly(**context):
        return context.get("prev_data_interval_end_success") is None

    assert result(directly()) is True
    assert result(task(lambda **context: is_first_load(context), task_id="indirectly")()) is True


def test_the_next_date_of_a_tested_run_is_the_end_of_its_interval(dag, result):
    tested = {"data_interval_start": DAY - timedelta(days=1), "data_interval_end": DAY}
    assert result(task(lambda next_ds: next_ds, task_id="a")(), run=tested) == "2024-01-01"


def test_a_number_can_be_the_key_of_an_xcom(dag, result):
    @task
    def numbered(ti=None):
        ti.xcom_push(key=7, value="seven")
        return [ti.xcom_pull(key=7), ti.xcom_pull(key="7")]

    assert result(numbered()) == ["seven", "seven"]


@pytest.mark.parametrize(
    ("dag_class", "pickling", "rows"),
    [(DAG, False, [[1, "a"]]), (DAG, True, [(1, "a")]), (sdk.DAG, False, [(1, "a")])],
)
def test_rows_come_back_as_that_airflow_gives_them(result, configure, dag_class, pickling, rows):
    configure(core__enable_xcom_pickling=pickling)
    with dag_class("d"):
        assert result(task(lambda: {"rows": [(1, "a")]}, task_id="query")()) == {"rows": rows}
        assert result(task(lambda: (1, (2,)), task_id="pair")()) == (1, (2,))


def test_a_list_may_be_filled_after_a_task_is_mapped_over_it(dag):
    tables = []
    task(lambda table: table, task_id="load").expand(table=tables)
    tables += ["a", "b"]
    assert describe(dag).tasks[0].expansion.count == 2


def test_lineage_entities_are_rendered(dag, result):
    column = Column(name="day_{{ ds_nodash }}", data_type="int")
    inlet = Table(database="shop", cluster="main", name="sales", columns=[column])

    @task(inlets=[inlet], outlets=[File("/out/{{ ds }}")])
    def describe_data(inlets=None, outlets=None):
        return [inlets[0].columns[0].name, outlets[0].url]

    assert result(describe_data()) == ["day_20240101", "/out/2024-01-01"]


def test_metadata_takes_airflow_2s_name_for_its_dataset(dag, run):
    @task(outlets=[Dataset("sales")])
    def load():
        yield Metadata(target=Dataset("sales"), extra={"rows": 3})

    assert run(load()).updates[0].extra == {"rows": 3}


def test_only_a_group_that_prefixes_its_tasks_needs_an_id_like_theirs(dag):
    with TaskGroup("Load the data", prefix_group_id=False):
        EmptyOperator(task_id="a")
    assert describe(dag).tasks[0].group_id == "Load the data"
    with pytest.raises(AirflowException, match="may hold only"):
        TaskGroup("Check the data")


def test_a_group_is_not_silently_emptied_into_another(dag):
    with pytest.raises(AirflowException, match="parent_group="):
        TaskGroup("outer").add(TaskGroup("inner"))


def test_a_list_of_teardowns_opens_a_block(dag):
    teardowns = [EmptyOperator(task_id=name).as_teardown() for name in "xy"]
    with EmptyOperator(task_id="setup").as_setup() >> context_wrapper(teardowns):
        work = EmptyOperator(task_id="work")
    assert (work.upstream_task_ids, work.downstream_task_ids) == ({"setup"}, {"x", "y"})


def test_old_spellings_of_trigger_rules_can_be_looked_up():
    assert TriggerRule.is_valid("dummy")
    assert TriggerRule("none_failed_or_skipped") is TriggerRule.NONE_FAILED_MIN_ONE_SUCCESS


def test_tags_are_a_list_in_airflow_2_and_a_set_in_airflow_3():
    assert (DAG("d", tags=["a"]).tags, sdk.DAG("d", tags=["a"]).tags) == (["a"], {"a"})


def test_a_section_of_the_settings_reads_as_configparsers_do(configure):
    configure(shop__open="yes")
    assert conf["shop"]["OPEN"] == "yes"
    assert conf["shop"].getboolean("open") is True
    assert conf.get("webserver", "instance_name", fallback="dev") == "dev"


@pytest.mark.parametrize(
    ("run_id", "kind"),
    [("scheduled__1", "scheduled"), ("backfill__2", "backfill"), ("x", "manual")],
)
def test_a_runs_type_is_read_from_its_id(run_id, kind):
    from airflow.utils.types import DagRunType

    assert DagRunType.from_run_id(run_id) == kind


def test_a_macro_can_render_text_with_the_whole_context(result):
    @jinja2.pass_context
    def again(context, text):
        assert dict(context.items())["ds"] in context.values()
        return context.environment.from_string(text).render(**context)

    with DAG("d", params={"path": "/in/{{ ds }}"}, user_defined_macros={"again": again}):
        echo = PythonOperator(task_id="e", python_callable=str, op_args=["{{again(params.path)}}"])
    assert result(echo) == "/in/2024-01-01"
