"""Everything that is sent between processes, besides `core.launch` and `core.requests`."""

import operator
from functools import reduce

import msgspec

from airflow_lite.core.codec import Data, Value
from airflow_lite.core.launch import Callback, Launch, Outcome, Started
from airflow_lite.core.parse_report import ParseReport
from airflow_lite.core.requests import Request
from airflow_lite.core.states import TaskState


class Message(Data, tag=True):
    pass


# A new process waits for one assignment: a Launch, a Callback or one of these.


class Parse(Message):
    fileloc: str
    may_stay: bool = False
    """Afterwards the process may offer to parse another file."""


class BecomeTemplate(Value, frozen=True, tag=True):
    """Evaluate a static file, import libraries, or both, and then fork on request."""

    libraries: tuple[str, ...] = ()
    fileloc: str | None = None
    serves_tries: bool = True
    """False if it will only parse, and so need not warm up for more."""


Assignment = Launch | Callback | Parse | BecomeTemplate

# Between a template and its parent


class Ready(Message):
    files: dict[str, str] = {}
    """The user's files that it has loaded, with their signatures."""


class Unfit(Message):
    cause: str
    """What makes the file dynamic, or the library that does not survive a fork."""


class Fork(Message):
    """Comes with a socket for each new process."""

    numbers: list[int]
    warms_up: bool = False
    """They are for tries, and there is time to spare until those come."""


class Forked(Message):
    number: int
    pid: int


class Exited(Message):
    number: int
    status: int | None
    """The exit code, or minus the signal. None if the fork failed."""


# Between a process that runs user code and its parent


class Loaded(Message):
    """What evaluating a DAG file involved, so that the next process can start warmer."""

    fileloc: str
    files: dict[str, str]
    libraries: tuple[str, ...]
    """Those that took a while to import, and could have been imported beforehand."""
    cpu_seconds: float
    is_large: bool = False
    """A DAG has so many tasks that one try is enough to expect more."""


class Staying(Message):
    """Comes before a report, if the file has left no trace. The process waits for a `Parse`."""


class Question(Message):
    number: int
    request: msgspec.Raw


class Reply(Message):
    number: int
    answer: msgspec.Raw = msgspec.Raw()
    error: tuple[str, str] | None = None
    """The name of a class in `core.errors`, and the message."""


class Began(Message):
    """The first entry of a journal. Without it, no user code has run."""

    pid: int


class Recorded(Message):
    """The outcome is stored, and the instance has this state. Its callbacks may run."""

    state: TaskState | None


class Finished(Message):
    """The callbacks have run."""


# From a scheduler to its supervisor


class Tickets(Message):
    """With no tokens, it asks for a sign of life, and is sent back as one."""

    tokens: list[str]


class UploadLog(Message):
    """The scheduler has added to a log, whose path is relative."""

    log_path: str


# Between a Celery worker and its supervisor


class Offer(Message):
    queues: tuple[str, ...]
    concurrency: int


class Load(Message):
    received: int = 0
    """How many tokens it has been sent so far."""
    busy: int = 0


decode = msgspec.msgpack.Decoder(
    reduce(operator.or_, Message.__subclasses__(), Assignment | Started | Outcome | ParseReport)
).decode
decode_request = msgspec.msgpack.Decoder(reduce(operator.or_, Request.__subclasses__())).decode
