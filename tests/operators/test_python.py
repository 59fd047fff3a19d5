import sys
from functools import partial

import pytest

from airflow_lite.operators.isolated.operators import (
    ExternalPythonOperator,
    PythonVirtualenvOperator,
)
from airflow_lite.operators.python import PythonOperator
from airflow_lite.sdk.decorators import task
from airflow_lite.sdk.exceptions import AirflowException

pytestmark = pytest.mark.usefixtures("dag")


async def later(ds):
    return ds


@pytest.mark.parametrize(
    ("function", "options", "expected"),
    [
        (lambda a, b: a + b, {"op_args": ["{{ ds }}"], "op_kwargs": {"b": "!"}}, "2024-01-01!"),
        (lambda ds: ds, {"op_kwargs": {"ds": "mine", "unused": 1}}, "mine"),
        (lambda templates_dict: templates_dict, {"templates_dict": {"a": "{{ 1 }}"}}, {"a": "1"}),
        (lambda **context: "END_DATE" in context, {}, False),
        (lambda **context: context["END_DATE"], {"provide_context": True}, "2024-01-01"),
        (lambda latest_date: latest_date, {}, "2024-01-01"),
        (partial(lambda a, ds: a + ds, ">"), {}, ">2024-01-01"),
        (later, {}, "2024-01-01"),
    ],
)
def test_the_function_gets_what_it_names(result, function, options, expected):
    assert result(PythonOperator(task_id="call", python_callable=function, **options)) == expected


def test_a_result_given_in_place_of_the_function_is_refused():
    with pytest.raises(AirflowException, match="without calling it"):
        PythonOperator(task_id="call", python_callable=None)


def test_an_external_interpreter_gets_arguments_and_the_context(result):
    @task.external_python(python=sys.executable, string_args=["s"], env_vars={"COLOUR": "red"})
    def report(number: "NotImportedThere", logical_date, dag_run, **context):  # noqa: F821
        import os

        text = """a
b"""
        day = logical_date.add(days=1).to_date_string()
        arguments = virtualenv_string_args  # noqa: F821
        return [number, day, dag_run.conf, context["ds"], os.environ["COLOUR"], text, arguments]

    expected = [3, "2024-01-02", {"k": 1}, "2024-01-01", "red", "a\nb", ["s"]]
    assert result(report(3), conf={"k": 1}) == expected


def divide():
    return 1 / 0


def leave():
    raise SystemExit(5)


def test_an_error_in_another_interpreter_is_the_tasks_error(launch):
    operator = ExternalPythonOperator(task_id="t", python=sys.executable, python_callable=divide)
    assert "ZeroDivisionError" in launch(operator).error


def test_an_exit_code_of_another_interpreter_can_skip(launch):
    operator = ExternalPythonOperator(
        task_id="t", python=sys.executable, python_callable=leave, skip_on_exit_code=5
    )
    assert launch(operator).state == "skipped"


def surroundings(logical_date):
    import importlib.util
    import sys

    return [sys.prefix, bool(importlib.util.find_spec("pendulum")), logical_date.year]


@pytest.mark.parametrize("is_shared", [True, False])
def test_a_cached_environment_is_reused_and_sees_our_packages_if_asked(result, tmp_path, is_shared):
    operator = PythonVirtualenvOperator(
        task_id="t",
        python_callable=surroundings,
        system_site_packages=is_shared,
        venv_cache_path=tmp_path,
    )
    prefix, *seen = result(operator)
    assert seen == [is_shared, 2024]
    (note := tmp_path / prefix / "note").touch()
    assert result(operator)[0] == prefix
    assert note.exists()


def test_requirements_are_installed(result, tmp_path):
    import zipfile

    with zipfile.ZipFile(wheel := tmp_path / "tiny-1-py3-none-any.whl", "w") as archive:
        archive.writestr("tiny.py", "ANSWER = 42")
        archive.writestr(
            "tiny-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1"
        )
        archive.writestr("tiny-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        archive.writestr("tiny-1.dist-info/RECORD", "")

    @task.virtualenv(requirements=[str(wheel)], index_urls=[])
    def ask():
        import tiny

        return tiny.ANSWER

    assert result(ask()) == 42
