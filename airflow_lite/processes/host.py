"""Starts processes that run user code, and answers what they ask of the database."""

import logging
from collections.abc import Callable
from typing import Any

import msgspec

from airflow_lite.core.codec import to_wire
from airflow_lite.core.errors import Conflict, NotFound, UserError
from airflow_lite.core.launch import Callback, Launch
from airflow_lite.operations.answers import answer
from airflow_lite.processes.child import Child
from airflow_lite.processes.loop import Loop
from airflow_lite.processes.templates import Templates
from airflow_lite.store.database import Store, Unavailable, cause_of
from airflow_lite.wire.messages import Loaded, Parse, Question, Reply, decode_request

log = logging.getLogger(__name__)

_RETRY_SECONDS = 1


class Host:
    def __init__(self, store: Store, *, may_fork: bool = True) -> None:
        self.store, self.settings = store, store.settings
        self.loop = Loop()
        self.templates = Templates(self.loop, store.settings, may_fork=may_fork)

    def start(
        self,
        assignment: Launch | Callback | Parse,
        on_message: Callable[[Any], None],
        on_exit: Callable[[int | None], None],
        *journal: int,
        child: Child | None = None,
    ) -> Child:
        """`journal` is a descriptor, which is handed over. Without a `child`, a new one is used."""
        is_for_a_try = not isinstance(assignment, Parse)
        child = child or self.templates.take(assignment.fileloc, is_for_a_try=is_for_a_try)

        def route(message: Any) -> None:
            if isinstance(message, Question):
                self._answer(child, message)
            elif isinstance(message, Loaded):
                self.templates.learn(message, was_for_a_try=is_for_a_try)
            else:
                on_message(message)

        child.on_message, child.on_exit = route, on_exit
        child.send(assignment, *journal)
        return child

    def close(self) -> None:
        self.templates.close()
        self.loop.close()

    def _answer(self, child: Child, question: Question) -> None:
        if child.is_over:
            return
        reply = Reply(question.number)
        try:
            reply.answer = msgspec.Raw(
                to_wire(answer(decode_request(question.request), self.store))
            )
        except Unavailable as error:
            # A database restart must not fail a long task, so the task waits.
            log.warning("A task waits for the database: %s", cause_of(error))
            self.loop.after(_RETRY_SECONDS, lambda: self._answer(child, question))
            return
        except (NotFound, Conflict) as error:
            reply.error = (type(error).__name__, str(error))
        except Exception as error:
            reply.error = (UserError.__name__, str(error))
        child.send(reply)
