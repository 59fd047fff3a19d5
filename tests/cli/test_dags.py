import shutil
from pathlib import Path

import pytest
import yaml

ONE = "with DAG('one', **ONCE): BashOperator(task_id='t', bash_command='true')"
BROKEN = "raise RuntimeError('no luck')"


def test_listing_needs_no_database_and_tells_of_broken_files(bare):
    path = bare.deployment.add_dag("one", ONE)
    broken = bare.deployment.add_dag("broken", BROKEN)
    row = {"dag_id": "one", "fileloc": str(path), "owners": ["airflow"], "is_paused": "False"}
    assert bare.rows("dags list") == yaml.safe_load(bare.out("dags list -o yaml")) == [row]
    plain = bare.run("list_dags -o plain --columns dag_id,schedule_interval")
    assert plain.stdout.split() == ["dag_id", "schedule_interval", "one", "@once"]
    assert "1 file could not be loaded" in plain.stderr
    errors = bare.run("dags list-import-errors -o plain")
    assert errors.returncode == 1
    assert str(broken) in errors.stdout
    assert "no luck" in errors.stdout
    counts = {each["file"]: each["task_num"] for each in bare.rows("dags report")}
    assert counts == {"/one.py": "1", "/broken.py": "0"}


def test_a_dag_is_described_and_drawn(shop):
    [details] = shop.rows("dags details shop")
    assert details["tags"] == [{"name": "retail"}]
    assert details["next_dagrun_create_after"] == "2024-01-02T00:00:00+00:00"
    dates = ["2024-01-01T00:00:00+00:00", "2024-01-02T00:00:00+00:00"]
    assert shop.out("dags next-execution shop -n 2").split() == dates
    assert '"extract" -> "load"' in shop.out("show_dag shop")
    assert shop.out("list_tasks shop --tree").splitlines() == [
        "<Task(PythonOperator): extract>",
        "    <Task(PythonOperator): load>",
        "        <Task(BashOperator): tell>",
    ]


def test_dependencies_between_dags_are_drawn(airflow):
    airflow.deployment.add_dag(
        "pair",
        """
        from airflow import Dataset
        with DAG("maker", **ONCE):
            BashOperator(task_id="make", bash_command="true", outlets=[Dataset("orders")])
        user = DAG("user", start_date=datetime(2024, 1, 1), schedule=[Dataset("orders")])
        """,
    )
    airflow.out("dags show-dependencies --save all.dot")
    drawing = (airflow.deployment.home / "all.dot").read_text()
    assert '"maker" -> "dataset: orders" [label="make"]' in drawing
    assert '"dataset: orders" -> "user"' in drawing


def test_a_file_outside_the_folder_can_be_listed_and_tested_but_gets_no_runs(shop):
    home = shop.deployment.home
    (home / "dags/shop.py").rename(home / "draft.py")
    assert [row["dag_id"] for row in shop.rows("list_dags -sd draft.py")] == ["shop"]
    shop.out("test shop load 20240105 -sd draft.py")
    assert shop.deployment.notes("ran") == ["load 2024-01-05"]
    assert "outside the dags folder" in shop.error("trigger_dag shop -sd draft.py")
    assert shop.rows("dags list") == []


def test_a_trigger_is_dated_in_the_default_zone_and_audited(shop):
    zone = {"AIRFLOW__CORE__DEFAULT_TIMEZONE": "Asia/Shanghai"}
    [run] = shop.rows("""trigger_dag shop -e 20240105 --run_id mine -c '{"size": 2}'""", **zone)
    assert (run["dag_run_id"], run["logical_date"]) == ("mine", "2024-01-04 16:00:00+00:00")
    assert shop.out("dag_state shop 20240105", **zone) == 'queued, {"size": 2}'
    assert shop.out("dags state shop 20240105") == "None"
    assert "already has a run" in shop.error("dags trigger shop -r mine")
    assert "is paused" in shop.error("dags trigger shop --wait")
    assert [row["run_id"] for row in shop.rows("dags list-runs -d shop --state queued")] == ["mine"]
    assert shop.rows("list_dag_runs shop -s 20240106") == []
    assert shop.deployment.query("SELECT event, dag_id FROM log") == [("trigger", "shop")]


def test_waiting_for_a_trigger_gives_its_result_as_the_exit_code(shop):
    shop.out("unpause shop")
    [run] = shop.rows("dags trigger shop --wait")
    assert run["state"] == "success"
    shop.deployment.write("load.fails", "")
    assert "Failed tasks: load." in shop.error("dags trigger shop --wait")


def test_pausing_many_dags_asks_first(airflow):
    airflow.deployment.add_dag("many", "a, b, c = (DAG(n, **ONCE) for n in ('ab', 'ac', 'x'))")
    paused = "SELECT dag_id FROM dag WHERE is_paused ORDER BY dag_id"
    for typed in ("", "n\n"):
        assert "--yes" in airflow.error("dags pause ^a --treat-dag-id-as-regex", typed)
    assert airflow.deployment.query(paused) == []
    airflow.out("dags pause ^a --treat-dag-id-as-regex", "y\n")
    assert airflow.deployment.query(paused) == [("ab",), ("ac",)]
    assert "not a regular expression" in airflow.error("dags unpause ( --treat-dag-id-as-regex")


def test_deleting_a_dag_takes_its_history(shop):
    shop.out("dags trigger shop")
    shop.error("delete_dag shop")
    assert shop.deployment.run_states("shop") == ["queued"]
    shop.out("delete_dag shop -y")
    assert shop.deployment.run_states("shop") == []


def test_reserializing_loads_an_unchanged_file_again(airflow):
    airflow.deployment.add_dag("counted", "note('parsed'); dag = DAG('counted', **ONCE)")
    airflow.out("dags list")
    airflow.out("dags reserialize")
    assert len(airflow.deployment.notes("parsed")) == 2


def test_a_backfill_runs_each_date_once_unless_it_is_reset(shop):
    assert shop.out("backfill shop -s 20240102 -e 20240103 -t load -dr").splitlines() == [
        "shop: 2 runs of extract, load",
        "2024-01-02T00:00:00+00:00",
        "2024-01-03T00:00:00+00:00",
    ]
    shop.deployment.write("load.fails", "")
    assert "--rerun-failed-tasks" in shop.error("backfill shop -s 20240102 -e 20240103")
    tolerant = shop.run("dags backfill shop -s 20240102 -e 20240103 -l --continue-on-failures")
    assert (tolerant.returncode, tolerant.stdout) == (0, "shop: 0 runs succeeded.\n")
    assert "2 runs of 'shop' failed" in tolerant.stderr
    remote = {"AIRFLOW__CORE__EXECUTOR": "CeleryExecutor"}
    assert "--local is not" in shop.error("dags backfill shop -s 20240102 --local", **remote)
    (shop.deployment.home / "load.fails").unlink()
    done = shop.run("backfill shop --start_date 20240102 -e 20240103 --rerun_failed_tasks")
    assert "6/6 tasks finished" in done.stderr
    assert shop.deployment.run_states("shop") == ["success", "success"]
    shop.error("dags backfill shop -s 20240102 --reset-dagruns", "n\n")
    shop.out("dags backfill shop -s 20240102 -t load -i --reset-dagruns", "y\n")
    ran = shop.deployment.notes("ran")
    assert (ran.count("extract 2024-01-02"), ran.count("load 2024-01-02")) == (1, 3)
    assert "no pool 'etl'" in shop.error("dags backfill shop -s 20240102 --pool etl")


@pytest.mark.parametrize("last_rule", ["all_success", "all_done"])
def test_a_backfill_stops_after_the_round_in_which_a_task_failed(airflow, last_rule):
    airflow.deployment.add_dag(
        "rounds",
        f"""
        with DAG("rounds", schedule="@daily", start_date=datetime(2024, 1, 1), max_active_runs=2):
            check = BashOperator(task_id="check", bash_command="test {{{{ ds }}}} != 2024-01-03")
            check >> BashOperator(task_id="last", bash_command="true", trigger_rule="{last_rule}")
        """,
    )
    command = "dags backfill rounds -s 20240101 -e 20240107"
    third = "failed" if last_rule == "all_success" else "success"
    for _ in range(2):  # A failure that is already there stops it too.
        stopped = airflow.run(command)
        assert stopped.returncode == 1
        assert "Failed tasks: check." in stopped.stderr
        assert "3 dates did not run" in stopped.stderr
        assert "8/14 tasks finished" in stopped.stderr
        assert airflow.deployment.run_states("rounds") == ["success", "success", third, "success"]
    assert airflow.out(f"{command} --continue-on-failures") == "rounds: 6 runs succeeded."


def test_a_backfill_of_some_tasks_is_not_stopped_by_the_failures_of_others(shop):
    shop.deployment.write("load.fails", "")
    shop.error("dags backfill shop -s 20240102")
    again = shop.out("dags backfill shop -s 20240102 -t extract --reset-dagruns -y")
    assert again == "shop: 1 run succeeded."


def test_a_backfill_asks_a_custom_timetable_for_its_dates(airflow):
    airflow.deployment.add_dag(
        "custom",
        """
        from airflow.timetables.interval import CronDataIntervalTimetable

        class Mondays(CronDataIntervalTimetable):
            pass

        with DAG("custom", schedule=Mondays("0 0 * * 1", "UTC"), start_date=datetime(2024, 1, 1)):
            PythonOperator(task_id="t", python_callable=lambda ds: note("ran", ds))
        """,
    )
    airflow.out("dags backfill custom -s 20240102 -e 20240116")
    assert sorted(airflow.deployment.notes("ran")) == ["2024-01-08", "2024-01-15"]


def test_testing_a_dag_runs_it_here(shop):
    shown = shop.out("dags test shop 20240105 --mark-success-pattern load --show-dagrun")
    assert shop.deployment.notes("ran") == ["extract 2024-01-05"]
    assert r'label="tell\nsuccess"' in shown
    shop.deployment.write("load.fails", "")
    assert "Failed tasks: load." in shop.error("dags test shop 20240106")


def test_the_examples_all_succeed(deployment):
    examples = Path(__file__).parents[2] / "dags"
    shutil.copytree(examples, deployment.home / "dags", dirs_exist_ok=True)
    deployment.start()
    for dag_id, count in (("daily_report", 3), ("word_count", 1), ("weekend_branch", 1)):
        assert set(deployment.wait_for_runs(dag_id, count)) == {"success"}
    assert "the: 4" in deployment.log_of("word_count", "most_common")
