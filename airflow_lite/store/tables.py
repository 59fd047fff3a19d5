"""The schema. Tables that Airflow 2 also has keep its names, because users query them."""

from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    UniqueConstraint,
    text,
)

from airflow_lite.core.launch import Callback
from airflow_lite.core.records import RunOptions
from airflow_lite.core.spec import WatcherSpec
from airflow_lite.core.states import RunState, RunType, TaskState
from airflow_lite.store.columns import Choice, Json, Moment, Name, RowId

metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pkey",
        "uq": "%(table_name)s_%(column_0_N_name)s_key",
        "fk": "%(table_name)s_%(column_0_name)s_fkey",
        "ix": "%(table_name)s_%(column_0_N_name)s_idx",
    }
)
Digest = String(32)
Location = String(700)


def _required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def _part_of(name: str, parent: str, **options: Any) -> Column[Any]:
    return Column(name, ForeignKey(parent, ondelete="CASCADE"), nullable=False, **options)


def _id() -> Column[int]:
    return Column("id", RowId, primary_key=True)


# What the dags folder holds

dag_file = Table(
    "dag_file",
    metadata,
    Column("fileloc", Location, primary_key=True),
    _required("signature", String(100)),
    _required("parsed_at", Moment),
    _required("parse_seconds", Double),
)
import_error = Table(
    "import_error",
    metadata,
    _id(),
    _required("filename", Location, unique=True),
    Column("line", Integer),
    _required("stacktrace", Text),
    _required("timestamp", Moment),
)
dag = Table(
    "dag",
    metadata,
    Column("dag_id", Name, primary_key=True),
    Column("root_dag_id", Name),
    _required("is_subdag", Boolean, default=False),
    _required("is_paused", Boolean),
    _required("is_active", Boolean),
    _required("has_import_errors", Boolean, default=False),
    # Its start date moves with the clock, so fast that no run is ever due.
    _required("is_never_due", Boolean, default=False),
    _required("fileloc", Location, index=True),
    _required("last_parsed_time", Moment),
    _required("dag_hash", Digest),
    _required("spec_digest", Digest),
    _required("owners", Text),
    Column("dag_display_name", Text),
    Column("description", Text),
    Column("schedule_interval", Text),
    _required("max_active_runs", Integer),
    _required("max_active_tasks", Integer),
    Column("access_control", Json(dict[str, list[str]])),
    Column("last_interval_start", Moment),
    Column("last_interval_end", Moment),
    Column("next_dagrun", Moment),
    Column("next_dagrun_create_after", Moment),
)
dag_tag = Table(
    "dag_tag",
    metadata,
    _part_of("dag_id", "dag.dag_id", primary_key=True),
    Column("name", Name, primary_key=True),
)
dag_code = Table(
    "dag_code",
    metadata,
    Column("source_hash", Digest, primary_key=True),
    _required("source_code", Text),
)
dag_version = Table(
    "dag_version",
    metadata,
    _part_of("dag_id", "dag.dag_id", primary_key=True),
    Column("dag_hash", Digest, primary_key=True),
    _required("source_hash", Digest),
    _required("created_at", Moment),
    _required("spec", Text),
)
dag_dependency = Table(
    "dag_dependency",
    metadata,
    _id(),
    _part_of("dag_id", "dag.dag_id", index=True),
    Column("task_id", Name),
    # consumes and produces name a dataset; the kinds of a DagLink name another DAG.
    _required("kind", String(20)),
    _required("target", Location, index=True),
)
asset_watcher = Table(
    "asset_watcher",
    metadata,
    _id(),
    _part_of("dag_id", "dag.dag_id", index=True),
    _required("watcher", Json(WatcherSpec)),
)

# Runs

dag_run = Table(
    "dag_run",
    metadata,
    _id(),
    _required("dag_id", Name),
    _required("run_id", Name),
    _required("run_type", Choice(RunType)),
    _required("state", Choice(RunState)),
    Column("execution_date", Moment),
    Column("data_interval_start", Moment),
    Column("data_interval_end", Moment),
    _required("run_after", Moment),
    # The logical date or, for a run without one, run_after.
    _required("sort_date", Moment, index=True),
    # Queued runs start in this order: by date, or against it in a backward backfill.
    _required("start_order", Double),
    Column("queued_at", Moment),
    Column("start_date", Moment, index=True),
    Column("end_date", Moment, index=True),
    Column("sla_due_at", Moment, index=True),
    _required("external_trigger", Boolean),
    _required("clear_number", Integer, default=0),
    Column("dag_hash", Digest),
    # The command that drives this run on its own. Null is the leading scheduler.
    Column("job_id", RowId),
    _required("options", Json(RunOptions)),
    _required("conf", Json(dict[str, Any])),
    Column("note", Text),
    UniqueConstraint("dag_id", "run_id"),
    UniqueConstraint("dag_id", "execution_date"),
    Index(None, "dag_id", "sort_date"),
    Index(None, "state", "sort_date"),
    Index(None, "dag_id", "state", "sort_date"),
    Index(None, "state", "dag_id", "start_order"),
    Index(None, "dag_id", "run_type", "sort_date"),
    Index(None, "dag_id", "start_date"),
    Index(None, "dag_id", "end_date"),
    sqlite_autoincrement=True,
)
_LAUNCHED = text("token IS NOT NULL")
task_instance = Table(
    "task_instance",
    metadata,
    _id(),
    _part_of("dag_run_id", "dag_run.id"),
    _required("dag_id", Name),
    _required("run_id", Name),
    _required("task_id", Name),
    _required("map_index", Integer, default=-1),
    Column("state", Choice(TaskState)),
    _required("try_number", Integer, default=0),
    _required("max_tries", Integer),
    Column("operator", Name),
    _required("pool", Name),
    _required("pool_slots", Integer),
    _required("queue", Name),
    _required("priority_weight", Integer),
    Column("queued_dttm", Moment),
    Column("start_date", Moment),
    Column("end_date", Moment),
    Column("duration", Double),
    Column("hostname", Name),
    Column("pid", Integer),
    # Set from queueing until the launch is known to be over, whatever the state says meanwhile.
    # While it is set, the instance holds its slots and cannot be launched again.
    Column("token", Digest),
    # Who answers for it: the scheduler while it is queued, then a supervisor or a triggerer.
    Column("job_id", RowId),
    # Someone asked to run it now, so a pause does not hold it.
    _required("is_forced", Boolean, default=False),
    # How many launches the present try has had, if it is suspended or has been resumed.
    _required("resumptions", Integer, default=0),
    Column("first_start_date", Moment),
    Column("resume_at", Moment),
    Column("output_length", Integer),
    Column("skips", Json(tuple[str, ...])),
    Column("deferral", Text),
    Column("log_path", Text),
    Column("error", Text),
    Column("rendered_map_index", Text),
    Column("extra_links", Json(dict[str, str])),
    Column("note", Text),
    Column("rendered_fields", Json(dict[str, Any])),
    UniqueConstraint("dag_run_id", "task_id", "map_index"),
    # With every state named, this also finds a DAG's or a task's instances.
    Index(None, "state", "dag_id", "task_id"),
    # Partial on PostgreSQL too. Saying so here would make every command import that dialect.
    Index(None, "token", sqlite_where=_LAUNCHED),
    sqlite_autoincrement=True,
)
task_try = Table(
    "task_try",
    metadata,
    _id(),
    _part_of("task_instance_id", "task_instance.id", index=True),
    _required("try_number", Integer),
    _required("state", Choice(TaskState)),
    Column("queued_dttm", Moment),
    Column("start_date", Moment),
    Column("end_date", Moment),
    Column("hostname", Name),
    Column("log_path", Text),
    Column("error", Text),
)
xcom = Table(
    "xcom",
    metadata,
    _part_of("dag_run_id", "dag_run.id", primary_key=True),
    Column("task_id", Name, primary_key=True),
    Column("map_index", Integer, primary_key=True),
    Column("key", String(512), primary_key=True),
    _required("dag_id", Name),
    _required("run_id", Name),
    _required("timestamp", Moment),
    _required("value", Text),
)
kept_state = Table(
    "kept_state",
    metadata,
    # A digest of the task instance's key or of the asset's URI.
    Column("owner", Digest, primary_key=True),
    Column("key", Name, primary_key=True),
    Column("dag_run_id", ForeignKey("dag_run.id", ondelete="CASCADE"), index=True),
    _required("value", Text),
    Column("expires_at", Moment),
)
run_deadline = Table(
    "run_deadline",
    metadata,
    _part_of("dag_run_id", "dag_run.id", primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    # Null once it has been met or reported.
    Column("due_at", Moment, index=True),
    # Set if it is counted from when the run is queued.
    Column("seconds_allowed", Double),
)
sla_miss = Table(
    "sla_miss",
    metadata,
    Column("dag_id", Name, primary_key=True),
    Column("task_id", Name, primary_key=True),
    Column("execution_date", Moment, primary_key=True),
    _required("run_id", Name),
    _required("timestamp", Moment, index=True),
    Column("description", Text),
    Index(None, "dag_id", "timestamp"),
)
dataset_event = Table(
    "dataset_event",
    metadata,
    _id(),
    _required("uri", Location, index=True),
    _required("extra", Json(dict[str, Any])),
    _required("timestamp", Moment, index=True),
    Column("source_dag_id", Name, index=True),
    Column("source_run_id", Name, index=True),
    Column("source_task_id", Name),
    _required("source_map_index", Integer, default=-1),
    Column("partition_key", Text),
)
dataset_event_alias = Table(
    "dataset_event_alias",
    metadata,
    _id(),
    _part_of("event_id", "dataset_event.id", index=True),
    _required("alias", Location, index=True),
)
dataset_delivery = Table(
    "dataset_delivery",
    metadata,
    _id(),
    _part_of("event_id", "dataset_event.id", index=True),
    _part_of("dag_id", "dag.dag_id"),
    # The dataset or alias under which the DAG waits for it.
    _required("uri", Location),
    # The run that it started. Null while the DAG's condition waits for more.
    Column("dag_run_id", ForeignKey("dag_run.id", ondelete="CASCADE"), index=True),
    Index(None, "dag_id", "dag_run_id"),
)

# What users configure

variable = Table(
    "variable",
    metadata,
    _id(),
    _required("key", Name, unique=True),
    Column("val", Text),
    Column("description", Text),
    _required("is_encrypted", Boolean, server_default=text("false")),
)
connection = Table(
    "connection",
    metadata,
    _id(),
    _required("conn_id", Name, unique=True),
    Column("conn_type", Name),
    Column("description", Text),
    Column("host", Text),
    Column("schema", Text),
    Column("login", Text),
    Column("password", Text),
    Column("port", Integer),
    Column("extra", Text),
    _required("is_encrypted", Boolean, server_default=text("false")),
    _required("is_extra_encrypted", Boolean, server_default=text("false")),
)
slot_pool = Table(
    "slot_pool",
    metadata,
    _id(),
    _required("pool", Name, unique=True),
    _required("slots", Integer),
    Column("description", Text),
    _required("include_deferred", Boolean, server_default=text("false")),
)
log = Table(
    "log",
    metadata,
    _id(),
    _required("dttm", Moment, index=True),
    _required("event", String(60), index=True),
    Column("owner", Name, index=True),
    Column("dag_id", Name, index=True),
    Column("task_id", Name, index=True),
    Column("run_id", Name, index=True),
    Column("map_index", Integer),
    Column("execution_date", Moment),
    Column("extra", Text),
)

# Who may sign in

account = Table(
    "account",
    metadata,
    _id(),
    _required("username", Name, unique=True),
    _required("first_name", Name),
    _required("last_name", Name),
    _required("email", Name),
    _required("roles", Json(tuple[str, ...])),
    _required("is_active", Boolean),
    _required("password_hash", Text),
    Column("last_login", Moment),
    sqlite_autoincrement=True,
)
custom_role = Table(
    "custom_role",
    metadata,
    Column("name", Name, primary_key=True),
    # Pairs of an action and a resource.
    _required("permissions", Json(list[tuple[str, str]])),
)
login_session = Table(
    "login_session",
    metadata,
    Column("token_hash", String(64), primary_key=True),
    _part_of("account_id", "account.id", index=True),
    _required("expires_at", Moment),
)
api_token = Table(
    "api_token",
    metadata,
    Column("token_hash", String(64), primary_key=True),
    _part_of("account_id", "account.id"),
    _required("name", Name),
    _required("created_at", Moment),
    Column("expires_at", Moment),
    UniqueConstraint("account_id", "name"),
)
login_failure = Table(
    "login_failure",
    metadata,
    _id(),
    _required("address", Name, index=True),
    _required("username", Name),
    _required("failed_at", Moment),
)

# How processes work together

job = Table(
    "job",
    metadata,
    _id(),
    _required("job_type", String(30)),
    _required("state", Choice(RunState), index=True),
    _required("hostname", Name),
    _required("pid", Integer),
    _required("lock_name", Digest),
    _required("start_date", Moment),
    Column("end_date", Moment),
    # By the database's clock.
    _required("latest_heartbeat", Moment),
    # While it is set, only this machine can tell whether the job's tasks are dead.
    Column("machine", Name, index=True),
    Column("dags_folder", Text),
    Column("log_server", Name),
    Column("queues", Json(tuple[str, ...])),
    Column("concurrency", Integer),
    sqlite_autoincrement=True,
)
leader = Table(
    "leader",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("job_id", RowId),
)
pending_change = Table(
    "pending_change",
    metadata,
    _id(),
    _required("dag_id", Name),
    Column("dag_run_id", RowId),
    Column("task_instance_id", RowId),
)
pending_callback = Table(
    "pending_callback",
    metadata,
    Column("token", Digest, primary_key=True),
    Column("job_id", RowId),
    _required("callback", Json(Callback)),
)
