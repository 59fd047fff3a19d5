"""Every command: its name, and the "module:attribute" in this package that defines it."""

from typing import NamedTuple


class Entry(NamedTuple):
    """A first word. Its summary is here so that `--help` need not import the commands."""

    summary: str
    target: str | dict[str, str]
    """A command, or the commands of a group by name."""


_DAGS = {
    "backfill": "backfill:backfill",
    "list": "dag_listing:list_dags",
    "pause": "dag_control:pause",
    "trigger": "dag_control:trigger",
    "unpause": "dag_control:unpause",
}
_TASKS = {
    "clear": "task_clear:clear",
    "list": "task_listing:list_tasks",
    "run": "task_run:run",
}
_DB = {
    "init": "db:migrate",
    "migrate": "db:migrate",
    "upgrade": "db:migrate",
}
_VARIABLES = {
    "delete": "variables:delete",
    "get": "variables:get",
    "list": "variables:list_variables",
    "set": "variables:set_variable",
}
_CONNECTIONS = {
    "add": "connections:add",
    "delete": "connections:delete",
}
_POOLS = {
    "delete": "pools:delete",
    "get": "pools:get",
    "list": "pools:list_pools",
    "set": "pools:set_pool",
}

COMMANDS = {
    "connections": Entry("Manage Connections.", _CONNECTIONS),
    "dags": Entry("List, trigger, pause and backfill DAGs.", _DAGS),
    "db": Entry("Set up and look after the metadata database.", _DB),
    "pools": Entry("Manage pools.", _POOLS),
    "scheduler": Entry("Run the scheduler.", "scheduler:scheduler"),
    "tasks": Entry("List, test, run and clear tasks.", _TASKS),
    "variables": Entry("Manage Variables.", _VARIABLES),
    "version": Entry("Print the version.", "version:version"),
}
