"""From a DAG to its spec."""

from datetime import UTC, datetime, timedelta

import msgspec
import pendulum
import pytest
from dateutil import tz
from dateutil.relativedelta import MO, relativedelta

from airflow_lite.core import schedules
from airflow_lite.core.codec import to_json
from airflow_lite.core.spec import DagSpec, Length
from airflow_lite.operators.empty import EmptyOperator
from airflow_lite.operators.python import PythonOperator
from airflow_lite.sdk import built_in_timetables, timetables
from airflow_lite.sdk.dag import DAG, SdkDAG
from airflow_lite.sdk.datasets import Asset, Dataset
from airflow_lite.sdk.decorators import asset, task, task_group
from airflow_lite.sdk.describe import describe, slots_between
from airflow_lite.sdk.discovery import collect_dags
from airflow_lite.sdk.params import Param

DAY = datetime(2024, 1, 1, tzinfo=UTC)


def tasks_of(dag):
    return {spec.task_id: spec for spec in describe(dag).tasks}


class Fortnightly(timetables.Timetable):
    def infer_manual_data_interval(self, *, run_after):
        return timetables.DataInterval(run_after.subtract(weeks=2), run_after)

    def next_dagrun_info(self, *, last_automated_data_interval, restriction):
        last = last_automated_data_interval
        start = last.end if last else restriction.earliest
        if restriction.latest and start > restriction.latest:
            return None
        return timetables.DagRunInfo.interval(start, start.add(weeks=2))


def test_the_same_file_gives_the_same_spec():
    def build(order):
        with DAG("d", start_date=DAY, tags=order, params={"f": lambda: 1}) as dag:
            for name in order:
                PythonOperator(task_id=name, python_callable=print, op_args=[object(), {*order}])
        return dag

    first, second = build(["a", "b", "c"]), build(["c", "b", "a"])
    assert to_json(describe(first)) == to_json(describe(second))


def test_a_spec_survives_being_stored(dag):
    EmptyOperator(task_id="a", retry_delay=pendulum.duration(minutes=2), sla=timedelta(hours=1))
    assert msgspec.json.decode(to_json(describe(dag)), type=DagSpec) == describe(dag)


def test_a_cycle_is_named(dag):
    first = EmptyOperator(task_id="a")
    first >> EmptyOperator(task_id="b") >> first
    with pytest.raises(Exception, match="a >> b >> a"):
        describe(dag)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"schedule": "61 * * * *"}, "not a cron expression"),
        ({"schedule": "0 0 30 2 *"}, "never comes"),
        ({"schedule": timedelta()}, "move forward"),
        ({"schedule": 5}, "not a schedule"),
        ({"schedule": "@continuous"}, "max_active_runs=1"),
        ({"schedule": "@daily", "start_date": None}, "needs a start_date"),
        ({"schedule": "@daily", "params": {"p": Param(type="string")}}, "needs a default"),
        ({"params": {"p": Param("x", type="integer")}}, "default of 'p'"),
        ({"owner_links": {"ann": "javascript:x"}}, "http, https or mailto"),
    ],
)
def test_a_faulty_dag_is_refused_with_its_cause(arguments, message):
    with pytest.raises(Exception, match=message):
        describe(DAG("d", **{"start_date": DAY} | arguments))


def test_only_an_empty_task_with_nothing_to_run_is_a_noop(dag):
    EmptyOperator(task_id="plain")
    EmptyOperator(task_id="calls_back", on_success_callback=print)
    EmptyOperator(task_id="updates", outlets=[Dataset("x")])
    assert [name for name, spec in tasks_of(dag).items() if spec.is_noop] == ["plain"]


def test_attributes_assigned_later_count(dag):
    source, sink = task(lambda: 1, task_id="source")(), task(print, task_id="sink")().operator
    sink.op_args, sink.retry_delay = [source], 30
    specs = tasks_of(dag)
    assert specs["source"].downstream == ("sink",)
    assert specs["sink"].retry_delay == timedelta(seconds=30)


def test_a_setup_covers_the_tasks_before_its_teardown(dag):
    up, work, after = (EmptyOperator(task_id=name) for name in ("up", "work", "after"))
    up >> work >> EmptyOperator(task_id="down").as_teardown(setups=up)
    work >> after
    assert {name for name, spec in tasks_of(dag).items() if spec.setups} == {"work"}


def test_mapping_becomes_a_formula(dag):
    source = task(list, task_id="source")()
    pair = task(lambda a, b=0: 0, task_id="pair")
    pair.expand(a=source.concat(source), b=[1, 2])
    task_group(lambda a: pair(a), group_id="g").expand(a=source)
    output, specs = Length("output", task_id="source"), tasks_of(dag)
    parts = (Length("sum", of=(output, output)), Length("literal", count=2))
    assert specs["pair"].expansion == Length("product", of=parts)
    assert (specs["g.pair"].expansion, specs["g.pair"].mapped_group) == (output, "g")


def test_secrets_in_template_fields_are_masked(dag):
    PythonOperator(task_id="a", python_callable=print, op_kwargs={"password": "made-up"})
    assert "made-up" not in tasks_of(dag)["a"].templates["op_kwargs"]


@pytest.mark.parametrize("zone", [pendulum.timezone("Europe/Berlin"), tz.gettz("Europe/Berlin")])
def test_cron_follows_the_zone_of_the_start_date(zone):
    dag = DAG("d", start_date=datetime(2024, 1, 1, tzinfo=zone), schedule="0 6 * * *")
    assert describe(dag).schedule.cadence == schedules.Cron("0 6 * * *", "Europe/Berlin")


def test_a_setting_gives_airflow_3_dags_their_intervals_back(configure):
    assert isinstance(describe(SdkDAG("d", schedule="@daily")).schedule, schedules.Ticks)
    configure(scheduler__create_cron_data_intervals=True)
    assert isinstance(describe(SdkDAG("d", schedule="@daily")).schedule, schedules.Intervals)


def test_a_relativedelta_keeps_its_weekday():
    dag = DAG("d", start_date=DAY, schedule=relativedelta(months=1, day=1, weekday=MO(1)))
    assert dag.following_schedule(DAY) == datetime(2024, 2, 5, tzinfo=UTC)


def test_a_dag_can_run_on_datasets_and_on_time():
    timetable = built_in_timetables.CronTriggerTimetable("0 1 * * *", timezone="UTC")
    either = Dataset("s3://ann@bucket/a/") | Dataset("b")
    schedule = built_in_timetables.DatasetOrTimeSchedule(timetable=timetable, datasets=either)
    spec = describe(DAG("d", start_date=DAY, schedule=schedule))
    assert spec.datasets.is_met({"s3://bucket/a"})
    assert isinstance(spec.schedule, schedules.Ticks)


@pytest.mark.parametrize(("start_date", "day"), [(DAY, 10), (None, 11)])
def test_only_a_dag_with_a_start_date_runs_for_a_tick_long_past(start_date, day):
    spec = describe(SdkDAG("d", schedule="@daily", start_date=start_date))
    slot = spec.schedule.next_slot(None, spec.window, DAY.replace(day=10, hour=12))
    assert slot.run_after == DAY.replace(day=day)


def test_a_reference_by_name_follows_an_asset_with_a_uri(dag, run):
    work = task(lambda: None, task_id="work", outlets=[Asset("orders", "s3://bucket/orders")])()
    (update,) = run(work).updates
    condition = describe(SdkDAG("reader", schedule=Asset.ref(name="orders"))).datasets
    assert condition.is_met({update.uri, *update.aliases})


def test_a_custom_timetable_is_listed_to_its_end():
    dag = DAG("d", start_date=DAY, end_date=DAY + timedelta(weeks=5), schedule=Fortnightly())
    listed = describe(dag).schedule
    assert [slot.interval.start.day for slot in listed.upcoming] == [1, 15, 29]
    assert not listed.has_more
    assert slots_between(dag, DAY, DAY + timedelta(weeks=2)) == list(listed.upcoming[:2])


def test_a_long_backlog_of_a_custom_timetable_comes_in_parts():
    listed = describe(DAG("d", start_date=DAY.replace(year=2000), schedule=Fortnightly())).schedule
    assert (len(listed.upcoming), listed.has_more) == (200, True)


def test_a_manual_run_gets_its_interval_from_a_custom_timetable(result):
    with DAG("d", start_date=DAY, schedule=Fortnightly()):
        start = task(lambda data_interval_start: data_interval_start, task_id="start")()
    manual = {"run_type": "manual", "data_interval_end": DAY}
    assert result(start, run=manual) == DAY - timedelta(weeks=2)


def test_an_asset_function_makes_a_dag_that_updates_it():
    def evaluate():
        @asset(schedule="@daily", uri="s3://bucket/raw")
        def raw(): ...

        return timetables

    spec = describe(collect_dags(evaluate, "file.py")["raw"])
    assert (spec.era, spec.tasks[0].outlets) == (3, ("s3://bucket/raw",))


def test_a_schedule_that_never_comes_is_refused():
    with pytest.raises(Exception, match="never comes"):
        describe(DAG("d", schedule="0 0 30 2 *", catchup=False))
