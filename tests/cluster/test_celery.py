import base64
import json
import sys
from contextlib import closing

import pytest
from redis import Redis

from airflow_lite.config.settings import Settings
from airflow_lite.core.errors import UserError
from airflow_lite.executors.celery.app import make_app
from airflow_lite.executors.choice import make_executor
from tests.support.brokers import RabbitMQ
from tests.support.machines import workers_of
from tests.support.waiting import wait_for

ONE = """
with DAG("one", **ONCE):
    task(lambda: hold("one"), task_id="one")()
"""
THREE = """
with DAG("three", **ONCE):
    for name in "abc":
        task(lambda: hold("any"), task_id=name)()
"""


def waiting_messages(redis):
    with Redis.from_url(redis.url) as client:
        return client.lrange("default", 0, -1)


def test_each_task_goes_to_a_worker_of_its_queue(server, on_celery):
    on_celery.add_dag(
        "queues",
        """
        with DAG("queues", **ONCE):
            plain = task(lambda: note("ran", "plain") or 21, task_id="plain")()
            task(lambda half: note("ran", 2 * half), task_id="special", queue="gpu")(plain)
        """,
    )
    center, plain, special = on_celery.add(), on_celery.add(), on_celery.add()
    center.start()
    plain.start("worker")
    special.start("celery", "worker", "-q", "gpu,other", "-c", "3")
    assert center.wait_for_runs("queues") == ["success"]
    assert (plain.notes("ran"), special.notes("ran")) == (["plain"], ["42"])
    offers = {(worker.queues, worker.concurrency) for worker in workers_of(center)}
    assert offers == {((), None), (("default",), 16), (("gpu", "other"), 3)}


def test_a_full_worker_leaves_messages_to_others_and_stops_only_after_its_tasks(on_celery, redis):
    on_celery.add_dag("three", THREE)
    center, full, other = on_celery.add(), on_celery.add(), on_celery.add()
    center.start()
    worker = full.start("celery", "worker", "-c", "2", "-H", "full")
    full.wait_for_notes("any", 2)
    with make_app(Settings(center.env)) as app:
        assert app.control.ping(["celery@full"], timeout=30) == [{"celery@full": {"ok": "pong"}}]
    assert len(waiting_messages(redis)) == 1
    other.release("any")
    other.start("celery", "worker")
    other.wait_for_notes("any")
    full.cli("celery", "stop")
    wait_for(lambda: "waiting for those" in (full.home / "services.out").read_text())
    assert worker.poll() is None
    full.release("any")
    assert worker.wait(60) == 0
    assert center.wait_for_runs("three") == ["success"]
    assert len(full.notes("any")) == 2


def test_a_message_holds_only_an_id_and_runs_nothing_twice(on_celery, redis):
    on_celery.add_dag("one", ONE)
    center, first, second = on_celery.add(), on_celery.add(), on_celery.add()
    center.start()
    [message] = wait_for(lambda: waiting_messages(redis))
    arguments, named, _ = json.loads(base64.b64decode(json.loads(message)["body"]))
    assert ([tuple(arguments)], named) == (center.query("SELECT token FROM task_instance"), {})
    first.start("celery", "worker", "-c", "1")
    first.wait_for_notes("one")
    with Redis.from_url(redis.url) as client:
        client.lpush("default", message)
    with make_app(Settings(center.env)) as app:
        app.send_task("airflow_lite.launch", ["../../escape"], queue="default")
    second.start("celery", "worker", "-c", "1")
    wait_for(lambda: "holds no token" in (second.home / "services.out").read_text())
    first.release("one")
    assert center.wait_for_runs("one") == ["success"]
    assert len(on_celery.notes("one")) == 1


def test_a_message_that_the_broker_has_lost_is_sent_again(on_celery, redis):
    on_celery.add_dag("one", ONE)
    center, machine = on_celery.add(scheduler__task_queued_timeout=3), on_celery.add()
    center.start()
    wait_for(lambda: waiting_messages(redis))
    redis.close()
    machine.release("one")
    machine.start("celery", "worker")
    wait_for(lambda: "cannot be reached" in (center.home / "services.out").read_text())
    redis.start()
    assert center.wait_for_runs("one") == ["success"]
    assert center.task_states("one") == {"one": "success 1"}


def test_a_queue_that_the_broker_refuses_holds_up_no_other(on_celery, redis):
    on_celery.add_dag(
        "queues",
        """
        with DAG("queues", **ONCE):
            task(lambda: 1, task_id="first", queue="taken", priority_weight=9)()
            task(lambda: 1, task_id="second")()
        """,
    )
    with Redis.from_url(redis.url) as client:
        client.set("taken", "by another program")
    on_celery.add().start()
    wait_for(lambda: waiting_messages(redis), timeout=20)


@pytest.mark.slow
def test_a_full_worker_goes_on_after_the_broker_has_restarted(on_celery, redis):
    on_celery.add_dag("three", THREE)
    center, machine = on_celery.add(scheduler__task_queued_timeout=3), on_celery.add()
    center.start()
    machine.start("celery", "worker", "-c", "1")
    machine.wait_for_notes("any")
    redis.close()
    redis.start()
    machine.release("any")
    assert center.wait_for_runs("three") == ["success"]
    assert len(machine.notes("any")) == 3


@pytest.mark.slow
def test_a_dag_runs_through_rabbitmq(machines):
    machines.add_dag("three", THREE)
    with closing(RabbitMQ()) as broker:
        machines.settings |= {"core__executor": "CeleryExecutor", "celery__broker_url": broker.url}
        center, machine = machines.add(), machines.add()
        center.start()
        wait_for(lambda: set(center.task_states("three").values()) == {"queued 0"})
        machine.start("celery", "worker", "-c", "1")
        machine.wait_for_notes("any")
        assert sorted(center.task_states("three").values()) == ["queued 0"] * 2 + ["running 1"]
        machine.release("any")
        assert center.wait_for_runs("three") == ["success"]


SHARED = {"AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": "postgres://127.0.0.1/unused"}


@pytest.mark.parametrize(
    ("executor", "more", "message"),
    [
        ("MesosExecutor", {}, "Mesos is retired. Use LocalExecutor, CeleryExecutor or Kubernetes"),
        ("CeleryExecutor", {}, "which SQLite is not"),
        ("CeleryExecutor", SHARED, r"needs \[celery\] broker_url"),
        ("CeleryExecutor", SHARED | {"AIRFLOW__CELERY__BROKER_URL": "sqla+x://"}, "Redis"),
        ("KubernetesExecutor", SHARED, "pod_template_file"),
        ("CeleryExecuter", {}, "Did you mean 'CeleryExecutor'"),
        ("LocalExecutor,CeleryExecutor", {}, "names several"),
    ],
)
def test_an_executor_that_cannot_work_says_why(tmp_path, executor, more, message):
    env = {"AIRFLOW_HOME": str(tmp_path), "AIRFLOW__CORE__EXECUTOR": executor, **more}
    with pytest.raises(UserError, match=message):
        make_executor(Settings(env))


def test_a_missing_celery_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "kombu", None)
    monkeypatch.delitem(sys.modules, "airflow_lite.executors.celery.executor", raising=False)
    env = {"AIRFLOW_HOME": str(tmp_path), "AIRFLOW__CORE__EXECUTOR": "CeleryExecutor", **SHARED}
    with pytest.raises(UserError, match=r"airflow-lite\[celery\]"):
        make_executor(Settings(env))
