"""The operators behind `@task.virtualenv`, `@task.external_python` and their branch forms."""

from airflow_lite.operators.decorators import DecoratedCall
from airflow_lite.operators.isolated.operators import (
    BranchExternalPythonOperator,
    BranchPythonVirtualenvOperator,
    ExternalPythonOperator,
    PythonVirtualenvOperator,
)


class _PythonVirtualenvDecoratedOperator(DecoratedCall, PythonVirtualenvOperator):
    custom_operator_name = "@task.virtualenv"
    template_fields = PythonVirtualenvOperator.template_fields


class _PythonExternalDecoratedOperator(DecoratedCall, ExternalPythonOperator):
    custom_operator_name = "@task.external_python"
    template_fields = ExternalPythonOperator.template_fields


class _BranchPythonVirtualenvDecoratedOperator(DecoratedCall, BranchPythonVirtualenvOperator):
    template_fields = PythonVirtualenvOperator.template_fields
    custom_operator_name = "@task.branch_virtualenv"


class _BranchExternalPythonDecoratedOperator(DecoratedCall, BranchExternalPythonOperator):
    template_fields = ExternalPythonOperator.template_fields
    custom_operator_name = "@task.branch_external_python"
