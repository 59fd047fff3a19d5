"""Defers a task until a person answers. The request and the answer live in its deferral."""

from collections.abc import AsyncIterator, Mapping
from datetime import timedelta
from typing import Any, NoReturn

import msgspec

from airflow_lite.core.clock import utcnow
from airflow_lite.core.codec import to_json
from airflow_lite.core.errors import UserError
from airflow_lite.core.input_requests import InputAnswer, InputRequest, Person
from airflow_lite.operators.human.errors import HITLTimeoutError, HITLTriggerEventError
from airflow_lite.operators.triggers.base import FieldTrigger, TriggerEvent
from airflow_lite.sdk.context import get_current_context
from airflow_lite.sdk.describe import param_spec
from airflow_lite.sdk.exceptions import TaskDeferred
from airflow_lite.sdk.masking import masker
from airflow_lite.sdk.operator import RESUME_AFRESH
from airflow_lite.sdk.params import ParamsDict
from airflow_lite.sdk.task_options import as_list
from airflow_lite.sdk.xcom_codec import decode


class InputTrigger(FieldTrigger):
    """It never fires: whoever answers resumes the task."""

    fields = ("request",)

    def __init__(self, request: str) -> None:
        super().__init__()
        self.request = request

    async def run(self) -> AsyncIterator[TriggerEvent]:
        import asyncio  # Tasks build triggers, and only the triggerer runs them.

        yield await asyncio.Future()


def make_request(
    *,
    subject: str,
    options: list[str],
    body: str | None,
    defaults: str | list[str] | None,
    multiple: bool,
    params: Mapping[str, Any] | None,
    assigned_users: Any,
) -> InputRequest:
    if isinstance(options, str) or not options or not all(isinstance(o, str) for o in options):
        raise ValueError(f"options must be a list of one or more texts, not {options!r}.")
    request = InputRequest(
        subject=masker().text(str(subject)),
        options=tuple(options),
        body=body and masker().text(str(body)),
        defaults=tuple(as_list(defaults)),
        multiple=bool(multiple),
        params={name: param_spec(param) for name, param in ParamsDict(params).items()},
        assigned_users=tuple(Person(str(u["id"]), u["name"]) for u in as_list(assigned_users)),
    )
    try:
        if request.defaults:
            request.check_choice(request.defaults)
    except UserError as error:
        raise ValueError(f"The defaults of {subject!r} are not valid: {error}") from None
    return request


def ask_person(request: InputRequest, context: Any, notifiers: Any, **resuming: Any) -> NoReturn:
    for notifier in as_list(notifiers):
        notifier(context)
    raise TaskDeferred(trigger=InputTrigger(to_json(request).decode()), **resuming)


def answer_received(context: Any) -> dict[str, Any]:
    """Return what resumed this try: a person's answer or, after the timeout, the defaults."""
    deferral = context["ti"].launch.deferral
    if deferral.error:
        raise HITLTriggerEventError(deferral.error)
    if deferral.event:
        # As text within the event, so that XCom's decoding never sees what was typed.
        answer = msgspec.json.decode(decode(deferral.event), type=InputAnswer)
    else:
        asked = decode(deferral.trigger_kwargs)["request"]
        answer = _by_default(msgspec.json.decode(asked, type=InputRequest))
    person = answer.responded_by_user
    return {
        "chosen_options": list(answer.chosen_options),
        "params_input": answer.params_input,
        "responded_at": answer.responded_at,
        "responded_by_user": person and msgspec.structs.asdict(person),
    }


def _by_default(request: InputRequest) -> InputAnswer:
    if not request.defaults:
        raise HITLTimeoutError(f"No one answered {request.subject!r} in time.")
    values = {name: param.default for name, param in request.params.items()}
    return InputAnswer(chosen_options=request.defaults, params_input=values, responded_at=utcnow())


def request_input(
    *,
    subject: str,
    options: list[str],
    body: str | None = None,
    defaults: str | list[str] | None = None,
    multiple: bool = False,
    params: Mapping[str, Any] | None = None,
    notifiers: Any = None,
    assigned_users: Any = None,
    timeout: timedelta | None = None,
    key: str | None = None,
) -> dict[str, Any]:
    """End the process here. The task then runs again from its start, and this gives the answer."""
    context, key = get_current_context(), key or subject
    if key in (answers := _answers_so_far(context)):
        return answers[key]
    request = make_request(
        subject=subject,
        options=options,
        body=body,
        defaults=defaults,
        multiple=multiple,
        params=params,
        assigned_users=assigned_users,
    )
    kept = {"asked": key, "answers": list(answers.items())}
    ask_person(request, context, notifiers, method_name=RESUME_AFRESH, kwargs=kept, timeout=timeout)


def _answers_so_far(context: Any) -> dict[str, dict[str, Any]]:
    launch = context["ti"].launch
    if not (launch and launch.deferral and launch.deferral.method == RESUME_AFRESH):
        return {}
    kept = decode(launch.deferral.method_kwargs)
    return dict(kept["answers"]) | {kept["asked"]: answer_received(context)}
