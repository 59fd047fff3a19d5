"""Airflow 3's human-in-the-loop operators."""

import json
from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property
from typing import Any
from urllib.parse import quote, urlencode

from airflow_lite.config.settings import current_settings
from airflow_lite.core.input_requests import InputRequest
from airflow_lite.operators.branch import BranchMixIn
from airflow_lite.operators.human.asking import answer_received, ask_person, make_request
from airflow_lite.operators.human.errors import HITLRejectException
from airflow_lite.operators.skipping import SkipMixin, skip_downstream
from airflow_lite.sdk.enums import NOTSET
from airflow_lite.sdk.operator import BaseOperator
from airflow_lite.sdk.params import ParamsDict
from airflow_lite.sdk.task_options import as_list


class HITLOperator(BaseOperator):
    """Offers options, and a form made from its own `params`. Its result is the answer."""

    template_fields: Sequence[str] = ("subject", "body")

    def __init__(
        self,
        *,
        subject: str,
        options: list[str],
        body: str | None = None,
        defaults: str | list[str] | None = None,
        multiple: bool = False,
        notifiers: Any = None,
        assigned_users: Any = None,
        response_timeout: timedelta | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.subject, self.body, self.options = subject, body, options
        self.defaults, self.multiple = as_list(defaults) or None, multiple
        self.notifiers, self.assigned_users = as_list(notifiers), as_list(assigned_users)
        self.response_timeout = response_timeout
        self._request()

    @cached_property
    def params(self) -> Any:
        """Without the form's required fields, which have no value until someone answers."""
        return ParamsDict({k: p for k, p in super().params.items() if p.value is not NOTSET})

    def _request(self) -> InputRequest:
        return make_request(
            subject=self.subject,
            options=self.options,
            body=self.body,
            defaults=self.defaults,
            multiple=self.multiple,
            params=self._own_params,
            assigned_users=self.assigned_users,
        )

    def execute(self, context: Any) -> Any:
        resuming = {"method_name": "execute_complete", "timeout": self.response_timeout}
        ask_person(self._request(), context, self.notifiers, **resuming)

    def resume_execution(
        self, next_method: str, next_kwargs: dict[str, Any] | None, context: Any
    ) -> Any:
        return self.execute_complete(context=context, event=answer_received(context))

    def execute_complete(self, context: Any, event: dict[str, Any]) -> Any:
        return event

    def generate_link_to_ui(
        self,
        *,
        task_instance: Any,
        base_url: str | None = None,
        options: str | list[str] | None = None,
        params_input: dict[str, Any] | None = None,
    ) -> str:
        """Return the address of the form, with these answers filled in."""
        ti, root = task_instance, (base_url or current_settings().base_url).rstrip("/")
        query = {"run_id": ti.run_id, "task_id": ti.task_id, "map_index": ti.map_index}
        query |= {"option": as_list(options)}
        query |= {"params": json.dumps(params_input)} if params_input else {}
        return f"{root}/dags/{quote(ti.dag_id)}/answer?{urlencode(query, doseq=True)}"

    @staticmethod
    def generate_link_to_ui_from_context(*, context: Any, **link: Any) -> str:
        return str(context["task"].generate_link_to_ui(task_instance=context["ti"], **link))


class ApprovalOperator(HITLOperator, SkipMixin):
    """A rejection skips the tasks downstream, or fails this one."""

    APPROVE, REJECT = "Approve", "Reject"

    def __init__(
        self,
        *,
        ignore_downstream_trigger_rules: bool = False,
        fail_on_reject: bool = False,
        **kwargs: Any,
    ) -> None:
        if fixed := sorted(kwargs.keys() & {"options", "multiple"}):
            raise ValueError(f"ApprovalOperator takes no {fixed[0]!r}. Use HITLOperator.")
        super().__init__(options=[self.APPROVE, self.REJECT], **kwargs)
        self.ignore_downstream_trigger_rules = ignore_downstream_trigger_rules
        self.fail_on_reject = fail_on_reject

    def execute_complete(self, context: Any, event: dict[str, Any]) -> Any:
        if event["chosen_options"] != [self.APPROVE]:
            if self.fail_on_reject:
                raise HITLRejectException(f"{self.subject!r} was rejected.")
            skip_downstream(self, context["ti"])
        return event


class HITLBranchOperator(HITLOperator, BranchMixIn):
    """Each option is the id of a task to follow, or stands for one in `options_mapping`."""

    def __init__(self, *, options_mapping: dict[str, str] | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.options_mapping = options_mapping or {}
        if unknown := sorted(self.options_mapping.keys() - set(self.options)):
            raise ValueError(f"options_mapping has {unknown[0]!r}, which is not an option.")

    def execute_complete(self, context: Any, event: dict[str, Any]) -> Any:
        chosen = [self.options_mapping.get(option, option) for option in event["chosen_options"]]
        return self.do_branch(context, chosen)


class HITLEntryOperator(HITLOperator):
    """Asks only for the values of its `params`."""

    OK = "OK"

    def __init__(self, **kwargs: Any) -> None:
        if "options" not in kwargs:
            kwargs = {"options": [self.OK], "defaults": [self.OK]} | kwargs
        super().__init__(**kwargs)
