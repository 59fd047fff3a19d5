"""Finds the tasks that wait for a person, and gives them their answers."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from airflow_lite.core.codec import to_json
from airflow_lite.core.errors import Conflict, NotFound, UserError, suggestion
from airflow_lite.core.input_requests import INPUT_TRIGGER, InputAnswer, InputRequest, Person
from airflow_lite.core.launch import Deferral
from airflow_lite.core.records import InstanceKey, InstanceRecord
from airflow_lite.operations.trigger import check_param
from airflow_lite.store import audit, deferrals
from airflow_lite.store.database import Store
from airflow_lite.store.retry import retried


class OpenRequest(NamedTuple):
    instance: InstanceRecord
    request: InputRequest
    wait: deferrals.Wait
    deferral: Deferral


def open_requests(store: Store) -> list[OpenRequest]:
    with store.reading() as db:
        waiting = deferrals.details(db, sorted(deferrals.waits(db)))
    found = []
    for wait, instance, sealed, _ in waiting:
        deferral = deferrals.unseal(sealed, store.cipher)
        if deferral.trigger_class == INPUT_TRIGGER:
            text = json.loads(deferral.trigger_kwargs)["request"]
            request = msgspec.json.decode(text, type=InputRequest)
            found.append(OpenRequest(instance, request, wait, deferral))
    return found


def open_request(store: Store, key: InstanceKey) -> OpenRequest:
    for each in open_requests(store):
        if each.instance.key == key:
            return each
    raise NotFound(f"The task {key.task_id!r} in {key.run_id} is not waiting for an answer.")


@retried
def give_answer(
    store: Store, asked: OpenRequest, options: Iterable[str], values: Mapping[str, Any], *, by: str
) -> None:
    """Of two people who answer at once, one gets a `Conflict`."""
    request, instance, now = asked.request, asked.instance, store.clock()
    if not request.is_open_to(by):
        names = ", ".join(person.name for person in request.assigned_users)
        raise UserError(f"Only {names} may answer {request.subject!r}, and you are {by}.")
    request.check_choice(chosen := tuple(dict.fromkeys(options)))
    answer = InputAnswer(
        chosen_options=chosen,
        params_input=_checked(request, values),
        responded_at=now,
        responded_by_user=Person(by, by),
    )
    answered = replace(asked.deferral, event=json.dumps(to_json(answer).decode()))
    with store.intervening() as db:
        if not deferrals.resume(db, asked.wait, answered, store.cipher):
            raise Conflict(f"{request.subject!r} has been answered or withdrawn meanwhile.")
        place = {"dag_id": instance.dag_id, "run_id": instance.run_id, "task_id": instance.task_id}
        audit.record(db, "answer", by, now, **place, subject=request.subject, options=chosen)


def _checked(request: InputRequest, values: Mapping[str, Any]) -> dict[str, Any]:
    for name in values.keys() - request.params.keys():
        raise UserError(f"There is no param {name!r}.{suggestion(name, request.params)}")
    complete = {}
    for name, param in request.params.items():
        if name not in values and not param.has_default:
            raise UserError(f"The param {name!r} has no default, so the answer must give it.")
        complete[name] = values.get(name, param.default)
        check_param(name, complete[name], param.schema)
    return complete
