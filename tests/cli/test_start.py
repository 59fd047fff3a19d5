"""Commands start quickly because of what they leave unloaded."""

import subprocess
import sys

import pytest

RUN_AND_LIST_MODULES = """
import sys
from airflow_lite.cli.app import run
assert run(sys.argv[1:]) == 0
print(*sys.modules)
"""


@pytest.mark.parametrize(
    ("command", "unneeded"),
    [
        ("--help", "sqlalchemy msgspec airflow_lite.config"),
        ("dags list", "asyncio importlib.metadata alembic flask jinja2 pendulum rich"),
        ("tasks test shop extract 2024-01-01", "asyncio flask psutil airflow_lite.parsing"),
        ("dags list-runs shop", "pendulum airflow_lite.parsing"),
    ],
)
def test_a_command_loads_only_what_it_needs(shop, command, unneeded):
    shop.out("dags list")
    program = [sys.executable, "-c", RUN_AND_LIST_MODULES, *command.split()]
    printed = subprocess.check_output(program, env=shop.deployment.env, text=True)
    assert not set(printed.splitlines()[-1].split()).intersection(unneeded.split())


def test_modules_that_were_put_off_still_work_for_sqlalchemy_and_for_users():
    program = """
from airflow_lite.cli.quick_import import import_quickly
import_quickly("sqlalchemy")
from sqlalchemy.util import compat, concurrency
assert concurrency.is_exit_exception(ValueError()) is False
assert list(compat.importlib_metadata_get("console_scripts"))
import asyncio, importlib.metadata
assert type(asyncio) is type(importlib.metadata) is type(compat)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
