"""The operators behind `@task.virtualenv`, `@task.external_python` and their branch forms."""

from airflow_lite.operators.decorators import DecoratedCall
from airflow_lite.operators.isolated.base import IsolatedPythonOperator
from airflow_lite.operators.isolated.operators import (
    BranchExternalPythonOperator,
    BranchPythonVirtualenvOperator,
    ExternalPythonOperator,
    PythonVirtualenvOperator,
)


class _DecoratedElsewhere(DecoratedCall):
    get_python_source = IsolatedPythonOperator.get_python_source


class _PythonVirtualenvDecoratedOperator(_DecoratedElsewhere, PythonVirtualenvOperator):
    custom_operator_name = "@task.virtualenv"
    template_fields = PythonVirtualenvOperator.template_fields


class _PythonExternalDecoratedOperator(_DecoratedElsewhere, ExternalPythonOperator):
    custom_operator_name = "@task.external_python"
    template_fields = ExternalPythonOperator.template_fields


class _BranchPythonVirtualenvDecoratedOperator(_DecoratedElsewhere, BranchPythonVirtualenvOperator):
    template_fields = PythonVirtualenvOperator.template_fields
    custom_operator_name = "@task.branch_virtualenv"


class _BranchExternalPythonDecoratedOperator(_DecoratedElsewhere, BranchExternalPythonOperator):
    template_fields = ExternalPythonOperator.template_fields
    custom_operator_name = "@task.branch_external_python"
