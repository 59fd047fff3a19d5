"""The SSH operator of `airflow.contrib`."""

from typing import Any

from airflow.providers.ssh.operators import ssh


class SSHOperator(ssh.SSHOperator):
    def __init__(self, *, timeout: int = 10, cmd_timeout: int | None = None, **kwargs: Any) -> None:
        """`timeout` ended no command, where today's operator ends one that is silent for 10 s."""
        super().__init__(cmd_timeout=cmd_timeout, **{"conn_timeout": timeout} | kwargs)
