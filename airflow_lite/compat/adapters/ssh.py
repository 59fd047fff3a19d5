"""The SSH operator of `airflow.contrib`."""

from typing import Any

from airflow.providers.ssh.operators import ssh


class SSHOperator(ssh.SSHOperator):
    def __init__(self, *, timeout: int | None = None, **kwargs: Any) -> None:
        """`timeout` has since been split in two."""
        limits = {} if timeout is None else {"conn_timeout": timeout, "cmd_timeout": timeout}
        super().__init__(**limits | kwargs)
