"""The promises, checked from the tasks' own records and by SQL."""

import json
from collections import Counter

BY_SQL = {
    "a launch has no owner": "SELECT dag_id, task_id FROM task_instance WHERE token IS NOT NULL",
    "a task never reached its end": """
        SELECT dag_id, run_id, task_id, state FROM task_instance WHERE state IS NULL
        OR state NOT IN ('success', 'failed', 'skipped', 'upstream_failed', 'removed')""",
    "a try has no record, or several": """
        SELECT dag_id, run_id, task_id FROM task_instance ti WHERE try_number
        <> (SELECT COUNT(*) FROM task_try WHERE task_instance_id = ti.id)""",
    "a run failed without a failed task": """
        SELECT dag_id, run_id FROM dag_run r WHERE state = 'failed' AND NOT EXISTS (SELECT 1
        FROM task_instance WHERE dag_run_id = r.id AND state IN ('failed', 'upstream_failed'))""",
    "a callback was left undone": "SELECT token FROM pending_callback",
}
TRIES = """
    SELECT dag_id, run_id, task_id, map_index, t.try_number, t.state, ti.try_number, max_tries,
    t.error FROM task_try t JOIN task_instance ti ON ti.id = task_instance_id"""


def read_witness(deployment):
    lines = (deployment.home / "witness.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def violations(deployment, faults, days):
    entries = read_witness(deployment)
    for entry in entries:
        if entry["event"] == "violation":
            yield f"{entry['what']}: {entry['key']}"
    starts = Counter(entry["token"] for entry in entries if entry["event"] == "began")
    yield from (f"the launch {token} began twice" for token, count in starts.items() if count > 1)
    for what, query in BY_SQL.items():
        yield from (f"{what}: {row}" for row in deployment.query(query))
    query = "SELECT dag_id, COUNT(*), COUNT(DISTINCT execution_date) FROM dag_run GROUP BY dag_id"
    for dag_id, *counts in deployment.query(query):
        if counts != [days, days]:
            yield f"{dag_id} has {counts[0]} runs for {days} intervals"
    yield from _result_violations(deployment, faults, entries)


def _result_violations(deployment, faults, entries):
    def tries_with(event):
        return {(*e["key"], e["try"]): e for e in entries if e["event"] == event}

    began, called_back = tries_with("began"), tries_with("called back")
    returned = {key: e for key, e in tries_with("returned").items() if e["result"] is not False}
    harmed = {(*e["key"], e["try"]) for e in entries if e["pid"] in faults.harmed_pids}
    rows = deployment.query(TRIES)
    stored = {row[:5] for row in rows}
    yield from (f"a try that began has no record: {key}" for key in began.keys() - stored)
    for *key, state, last_try, max_tries, error in rows:
        key = tuple(key)
        if key[:3] in faults.overruled or key[2].startswith("inputs"):
            continue
        if state == "success" and key not in returned:
            yield f"a success that no task earned: {key}"
        if state != "success" and key in returned and key not in harmed:
            yield f"a result was lost: {key} is {state} ({error})"
        if state == "failed" and key[4] == last_try:
            if last_try <= max_tries:
                yield f"a retry was lost: {key}"
            if key not in called_back:
                yield f"a failure's callback was lost: {key} ({error})"
