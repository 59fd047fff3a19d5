"""The real store and scheduler passes with a clock that tests move, and no processes."""

from datetime import UTC, datetime, timedelta

from airflow_lite.config.settings import Settings
from airflow_lite.core.launch import Outcome
from airflow_lite.core.parse_report import ParseReport
from airflow_lite.core.requests import FindInstances, FindRuns, TriggerRun
from airflow_lite.core.schedules import Cron, Intervals, Window
from airflow_lite.core.spec import DagSpec, TaskSpec
from airflow_lite.core.states import TaskState
from airflow_lite.operations.clear import clear
from airflow_lite.operations.explain import why_not_running
from airflow_lite.operations.mark import mark
from airflow_lite.operations.selection import Selection, select_instances
from airflow_lite.operations.trigger import trigger
from airflow_lite.scheduler.board import Board
from airflow_lite.scheduler.planner import Planner
from airflow_lite.store import dag_files, instances, jobs, launches, pools, results, runs
from airflow_lite.store.database import Store

START = datetime(2024, 1, 1, tzinfo=UTC)


def day(number):
    return START + timedelta(days=number - 1)


def task(task_id, *downstream, **fields):
    return TaskSpec(task_id=task_id, operator="Test", downstream=downstream, **fields)


def dag(*tasks, dag_id="dag", **fields):
    return DagSpec(dag_id=dag_id, tasks=tasks, **fields)


def daily(last_day=None, *, catchup=True):
    window = Window(START, last_day and day(last_day), catchup)
    return {"schedule": Intervals(Cron("@daily")), "window": window}


class Simulation:
    """It plays the supervisor: `settle` claims what is queued, and `end` stores a result."""

    def __init__(self, home, url, parallelism=32):
        self.now = day(10)
        self.parallelism = parallelism
        environment = {"AIRFLOW_HOME": str(home), "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": url}
        self.store = Store(Settings(environment), clock=lambda: self.now)
        self.store.migrate()
        self.supervisor = jobs.Job.begin(self.store, jobs.SUPERVISOR)
        self.scheduler = None
        self.tickets, self.running, self.callbacks = [], {}, []
        self.restart_scheduler()

    def close(self):
        self.scheduler.end()
        self.supervisor.end()
        self.store.close()

    def restart_scheduler(self):
        if self.scheduler:
            self.scheduler.end()
        self.scheduler = jobs.Job.begin(self.store, jobs.SCHEDULER)
        assert self.scheduler.try_to_lead()
        self.planner = Planner(self.store, self.scheduler.id, Board(), self.parallelism)

    def define(self, spec):
        report = ParseReport(fileloc=f"/{spec.dag_id}.py", signature="1", dags=(spec,))
        with self.store.planning() as db:
            dag_files.record(db, report, self.now, start_paused=False)

    def set_pool(self, name, slots):
        with self.store.planning() as db:
            pools.put(db, pools.PoolRecord(name, slots))

    def trigger(self, dag_id="dag", **fields):
        return trigger(self.store, TriggerRun(dag_id, **fields), by="test")

    def select(self, *task_ids, dag_id="dag", **fields):
        with self.store.reading() as db:
            return select_instances(
                db, Selection(dag_id=dag_id, task_ids=task_ids or None, **fields)
            )

    def clear(self, *task_ids, **fields):
        clear(self.store, self.select(*task_ids, **fields), by="test")

    def mark(self, state, *task_ids, **fields):
        mark(self.store, self.select(*task_ids, **fields), TaskState(state), by="test")

    def step(self):
        step = self.planner.step()
        self.tickets += [ticket.token for ticket in step.tickets]
        self.callbacks += step.callbacks

    def plan(self):
        for _ in range(1000):
            self.step()
            if self.planner.board.next_step(self.now) > self.now:
                return
        raise AssertionError("the scheduler never comes to rest")

    def claim(self, tokens):
        with self.store.writing() as db:
            claimed = launches.claim(
                db, tokens, self.supervisor, lambda _: "log", self.store.cipher, self.now
            )
        claimed.sort(key=lambda launch: launch.instance.id)  # Not by token, which is random.
        self.running |= {launch.token: launch for launch in claimed}
        return claimed

    def settle(self, **later):
        """Move the clock, plan, claim, and return the names of all that runs."""
        self.now += timedelta(**later)
        self.plan()
        self.claim(self.tickets)
        self.tickets = []
        return sorted(name_of(launch.instance) for launch in self.running.values())

    def report(self, token, state="success", **fields):
        launch = self.running.pop(token)
        if state == "error":
            outcome = Outcome.failure(launch.instance, "on purpose", self.now)
        else:
            outcome = Outcome(TaskState(state), self.now, **fields)
        with self.store.writing() as db:
            return results.record(db, {token: outcome}, self.store.cipher).get(token)

    def end(self, name, state="success", **fields):
        """End the first launch of that name, then `settle`."""
        token = next(t for t, launch in self.running.items() if name_of(launch.instance) == name)
        self.report(token, state, **fields)
        return self.settle()

    def succeed_with_everything(self):
        while self.settle():
            for token in list(self.running):
                self.report(token)

    def runs(self, dag_id="dag"):
        with self.store.reading() as db:
            return runs.find(db, FindRuns(dag_id))[::-1]

    def run_states(self, dag_id="dag"):
        return [str(run.state) for run in self.runs(dag_id)]

    def instances(self, dag_id="dag"):
        with self.store.reading() as db:
            return instances.find(db, FindInstances(dag_id))

    def states(self, dag_id="dag"):
        """Of the earliest run."""
        return {name_of(i): i.state and str(i.state) for i in self.instances(dag_id)}

    def tries(self, task_id):
        with self.store.reading() as db:
            found = instances.tries(db, self.select(task_id)[0].id)
        return [f"{each.try_number} {each.state}" for each in found]

    def reasons(self, task_id, run=-1, dag_id="dag"):
        with self.store.reading() as db:
            found = why_not_running(self.store, db, self.runs(dag_id)[run], task_id)
        return {reason.kind: reason.text for reason in found if reason.kind != "scheduler"}


def name_of(instance):
    index = f"[{instance.map_index}]" if instance.map_index >= 0 else ""
    return instance.task_id + index
