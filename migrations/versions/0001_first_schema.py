"""Make the first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ROW_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "account",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("username", sa.String(length=250), nullable=False),
        sa.Column("first_name", sa.String(length=250), nullable=False),
        sa.Column("last_name", sa.String(length=250), nullable=False),
        sa.Column("email", sa.String(length=250), nullable=False),
        sa.Column("roles", sa.Text(), nullable=False),
        sa.Column("is_active", sa.Boolean(), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=False),
        sa.Column("last_login", sa.DateTime(timezone=True)),
        sa.PrimaryKeyConstraint("id", name=op.f("account_pkey")),
        sa.UniqueConstraint("username", name=op.f("account_username_key")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "connection",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("conn_id", sa.String(length=250), nullable=False),
        sa.Column("conn_type", sa.String(length=250)),
        sa.Column("description", sa.Text()),
        sa.Column("host", sa.Text()),
        sa.Column("schema", sa.Text()),
        sa.Column("login", sa.Text()),
        sa.Column("password", sa.Text()),
        sa.Column("port", sa.Integer()),
        sa.Column("extra", sa.Text()),
        sa.Column("is_encrypted", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column(
            "is_extra_encrypted", sa.Boolean(), server_default=sa.text("false"), nullable=False
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("connection_pkey")),
        sa.UniqueConstraint("conn_id", name=op.f("connection_conn_id_key")),
    )
    op.create_table(
        "custom_role",
        sa.Column("name", sa.String(length=250), nullable=False),
        sa.Column("permissions", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("custom_role_pkey")),
    )
    op.create_table(
        "dag",
        sa.Column("dag_id", sa.String(length=250), nullable=False),
        sa.Column("root_dag_id", sa.String(length=250)),
        sa.Column("is_subdag", sa.Boolean(), nullable=False),
        sa.Column("is_paused", sa.Boolean(), nullable=False),
        sa.Column("is_active", sa.Boolean(), nullable=False),
        sa.Column("has_import_errors", sa.Boolean(), nullable=False),
        sa.Column("is_never_due", sa.Boolean(), nullable=False),
        sa.Column("fileloc", sa.String(length=700), nullable=False),
        sa.Column("last_parsed_time", sa.DateTime(timezone=True), nullable=False),
        sa.Column("dag_hash", sa.String(length=32), nullable=False),
        sa.Column("spec_digest", sa.String(length=32), nullable=False),
        sa.Column("owners", sa.Text(), nullable=False),
        sa.Column("dag_display_name", sa.Text()),
        sa.Column("description", sa.Text()),
        sa.Column("schedule_interval", sa.Text()),
        sa.Column("max_active_runs", sa.Integer(), nullable=False),
        sa.Column("max_active_tasks", sa.Integer(), nullable=False),
        sa.Column("access_control", sa.Text()),
        sa.Column("last_interval_start", sa.DateTime(timezone=True)),
        sa.Column("last_interval_end", sa.DateTime(timezone=True)),
        sa.Column("next_dagrun", sa.DateTime(timezone=True)),
        sa.Column("next_dagrun_create_after", sa.DateTime(timezone=True)),
        sa.PrimaryKeyConstraint("dag_id", name=op.f("dag_pkey")),
    )
    op.create_index(op.f("dag_fileloc_idx"), "dag", ["fileloc"], unique=False)
    op.create_table(
        "dag_code",
        sa.Column("source_hash", sa.String(length=32), nullable=False),
        sa.Column("source_code", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("source_hash", name=op.f("dag_code_pkey")),
    )
    op.create_table(
        "dag_file",
        sa.Column("fileloc", sa.String(length=700), nullable=False),
        sa.Column("signature", sa.String(length=100), nullable=False),
        sa.Column("parsed_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("parse_seconds", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("fileloc", name=op.f("dag_file_pkey")),
    )
    op.create_table(
        "dag_run",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("dag_id", sa.String(length=250), nullable=False),
        sa.Column("run_id", sa.String(length=250), nullable=False),
        sa.Column("run_type", sa.String(length=50), nullable=False),
        sa.Column("state", sa.String(length=50), nullable=False),
        sa.Column("execution_date", sa.DateTime(timezone=True)),
        sa.Column("data_interval_start", sa.DateTime(timezone=True)),
        sa.Column("data_interval_end", sa.DateTime(timezone=True)),
        sa.Column("run_after", sa.DateTime(timezone=True), nullable=False),
        sa.Column("sort_date", sa.DateTime(timezone=True), nullable=False),
        sa.Column("start_order", sa.Double(), nullable=False),
        sa.Column("queued_at", sa.DateTime(timezone=True)),
        sa.Column("start_date", sa.DateTime(timezone=True)),
        sa.Column("end_date", sa.DateTime(timezone=True)),
        sa.Column("sla_due_at", sa.DateTime(timezone=True)),
        sa.Column("external_trigger", sa.Boolean(), nullable=False),
        sa.Column("clear_number", sa.Integer(), nullable=False),
        sa.Column("dag_hash", sa.String(length=32)),
        sa.Column("job_id", ROW_ID),
        sa.Column("options", sa.Text(), nullable=False),
        sa.Column("conf", sa.Text(), nullable=False),
        sa.Column("note", sa.Text()),
        sa.PrimaryKeyConstraint("id", name=op.f("dag_run_pkey")),
        sa.UniqueConstraint(
            "dag_id", "execution_date", name=op.f("dag_run_dag_id_execution_date_key")
        ),
        sa.UniqueConstraint("dag_id", "run_id", name=op.f("dag_run_dag_id_run_id_key")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("dag_run_dag_id_sort_date_idx"), "dag_run", ["dag_id", "sort_date"], unique=False
    )
    op.create_index(
        op.f("dag_run_dag_id_state_sort_date_idx"),
        "dag_run",
        ["dag_id", "state", "sort_date"],
        unique=False,
    )
    op.create_index(op.f("dag_run_sla_due_at_idx"), "dag_run", ["sla_due_at"], unique=False)
    op.create_index(op.f("dag_run_sort_date_idx"), "dag_run", ["sort_date"], unique=False)
    op.create_index(op.f("dag_run_start_date_idx"), "dag_run", ["start_date"], unique=False)
    op.create_index(op.f("dag_run_end_date_idx"), "dag_run", ["end_date"], unique=False)
    op.create_index(
        op.f("dag_run_dag_id_run_type_sort_date_idx"),
        "dag_run",
        ["dag_id", "run_type", "sort_date"],
        unique=False,
    )
    op.create_index(
        op.f("dag_run_dag_id_start_date_idx"), "dag_run", ["dag_id", "start_date"], unique=False
    )
    op.create_index(
        op.f("dag_run_dag_id_end_date_idx"), "dag_run", ["dag_id", "end_date"], unique=False
    )
    op.create_index(
        op.f("dag_run_state_dag_id_start_order_idx"),
        "dag_run",
        ["state", "dag_id", "start_order"],
        unique=False,
    )
    op.create_index(
        op.f("dag_run_state_sort_date_idx"), "dag_run", ["state", "sort_date"], unique=False
    )
    op.create_table(
        "dataset_event",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("uri", sa.String(length=700), nullable=False),
        sa.Column("extra", sa.Text(), nullable=False),
        sa.Column("timestamp", sa.DateTime(timezone=True), nullable=False),
        sa.Column("source_dag_id", sa.String(length=250)),
        sa.Column("source_run_id", sa.String(length=250)),
        sa.Column("source_task_id", sa.String(length=250)),
        sa.Column("source_map_index", sa.Integer(), nullable=False),
        sa.Column("partition_key", sa.Text()),
        sa.PrimaryKeyConstraint("id", name=op.f("dataset_event_pkey")),
    )
    op.create_index(
        op.f("dataset_event_source_dag_id_idx"), "dataset_event", ["source_dag_id"], unique=False
    )
    op.create_index(
        op.f("dataset_event_source_run_id_idx"), "dataset_event", ["source_run_id"], unique=False
    )
    op.create_index(
        op.f("dataset_event_timestamp_idx"), "dataset_event", ["timestamp"], unique=False
    )
    op.create_index(op.f("dataset_event_uri_idx"), "dataset_event", ["uri"], unique=False)
    op.create_table(
        "import_error",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("filename", sa.String(length=700), nullable=False),
        sa.Column("line", sa.Integer()),
        sa.Column("stacktrace", sa.Text(), nullable=False),
        sa.Column("timestamp", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("import_error_pkey")),
        sa.UniqueConstraint("filename", name=op.f("import_error_filename_key")),
    )
    op.create_table(
        "job",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("job_type", sa.String(length=30), nullable=False),
        sa.Column("state", sa.String(length=50), nullable=False),
        sa.Column("hostname", sa.String(length=250), nullable=False),
        sa.Column("pid", sa.Integer(), nullable=False),
        sa.Column("lock_name", sa.String(length=32), nullable=False),
        sa.Column("start_date", sa.DateTime(timezone=True), nullable=False),
        sa.Column("end_date", sa.DateTime(timezone=True)),
        sa.Column("latest_heartbeat", sa.DateTime(timezone=True), nullable=False),
        sa.Column("machine", sa.String(length=250)),
        sa.Column("dags_folder", sa.Text()),
        sa.Column("log_server", sa.String(length=250)),
        sa.Column("queues", sa.Text()),
        sa.Column("concurrency", sa.Integer()),
        sa.PrimaryKeyConstraint("id", name=op.f("job_pkey")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("job_machine_idx"), "job", ["machine"], unique=False)
    op.create_index(op.f("job_state_idx"), "job", ["state"], unique=False)
    op.create_table(
        "leader",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("job_id", ROW_ID),
        sa.PrimaryKeyConstraint("id", name=op.f("leader_pkey")),
    )
    op.create_table(
        "log",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("dttm", sa.DateTime(timezone=True), nullable=False),
        sa.Column("event", sa.String(length=60), nullable=False),
        sa.Column("owner", sa.String(length=250)),
        sa.Column("dag_id", sa.String(length=250)),
        sa.Column("task_id", sa.String(length=250)),
        sa.Column("run_id", sa.String(length=250)),
        sa.Column("map_index", sa.Integer()),
        sa.Column("execution_date", sa.DateTime(timezone=True)),
        sa.Column("extra", sa.Text()),
        sa.PrimaryKeyConstraint("id", name=op.f("log_pkey")),
    )
    op.create_index(op.f("log_dag_id_idx"), "log", ["dag_id"], unique=False)
    op.create_index(op.f("log_dttm_idx"), "log", ["dttm"], unique=False)
    op.create_index(op.f("log_event_idx"), "log", ["event"], unique=False)
    op.create_index(op.f("log_owner_idx"), "log", ["owner"], unique=False)
    op.create_index(op.f("log_run_id_idx"), "log", ["run_id"], unique=False)
    op.create_index(op.f("log_task_id_idx"), "log", ["task_id"], unique=False)
    op.create_table(
        "login_failure",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("address", sa.String(length=250), nullable=False),
        sa.Column("username", sa.String(length=250), nullable=False),
        sa.Column("failed_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("login_failure_pkey")),
    )
    op.create_index(op.f("login_failure_address_idx"), "login_failure", ["address"], unique=False)
    op.create_table(
        "pending_callback",
        sa.Column("token", sa.String(length=32), nullable=False),
        sa.Column("job_id", ROW_ID),
        sa.Column("callback", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("token", name=op.f("pending_callback_pkey")),
    )
    op.create_table(
        "pending_change",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("dag_id", sa.String(length=250), nullable=False),
        sa.Column("dag_run_id", ROW_ID),
        sa.Column("task_instance_id", ROW_ID),
        sa.PrimaryKeyConstraint("id", name=op.f("pending_change_pkey")),
    )
    op.create_table(
        "sla_miss",
        sa.Column("dag_id", sa.String(length=250), nullable=False),
        sa.Column("task_id", sa.String(length=250), nullable=False),
        sa.Column("execution_date", sa.DateTime(timezone=True), nullable=False),
        sa.Column("run_id", sa.String(length=250), nullable=False),
        sa.Column("timestamp", sa.DateTime(timezone=True), nullable=False),
        sa.Column("description", sa.Text()),
        sa.PrimaryKeyConstraint("dag_id", "task_id", "execution_date", name=op.f("sla_miss_pkey")),
    )
    op.create_index(op.f("sla_miss_timestamp_idx"), "sla_miss", ["timestamp"], unique=False)
    op.create_index(
        op.f("sla_miss_dag_id_timestamp_idx"), "sla_miss", ["dag_id", "timestamp"], unique=False
    )
    op.create_table(
        "slot_pool",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("pool", sa.String(length=250), nullable=False),
        sa.Column("slots", sa.Integer(), nullable=False),
        sa.Column("description", sa.Text()),
        sa.Column(
            "include_deferred", sa.Boolean(), server_default=sa.text("false"), nullable=False
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("slot_pool_pkey")),
        sa.UniqueConstraint("pool", name=op.f("slot_pool_pool_key")),
    )
    op.create_table(
        "variable",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("key", sa.String(length=250), nullable=False),
        sa.Column("val", sa.Text()),
        sa.Column("description", sa.Text()),
        sa.Column("is_encrypted", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("variable_pkey")),
        sa.UniqueConstraint("key", name=op.f("variable_key_key")),
    )
    op.create_table(
        "api_token",
        sa.Column("token_hash", sa.String(length=64), nullable=False),
        sa.Column("account_id", ROW_ID, nullable=False),
        sa.Column("name", sa.String(length=250), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True)),
        sa.ForeignKeyConstraint(
            ["account_id"],
            ["account.id"],
            name=op.f("api_token_account_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("token_hash", name=op.f("api_token_pkey")),
        sa.UniqueConstraint("account_id", "name", name=op.f("api_token_account_id_name_key")),
    )
    op.create_table(
        "asset_watcher",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("dag_id", sa.String(length=250), nullable=False),
        sa.Column("watcher", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["dag_id"], ["dag.dag_id"], name=op.f("asset_watcher_dag_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("asset_watcher_pkey")),
    )
    op.create_index(op.f("asset_watcher_dag_id_idx"), "asset_watcher", ["dag_id"], unique=False)
    op.create_table(
        "dag_dependency",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("dag_id", sa.String(length=250), nullable=False),
        sa.Column("task_id", sa.String(length=250)),
        sa.Column("kind", sa.String(length=20), nullable=False),
        sa.Column("target", sa.String(length=700), nullable=False),
        sa.ForeignKeyConstraint(
            ["dag_id"], ["dag.dag_id"], name=op.f("dag_dependency_dag_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("dag_dependency_pkey")),
    )
    op.create_index(op.f("dag_dependency_dag_id_idx"), "dag_dependency", ["dag_id"], unique=False)
    op.create_index(op.f("dag_dependency_target_idx"), "dag_dependency", ["target"], unique=False)
    op.create_table(
        "dag_tag",
        sa.Column("dag_id", sa.String(length=250), nullable=False),
        sa.Column("name", sa.String(length=250), nullable=False),
        sa.ForeignKeyConstraint(
            ["dag_id"], ["dag.dag_id"], name=op.f("dag_tag_dag_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("dag_id", "name", name=op.f("dag_tag_pkey")),
    )
    op.create_table(
        "dag_version",
        sa.Column("dag_id", sa.String(length=250), nullable=False),
        sa.Column("dag_hash", sa.String(length=32), nullable=False),
        sa.Column("source_hash", sa.String(length=32), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("spec", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["dag_id"], ["dag.dag_id"], name=op.f("dag_version_dag_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("dag_id", "dag_hash", name=op.f("dag_version_pkey")),
    )
    op.create_table(
        "dataset_delivery",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("event_id", ROW_ID, nullable=False),
        sa.Column("dag_id", sa.String(length=250), nullable=False),
        sa.Column("uri", sa.String(length=700), nullable=False),
        sa.Column("dag_run_id", ROW_ID),
        sa.ForeignKeyConstraint(
            ["dag_id"],
            ["dag.dag_id"],
            name=op.f("dataset_delivery_dag_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["dag_run_id"],
            ["dag_run.id"],
            name=op.f("dataset_delivery_dag_run_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["event_id"],
            ["dataset_event.id"],
            name=op.f("dataset_delivery_event_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("dataset_delivery_pkey")),
    )
    op.create_index(
        op.f("dataset_delivery_dag_id_dag_run_id_idx"),
        "dataset_delivery",
        ["dag_id", "dag_run_id"],
        unique=False,
    )
    op.create_index(
        op.f("dataset_delivery_dag_run_id_idx"), "dataset_delivery", ["dag_run_id"], unique=False
    )
    op.create_index(
        op.f("dataset_delivery_event_id_idx"), "dataset_delivery", ["event_id"], unique=False
    )
    op.create_table(
        "dataset_event_alias",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("event_id", ROW_ID, nullable=False),
        sa.Column("alias", sa.String(length=700), nullable=False),
        sa.ForeignKeyConstraint(
            ["event_id"],
            ["dataset_event.id"],
            name=op.f("dataset_event_alias_event_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("dataset_event_alias_pkey")),
    )
    op.create_index(
        op.f("dataset_event_alias_alias_idx"), "dataset_event_alias", ["alias"], unique=False
    )
    op.create_index(
        op.f("dataset_event_alias_event_id_idx"), "dataset_event_alias", ["event_id"], unique=False
    )
    op.create_table(
        "kept_state",
        sa.Column("owner", sa.String(length=32), nullable=False),
        sa.Column("key", sa.String(length=250), nullable=False),
        sa.Column("dag_run_id", ROW_ID),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True)),
        sa.ForeignKeyConstraint(
            ["dag_run_id"],
            ["dag_run.id"],
            name=op.f("kept_state_dag_run_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("owner", "key", name=op.f("kept_state_pkey")),
    )
    op.create_index(op.f("kept_state_dag_run_id_idx"), "kept_state", ["dag_run_id"], unique=False)
    op.create_table(
        "login_session",
        sa.Column("token_hash", sa.String(length=64), nullable=False),
        sa.Column("account_id", ROW_ID, nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"],
            ["account.id"],
            name=op.f("login_session_account_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("token_hash", name=op.f("login_session_pkey")),
    )
    op.create_index(
        op.f("login_session_account_id_idx"), "login_session", ["account_id"], unique=False
    )
    op.create_table(
        "run_deadline",
        sa.Column("dag_run_id", ROW_ID, nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True)),
        sa.Column("seconds_allowed", sa.Double()),
        sa.ForeignKeyConstraint(
            ["dag_run_id"],
            ["dag_run.id"],
            name=op.f("run_deadline_dag_run_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("dag_run_id", "number", name=op.f("run_deadline_pkey")),
    )
    op.create_index(op.f("run_deadline_due_at_idx"), "run_deadline", ["due_at"], unique=False)
    op.create_table(
        "task_instance",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("dag_run_id", ROW_ID, nullable=False),
        sa.Column("dag_id", sa.String(length=250), nullable=False),
        sa.Column("run_id", sa.String(length=250), nullable=False),
        sa.Column("task_id", sa.String(length=250), nullable=False),
        sa.Column("map_index", sa.Integer(), nullable=False),
        sa.Column("state", sa.String(length=50)),
        sa.Column("try_number", sa.Integer(), nullable=False),
        sa.Column("max_tries", sa.Integer(), nullable=False),
        sa.Column("operator", sa.String(length=250)),
        sa.Column("pool", sa.String(length=250), nullable=False),
        sa.Column("pool_slots", sa.Integer(), nullable=False),
        sa.Column("queue", sa.String(length=250), nullable=False),
        sa.Column("priority_weight", sa.Integer(), nullable=False),
        sa.Column("queued_dttm", sa.DateTime(timezone=True)),
        sa.Column("start_date", sa.DateTime(timezone=True)),
        sa.Column("end_date", sa.DateTime(timezone=True)),
        sa.Column("duration", sa.Double()),
        sa.Column("hostname", sa.String(length=250)),
        sa.Column("pid", sa.Integer()),
        sa.Column("token", sa.String(length=32)),
        sa.Column("job_id", ROW_ID),
        sa.Column("is_forced", sa.Boolean(), nullable=False),
        sa.Column("resumptions", sa.Integer(), nullable=False),
        sa.Column("first_start_date", sa.DateTime(timezone=True)),
        sa.Column("resume_at", sa.DateTime(timezone=True)),
        sa.Column("output_length", sa.Integer()),
        sa.Column("skips", sa.Text()),
        sa.Column("deferral", sa.Text()),
        sa.Column("log_path", sa.Text()),
        sa.Column("error", sa.Text()),
        sa.Column("rendered_map_index", sa.Text()),
        sa.Column("extra_links", sa.Text()),
        sa.Column("note", sa.Text()),
        sa.Column("rendered_fields", sa.Text()),
        sa.ForeignKeyConstraint(
            ["dag_run_id"],
            ["dag_run.id"],
            name=op.f("task_instance_dag_run_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("task_instance_pkey")),
        sa.UniqueConstraint(
            "dag_run_id",
            "task_id",
            "map_index",
            name=op.f("task_instance_dag_run_id_task_id_map_index_key"),
        ),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("task_instance_state_dag_id_task_id_idx"),
        "task_instance",
        ["state", "dag_id", "task_id"],
        unique=False,
    )
    op.create_index(
        op.f("task_instance_token_idx"),
        "task_instance",
        ["token"],
        unique=False,
        sqlite_where=sa.text("token IS NOT NULL"),
        postgresql_where=sa.text("token IS NOT NULL"),
    )
    op.create_table(
        "xcom",
        sa.Column("dag_run_id", ROW_ID, nullable=False),
        sa.Column("task_id", sa.String(length=250), nullable=False),
        sa.Column("map_index", sa.Integer(), nullable=False),
        sa.Column("key", sa.String(length=512), nullable=False),
        sa.Column("dag_id", sa.String(length=250), nullable=False),
        sa.Column("run_id", sa.String(length=250), nullable=False),
        sa.Column("timestamp", sa.DateTime(timezone=True), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["dag_run_id"], ["dag_run.id"], name=op.f("xcom_dag_run_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint(
            "dag_run_id", "task_id", "map_index", "key", name=op.f("xcom_pkey")
        ),
    )
    op.create_table(
        "task_try",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("task_instance_id", ROW_ID, nullable=False),
        sa.Column("try_number", sa.Integer(), nullable=False),
        sa.Column("state", sa.String(length=50), nullable=False),
        sa.Column("queued_dttm", sa.DateTime(timezone=True)),
        sa.Column("start_date", sa.DateTime(timezone=True)),
        sa.Column("end_date", sa.DateTime(timezone=True)),
        sa.Column("hostname", sa.String(length=250)),
        sa.Column("log_path", sa.Text()),
        sa.Column("error", sa.Text()),
        sa.ForeignKeyConstraint(
            ["task_instance_id"],
            ["task_instance.id"],
            name=op.f("task_try_task_instance_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("task_try_pkey")),
    )
    op.create_index(
        op.f("task_try_task_instance_id_idx"), "task_try", ["task_instance_id"], unique=False
    )
