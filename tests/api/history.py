"""A deployment with a little of everything, for the API to show."""

from airflow_lite.store import accounts
from airflow_lite.store.accounts import Account
from airflow_lite.web.auth import tokens, users
from tests.support.waiting import wait_for

PASSWORD = "correct horse"
FIRST, SECOND = (f"scheduled__2024-01-0{day}T00:00:00+00:00" for day in (1, 2))
DAGS = """
from airflow.datasets import Dataset
from airflow.models.param import Param
from airflow.sensors.external_task import ExternalTaskMarker

APPLES, PEARS = Dataset("s3://farm/apples"), Dataset("/farm/pears")
START = {"start_date": datetime(2024, 1, 1)}
DAYS = START | {"end_date": datetime(2024, 1, 2)}

with DAG("sales", **DAYS, schedule="@daily", tags=["money"]):
    @task
    def extract(ti):
        print("extracting \\u2713")
        ti.xcom_push("login", {"user": "ada", "password": "hunter22"})
        return [1, 2]

    @task
    def double(number):
        return number * 2

    @task(retries=1, retry_delay=timedelta(0))
    def load(ds):
        if ds == "2024-01-02" and not (HOME / "mended").exists():
            raise ValueError("no rows")

    marker = ExternalTaskMarker(task_id="mark", external_dag_id="team", external_task_id="work")
    double.expand(number=extract()) >> load() >> marker

with DAG("team", **DAYS, schedule=timedelta(days=1), access_control={"Team": {"can_read"}}):
    task(task_id="work", outlets=[APPLES])(lambda: None)()

with DAG("manual", **START, schedule=None, params={"size": Param(1, type="integer")}):
    BashOperator(task_id="say", bash_command="echo size={{ params.size }}")

with DAG("salad", **START, schedule=[APPLES, PEARS]):
    task(task_id="mix")(lambda: None)()
"""


def make_history(deployment):
    """Leave the scheduler running, and return its process."""
    deployment.add_dag("all", DAGS)
    deployment.add_dag("broken", "raise ValueError('broken on purpose')")
    users.create(deployment.store, Account("admin", roles=("Admin",)), PASSWORD, by="test")
    scheduler = deployment.start()
    assert deployment.wait_for_runs("sales", 2) == ["success", "failed"]
    deployment.wait_for_runs("team", 2)
    wait_for(lambda: deployment.query("SELECT 1 FROM import_error"))
    return scheduler


def token_for(store, *roles):
    """Make a user, without the cost of hashing a password."""
    name = "-".join(roles)
    with store.writing() as db:
        accounts.add(db, Account(name, roles=roles), "!")
    return tokens.create(store, name, "test", None, by="test")[1]
