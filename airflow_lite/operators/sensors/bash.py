"""Waits until a command succeeds."""

from collections.abc import Sequence
from typing import Any

from airflow_lite.operators.bash import bash_arguments
from airflow_lite.operators.sensors.base import BaseSensorOperator
from airflow_lite.operators.subprocess_hook import RunsCommands, describe_exit
from airflow_lite.sdk.exceptions import AirflowFailException


class BashSensor(RunsCommands, BaseSensorOperator):
    """With `retry_exit_code`, only that code means "not yet", and any other error fails it."""

    template_fields: Sequence[str] = ("bash_command", "env")

    def __init__(
        self,
        bash_command: str,
        env: dict[str, str] | None = None,
        output_encoding: str = "utf-8",
        retry_exit_code: int | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.bash_command = bash_command
        self.env = env
        self.output_encoding = output_encoding
        self.retry_exit_code = retry_exit_code

    def poke(self, context: Any) -> bool:
        self.log.info("Running command: %s", self.bash_command)
        with bash_arguments(self.bash_command) as command:
            exit_code, _ = self.subprocess_hook.run_command(command, self.env, self.output_encoding)
        if exit_code and self.retry_exit_code not in (None, exit_code):
            raise AirflowFailException(f"The command {describe_exit(exit_code)}.")
        return exit_code == 0
