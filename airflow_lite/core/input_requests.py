"""What a task asks a person, and what the person answers."""

from datetime import datetime
from typing import Any

from airflow_lite.core.codec import Data
from airflow_lite.core.errors import UserError, suggestion
from airflow_lite.core.spec import ParamSpec

INPUT_TRIGGER = "airflow_lite.operators.human.asking.InputTrigger"
"""A task that asks is deferred to this trigger, whose argument `request` is the JSON of one."""


class Person(Data):
    id: str = ""
    name: str = ""


class InputRequest(Data, kw_only=True):
    subject: str
    options: tuple[str, ...]
    body: str | None = None
    defaults: tuple[str, ...] = ()
    multiple: bool = False
    params: dict[str, ParamSpec] = {}
    assigned_users: tuple[Person, ...] = ()

    def check_choice(self, chosen: tuple[str, ...]) -> None:
        listed = ", ".join(map(repr, self.options))
        for option in chosen:
            if option not in self.options:
                advice = suggestion(option, self.options)
                raise UserError(f"{option!r} is not one of the options {listed}.{advice}")
        if not chosen or (len(chosen) > 1 and not self.multiple):
            raise UserError(f"Choose {'at least ' if self.multiple else ''}one of {listed}.")

    def is_open_to(self, username: str) -> bool:
        """Airflow's ids are usernames or row numbers, and row numbers mean nothing here."""
        people = self.assigned_users
        return not people or any(username in (person.id, person.name) for person in people)


class InputAnswer(Data, kw_only=True):
    chosen_options: tuple[str, ...]
    params_input: dict[str, Any]
    responded_at: datetime
    responded_by_user: Person | None = None
    """None if the defaults were taken at the timeout."""
