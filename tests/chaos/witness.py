"""Copied into the dags folder. Tasks leave their own record of what they did, and of overlaps.

Overlaps are proved by the kernel: a task holds a file lock for its instance and for its pool slot.
"""

import fcntl
import json
import os
import random
import time
from contextlib import ExitStack
from pathlib import Path

HOME = Path(os.environ["AIRFLOW_HOME"])
POOL, POOL_SLOTS = "narrow", 3


def record(event, ti, **details):
    key = [ti.dag_id, ti.run_id, ti.task_id, ti.map_index]
    entry = {"event": event, "key": key, "try": ti.try_number, "pid": os.getpid(), **details}
    with open(HOME / "witness.jsonl", "ab", buffering=0) as file:
        file.write(json.dumps(entry).encode() + b"\n")


def work(ti, result=None, fails=0.15):
    """Take a moment, then fail or return `result`, as the instance and its try decide."""
    name = f"{ti.dag_id} {ti.run_id} {ti.task_id} {ti.map_index}"
    chance = random.Random(f"{name} {ti.try_number}")
    with ExitStack() as locks:
        record("began", ti, token=os.environ["AIRFLOW_LITE_LAUNCH"])
        if not _lock(locks, name):
            record("violation", ti, what="two launches of one instance ran at once")
        if ti.pool == POOL and not any(_lock(locks, f"slot {n % POOL_SLOTS}") for n in range(99)):
            record("violation", ti, what="the pool was exceeded")
        print("working on", name)
        time.sleep(chance.choice([0, 0, 0, 0.02, 0.2]))
        if chance.random() < fails:
            raise RuntimeError("on purpose")
        record("returned", ti, result=result)
    return result


def poke(ti):
    return work(ti, result=random.random() < 0.6, fails=0)


def called_back(context):
    record("called back", context["ti"])


def _lock(locks, name):
    file = locks.enter_context(open(HOME / "locks" / name, "w"))  # noqa: SIM115
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
