import subprocess

from tests.support.deployment import AIRFLOW

COUNTS = "SELECT (SELECT count(*) FROM dag_run), (SELECT count(*) FROM xcom)"


def test_testing_a_task_ignores_its_dependencies_and_keeps_nothing(shop):
    assert "size is 5" in shop.out("""test shop load 20150601 -tp '{"size": 5}'""")
    assert shop.deployment.notes("ran") == ["load 2015-06-01"]
    assert shop.deployment.query(COUNTS) == [(0, 0)]
    shop.deployment.write("load.fails", "")
    assert "ValueError: out of stock" in shop.error("tasks test shop load")
    debugged = shop.run("test shop load 20240101 -pm", "p ds.replace('-', '/')\nquit\n")
    assert "2024/01/01" in debugged.stdout


def test_a_tested_task_reads_a_runs_xcoms_but_changes_none(airflow):
    airflow.deployment.add_dag(
        "marks",
        """
        with DAG("marks", **ONCE):
            @task
            def mark(ti):
                before = ti.xcom_pull(task_ids="mark", key="k")
                ti.xcom_push("k", os.environ.get("MARK", "real"))
                note("seen", f"{before} {ti.xcom_pull(task_ids='mark', key='k')}")
                print(Variable.get("api_key"))
            mark()
        """,
    )
    airflow.out("variables set api_key made-up")
    airflow.out("dags trigger marks -r mine --wait")
    printed = airflow.out("""tasks test marks mark mine --env-vars '{"MARK": "trial"}'""")
    assert airflow.deployment.notes("seen") == ["None real", "real trial"]
    assert airflow.deployment.query("SELECT value FROM xcom") == [('"real"',)]
    assert "made-up" not in printed


def test_a_tested_task_that_defers_is_resumed(airflow):
    airflow.deployment.add_dag(
        "later",
        """
        from airflow.models import BaseOperator
        from airflow.triggers.temporal import TimeDeltaTrigger

        class Later(BaseOperator):
            def execute(self, context):
                self.defer(trigger=TimeDeltaTrigger(timedelta(0)), method_name="resume")

            def resume(self, context, event):
                note("resumed")

        with DAG("later", **ONCE):
            Later(task_id="t")
        """,
    )
    airflow.out("tasks test later t")
    assert airflow.deployment.notes("resumed") == [""]


def test_rendering_shows_each_field_for_a_date(shop):
    assert "\necho 2024-01-05 None\n" in shop.out("render shop tell 20240105")
    assert "# property: bash_command" in shop.out("test shop tell 20240105 -dr")


def test_running_one_task_respects_or_ignores_what_it_waits_for(shop):
    assert "extract is waiting" in shop.out("task_failed_deps shop load 20240105")
    assert "--ignore-dependencies" in shop.error("run shop load 20240105")
    assert "size is 1" in shop.out("run shop load 20240105 -i -int")
    assert shop.out("task_state shop load 20240105") == "success"
    assert "--force" in shop.error("run shop load 20240105 -i")
    assert shop.deployment.notes("ran") == ["load 2024-01-05"]
    assert "Its latest is" in shop.error("tasks state shop load 20240106")


def test_a_task_can_be_marked_without_running(shop):
    shop.out("dags trigger shop -r mine")
    shop.out("tasks run shop extract mine --mark-success")
    rows = shop.rows("tasks states-for-dag-run shop mine")
    assert [row["state"] for row in rows] == ["success", None, None]
    assert "Did you mean 'mine'?" in shop.error("tasks states-for-dag-run shop mien")


def test_clearing_shows_what_it_reaches_and_asks(shop):
    shop.out("backfill shop -s 20240102")
    refused = shop.run("clear shop -t ^load -d", "n\n")
    assert "shop.tell backfill__2024-01-02" in refused.stderr
    assert shop.deployment.task_states("shop")["load"] == "success 1"
    assert shop.out("clear shop -t ^load -d --no_confirm") == "Cleared 2 task instances."
    states = {"extract": "success 1", "load": "None 1", "tell": "None 1"}
    assert shop.deployment.task_states("shop") == states
    assert "Did you mean 'load'?" in shop.error("tasks clear shop -t laod")


def test_following_a_log_prints_it_as_it_grows_and_through_retries(airflow):
    deployment = airflow.deployment
    deployment.add_dag(
        "slow",
        """
        with DAG("slow", **ONCE):
            @task(retries=1, retry_delay=timedelta(0))
            def talk(ti):
                print("hello from try", ti.try_number)
                hold("talk")
                assert ti.try_number == 2
            talk()
        """,
    )
    deployment.start()
    deployment.wait_for_notes("talk")
    line = [AIRFLOW, "tasks", "logs", "slow", "talk", "-f"]
    with subprocess.Popen(line, env=deployment.env, stdout=subprocess.PIPE, text=True) as follower:
        assert any("hello from try 1" in text for text in follower.stdout)
        deployment.release("talk")
        assert "hello from try 2" in follower.stdout.read()
    assert follower.returncode == 0
    assert "hello from try 2" not in airflow.out("tasks logs slow talk --try-number 1")
    assert "The latest is 2" in airflow.error("tasks logs slow talk -t 3")
    assert "The latest is 2" in airflow.error("tasks logs slow talk -t 3 --follow")


def test_running_an_instance_that_a_run_cannot_have_says_why(airflow):
    airflow.deployment.add_dag(
        "later",
        """
        with DAG("later", start_date=datetime(2024, 1, 1), schedule=None):
            BashOperator(task_id="t", bash_command="true", start_date=datetime(2024, 6, 1))
        """,
    )
    assert "outside the task's start_date" in airflow.error("tasks run later t 2024-01-02")
    assert "not mapped" in airflow.error("tasks run later t 2024-07-01 --map-index 0")


def test_a_map_index_or_variable_that_cannot_be_is_refused(airflow):
    airflow.deployment.add_dag(
        "each",
        """
        with DAG("each", **ONCE):
            BashOperator.partial(task_id="echo").expand(bash_command=["echo a", "echo b"])
        """,
    )
    assert "echo b" in airflow.out("tasks render each echo 20240101 --map-index 1")
    assert "no instance 2" in airflow.error("tasks render each echo 20240101 --map-index 2")
    assert "--env-vars" in airflow.error("""tasks test each echo --env-vars '{"A=B": 1}'""")
