"""Fills a database with old runs, and measures how much of it a piece of code reads."""

from contextlib import contextmanager
from datetime import timedelta

from sqlalchemy import event, insert, literal, select, text

from airflow_lite.store import tables
from tests.support.simulation import START

DAG_IDS = ("a", "b", "c")
TASK_IDS = ("first", "second", "third", "last")


def add_runs(store, numbers, *, dag_ids=DAG_IDS, task_ids=TASK_IDS, **unusual):
    """Run number n is n hours before START. Every tenth run of the DAG `a` has failed."""
    runs = [_run(dag_id, n) | unusual for n in sorted(numbers, reverse=True) for dag_id in dag_ids]
    run = tables.dag_run.c
    with store.writing() as db:
        is_new = run.id > (db.scalar(select(run.id).order_by(run.id.desc()).limit(1)) or 0)
        db.execute(insert(tables.dag_run), runs)

        def copy(table, *columns, **values):
            names = [*(column.name for column in columns), *values]
            constants = (literal(value, table.c[name].type) for name, value in values.items())
            db.execute(insert(table).from_select(names, select(*columns, *constants).where(is_new)))

        of_run = (run.id.label("dag_run_id"), run.dag_id, run.run_id)
        for task_id in task_ids:
            placement = {"pool": "default_pool", "queue": "default", "pool_slots": 1}
            limits = {"max_tries": 0, "priority_weight": 1}
            copy(tables.task_instance, *of_run, run.state, task_id=task_id, **placement, **limits)
        stamp = run.sort_date.label("timestamp")
        copy(tables.xcom, *of_run, stamp, task_id="first", map_index=-1, key="key", value="1")
        copy(
            tables.log, run.dag_id, run.run_id, run.sort_date.label("dttm"), event="run", owner="x"
        )
        copy(tables.sla_miss, run.dag_id, run.run_id, run.execution_date, stamp, task_id="first")
        source = (run.dag_id.label("source_dag_id"), run.run_id.label("source_run_id"))
        copy(tables.dataset_event, *source, stamp, uri="s3://usual", extra={})
    if store.engine.name == "postgresql":
        with store.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
            db.execute(text("VACUUM ANALYZE"))


def _run(dag_id, number):
    date = START - timedelta(hours=number)
    return {
        "dag_id": dag_id,
        "run_id": f"run_{number}",
        "run_type": "scheduled",
        "state": "failed" if dag_id == "a" and number % 10 == 0 else "success",
        **dict.fromkeys(("execution_date", "sort_date", "run_after", "start_date"), date),
        "end_date": date + timedelta(minutes=1),
        "start_order": date.timestamp(),
        "external_trigger": False,
        "options": {},
        "conf": {},
    }


@contextmanager
def work_of(engine):
    """Yield a list that gets each query's work, with its text, in about the rows that it read."""
    queries, work = [], []

    def note(db, cursor, statement, parameters, context, is_many):
        if statement.lstrip("(").startswith(("SELECT", "WITH")):
            queries.append((statement, parameters))

    event.listen(engine, "before_cursor_execute", note)
    try:
        yield work
    finally:
        event.remove(engine, "before_cursor_execute", note)
    measure = _sqlite_work if engine.name == "sqlite" else _postgres_work
    with engine.connect() as db:
        work += [(measure(db, *query), query[0]) for query in queries]


def _sqlite_work(db, statement, parameters):
    ticks, driver = [], db.connection.driver_connection
    driver.set_progress_handler(lambda: ticks.append(1), 5)
    db.exec_driver_sql(statement, parameters).all()
    driver.set_progress_handler(None, 0)
    return len(ticks)


def _postgres_work(db, statement, parameters):
    def rows(step):
        removed = sum(count for name, count in step.items() if name.startswith("Rows Removed"))
        own = (step["Actual Rows"] + removed) * step["Actual Loops"]
        return own + sum(map(rows, step.get("Plans", ())))

    db.exec_driver_sql("SET enable_seqscan = off")  # In tables this small, it is often best.
    explained = db.exec_driver_sql(f"EXPLAIN (ANALYZE, FORMAT JSON) {statement}", parameters)
    return rows(explained.scalar()[0]["Plan"])
