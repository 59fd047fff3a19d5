"""Every command: its name, and the "module:attribute" in this package that defines it."""

from typing import NamedTuple


class Entry(NamedTuple):
    """A first word. Its summary is here so that `--help` need not import the commands."""

    summary: str
    target: str | dict[str, str]
    """A command, or the commands of a group by name."""


_DAGS = {
    "backfill": "backfill:backfill",
    "delete": "dag_control:delete",
    "details": "dag_listing:details",
    "list": "dag_listing:list_dags",
    "list-import-errors": "dag_listing:list_import_errors",
    "list-jobs": "jobs:list_jobs",
    "list-runs": "run_listing:list_runs",
    "next-execution": "dag_listing:next_execution",
    "pause": "dag_control:pause",
    "report": "dag_listing:report",
    "reserialize": "dag_listing:reserialize",
    "show": "dag_drawing:show_dag",
    "show-dependencies": "dag_drawing:show_dependencies",
    "state": "run_listing:dag_state",
    "test": "dag_trial:test",
    "trigger": "dag_control:trigger",
    "unpause": "dag_control:unpause",
}
_TASKS = {
    "answer": "input_requests:answer",
    "clear": "task_clear:clear",
    "failed-deps": "task_deps:failed_deps",
    "list": "task_listing:list_tasks",
    "logs": "task_logs:logs",
    "questions": "input_requests:questions",
    "render": "task_trial:render",
    "run": "task_run:run",
    "state": "run_listing:task_state",
    "states-for-dag-run": "run_listing:states_for_dag_run",
    "test": "task_trial:test",
}
PARSING = {
    *(_DAGS[name] for name in "backfill details list list-import-errors next-execution".split()),
    *(_DAGS[name] for name in "pause report show show-dependencies trigger unpause".split()),
    *(_TASKS[name] for name in "clear failed-deps list".split()),
}
"""Commands that have DAG files loaded in a child process, if no scheduler does."""
_DB = {
    "backup": "db:backup",
    "check": "db:check",
    "check-migrations": "db:check_migrations",
    "clean": "db_clean:clean",
    "drop-archived": "db_clean:drop_archived",
    "import-airflow": "db_import:import_airflow",
    "init": "db:migrate",
    "migrate": "db:migrate",
    "reset": "db:reset",
    "shell": "db:shell",
    "upgrade": "db:migrate",
}
_VARIABLES = {
    "delete": "variables:delete",
    "export": "variables:export",
    "get": "variables:get",
    "import": "variables:import_variables",
    "list": "variables:list_variables",
    "set": "variables:set_variable",
}
_CONNECTIONS = {
    "add": "connections:add",
    "delete": "connections:delete",
    "export": "connections:export",
    "get": "connections:get",
    "import": "connections:import_connections",
    "list": "connections:list_connections",
    "test": "connections:test",
}
_POOLS = {
    "delete": "pools:delete",
    "export": "pools:export",
    "get": "pools:get",
    "import": "pools:import_pools",
    "list": "pools:list_pools",
    "set": "pools:set_pool",
}
_CONFIG = {
    "get-value": "config:get_value",
    "lint": "config:lint",
    "list": "config:list_settings",
}
_PROVIDERS = {
    "get": "providers:get",
    "hooks": "providers:hooks",
    "install": "providers:install",
    "list": "providers:list_providers",
}
_USERS = {
    "add-role": "users:add_role",
    "create": "users:create",
    "delete": "users:delete",
    "export": "users:export",
    "import": "users:import_users",
    "list": "users:list_users",
    "remove-role": "users:remove_role",
    "reset-password": "users:reset_password",
}
_ROLES = {
    "add-perms": "roles:add_perms",
    "create": "roles:create",
    "del-perms": "roles:del_perms",
    "delete": "roles:delete",
    "export": "roles:export",
    "import": "roles:import_roles",
    "list": "roles:list_roles",
}

_CELERY = {"stop": "celery:stop", "worker": "celery:worker"}
_TOKENS = {"create": "tokens:create", "list": "tokens:list_tokens", "revoke": "tokens:revoke"}

COMMANDS = {
    "celery": Entry("Run and stop the workers of CeleryExecutor.", _CELERY),
    "check": Entry("Say how a folder of DAGs and an airflow.cfg would fare here.", "check:check"),
    "completion": Entry("Print a shell's completion script.", "completion:completion"),
    "config": Entry("Show and check the settings.", _CONFIG),
    "connections": Entry("Manage Connections.", _CONNECTIONS),
    "dags": Entry("List, trigger, pause and backfill DAGs.", _DAGS),
    "db": Entry("Set up and look after the metadata database.", _DB),
    "info": Entry("Describe this installation.", "info:info"),
    "jobs": Entry("Check that the scheduler lives.", {"check": "jobs:check"}),
    "plugins": Entry("List the plugins.", "extensions:list_plugins"),
    "pools": Entry("Manage pools.", _POOLS),
    "providers": Entry("Install and list provider packages.", _PROVIDERS),
    "roles": Entry("Manage the roles of users.", _ROLES),
    "rotate-fernet-key": Entry("Encrypt all secrets with a new key.", "db:rotate_fernet_key"),
    "scheduler": Entry("Run the scheduler.", "scheduler:scheduler"),
    "standalone": Entry("Set up and run everything on this machine.", "standalone:standalone"),
    "tasks": Entry("List, test, run and clear tasks.", _TASKS),
    "tokens": Entry("Manage tokens for the REST API.", _TOKENS),
    "triggerer": Entry("Run the triggers of deferred tasks.", "triggerer:triggerer"),
    "users": Entry("Manage who may sign in.", _USERS),
    "variables": Entry("Manage Variables.", _VARIABLES),
    "version": Entry("Print the version.", "version:version"),
    "webserver": Entry("Serve the web interface.", "webserver:webserver"),
}
