"""The task instances of a batch of runs, with their tries and XComs."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec.structs import asdict
from sqlalchemy import insert, select

from airflow_lite.core.graph import Graph
from airflow_lite.core.limits import LONGEST_NAME
from airflow_lite.core.records import InstanceRecord, RunRecord
from airflow_lite.core.spec import DEFAULT_POOL, RETURN_KEY
from airflow_lite.core.states import FINISHED, TaskState
from airflow_lite.store import instances, xcoms
from airflow_lite.store.database import Db
from airflow_lite.store.importing import values
from airflow_lite.store.importing.batch import Batch, Key
from airflow_lite.store.importing.logs import OldLogs
from airflow_lite.store.importing.report import Report
from airflow_lite.store.importing.source import Old
from airflow_lite.store.instances import TryRecord, ti
from airflow_lite.store.tables import task_instance, xcom

_AT_REST = {state.value: state for state in (*FINISHED, TaskState.UP_FOR_RETRY)}
_ENDS = {state.value: state for state in FINISHED}
_NOT_BEGUN = (None, "scheduled", "queued")
_BRANCH_KEY = "skipmixin_key"
_XCOM_CHARACTERS_AT_ONCE = 4_000_000
_KEPT = ("queued_dttm", "start_date", "end_date", "duration", "pid")


class InstanceCopy:
    def __init__(
        self, batch: Batch, runs: dict[Any, RunRecord], graph: Graph, logs: OldLogs, report: Report
    ) -> None:
        """`runs` are those of the batch that have just been stored."""
        self._batch, self._runs, self._graph = batch, runs, graph
        self._logs, self._report = logs, report
        self._details: dict[Key, dict[str, Any]] = defaultdict(dict)

    def store(self, db: Db) -> None:
        rows = {key: row for key, row in self._batch.instances.items() if key[0] in self._runs}
        self._report.imported["task instances"] += len(rows)
        self._report.already_here["task instances"] += len(self._batch.instances) - len(rows)
        if not rows:
            return
        self._store_xcoms(db)
        self._read_details()
        earlier = self._batch.earlier_tries()
        records = {key: self._record(key, row) for key, row in rows.items()}
        tries = {key: [*self._tries(key, each, earlier[key])] for key, each in records.items()}
        db.execute(insert(task_instance), [self._row(k, records[k], tries[k]) for k in records])
        keys = {run.id: key for key, run in self._runs.items()}
        stored = select(ti.id, ti.dag_run_id, ti.task_id, ti.map_index)
        instances.keep_tries(
            db,
            [
                (row_id, each)
                for row_id, run, task_id, index in db.execute(stored.where(ti.dag_run_id.in_(keys)))
                for each in tries[keys[run], task_id, index]
            ],
        )

    def _record(self, key: Key, row: Old) -> InstanceRecord:
        """Airflow's processes are gone, so what was under way begins a new try, at no cost."""
        run, state = self._runs[key[0]], row["state"]
        was_cut_short = state not in _AT_REST and state not in _NOT_BEGUN
        tries = row["try_number"] or 0
        if was_cut_short:
            name = f"{run.dag_id} {run.run_id} {key[1]}"
            self._report.remark("task instances that were under way (they start again)", name)
            tries = max(tries, 1)
        elif state in ("scheduled", "queued") and "executor" in row:
            tries = max(tries - 1, 0)  # Since 2.10, a try is counted before it begins.
        return InstanceRecord(
            dag_run_id=run.id,
            dag_id=run.dag_id,
            run_id=run.run_id,
            task_id=key[1],
            map_index=key[2],
            state=_AT_REST.get(state),
            try_number=tries,
            max_tries=max(row["max_tries"] or 0, 0) + was_cut_short,
            operator=_name(row.get("custom_operator_name") or row["operator"]),
            pool=_name(row["pool"]) or DEFAULT_POOL,
            pool_slots=row.get("pool_slots") or 1,
            queue=_name(row["queue"]) or "default",
            priority_weight=row["priority_weight"] or 0,
            hostname=_name(row["hostname"]),
            **{name: row[name] for name in _KEPT},
        )

    def _row(self, key: Key, record: InstanceRecord, tries: list[TryRecord]) -> dict[str, Any]:
        row = asdict(record) | dict.fromkeys(("note", "rendered_fields", "output_length", "skips"))
        del row["id"]
        row["log_path"] = tries[-1].log_path if tries else None
        row["rendered_map_index"] = self._batch.instances[key].get("rendered_map_index")
        return row | self._details.get(key, {})

    def _tries(self, key: Key, last: InstanceRecord, known: dict[int, Old]) -> Iterator[TryRecord]:
        """A try of which Airflow kept no result counts as failed, as most that are repeated are."""
        run, latest = self._runs[key[0]], self._batch.instances[key]
        template_id = self._batch.runs[key[0]].get("log_template_id")
        for number in range(1, last.try_number + 1):
            is_latest = number == last.try_number and latest["state"] not in _NOT_BEGUN
            row = latest if is_latest else known.get(number, {})
            yield TryRecord(
                number,
                _ENDS.get(row.get("state", ""), TaskState.FAILED),
                row.get("queued_dttm"),
                row.get("start_date"),
                row.get("end_date"),
                _name(row.get("hostname")),
                self._logs.take_over(template_id, run, last, number),
                None,
            )

    def _read_details(self) -> None:
        for key, row in self._batch.parts("task_instance_note"):
            self._details[key]["note"] = row["content"]
        for key, row in self._batch.parts("rendered_task_instance_fields", "rtif_v1", "rtif_v2"):
            with suppress(ValueError):  # They are only shown.
                self._details[key]["rendered_fields"] = values.json_object(row["rendered_fields"])
        for key, row in self._batch.parts("task_map"):
            if key[2] < 0:
                self._details[key]["output_length"] = row["length"]

    def _store_xcoms(self, db: Db) -> None:
        rows: list[dict[str, Any]] = []
        size, seen = 0, set()
        for key, row in self._xcoms():
            if (key, row["key"]) in seen:  # 1.10 has no constraint, and 3.4 has two tables.
                xcoms.delete_all(db, row["dag_run_id"], key[1], key[2], row["key"])
                rows = [r for r in rows if _xcom_key(r) != _xcom_key(row)]
            seen.add((key, row["key"]))
            rows.append(row)
            if (size := size + len(row["value"])) > _XCOM_CHARACTERS_AT_ONCE:
                db.execute(insert(xcom), rows)
                rows, size = [], 0
        if rows:
            db.execute(insert(xcom), rows)
        self._report.imported["XComs"] += len(seen)

    def _xcoms(self) -> Iterator[tuple[Key, dict[str, Any]]]:
        for key, row in self._batch.parts("xcom", "xcom_v1", "xcom_v2"):
            if (run := self._runs.get(key[0])) is None:
                continue
            try:
                value = values.xcom_value(row["value"])
            except ValueError:
                what = "XComs left out (pickled objects or data frames)"
                self._report.remark(what, f"{run.dag_id} {key[1]} {row['key']}")
                continue
            self._note_result(key, row, value)
            owner = {"dag_run_id": run.id, "dag_id": run.dag_id, "run_id": run.run_id}
            owner |= {"task_id": key[1], "map_index": key[2], "key": row["key"] or ""}
            yield key, owner | {"timestamp": row["timestamp"], "value": json.dumps(value)}

    def _note_result(self, key: Key, row: Old, value: Any) -> None:
        """The scheduler reads no XComs, so what it needs of them is kept with the instance."""
        if row["key"] == RETURN_KEY:
            length = int(value is not None) if key[2] >= 0 else row.get("mapped_length")
            self._details[key]["output_length"] = length
        elif row["key"] == _BRANCH_KEY and isinstance(value, dict):
            skips = set(value.get("skipped", ()))
            if "followed" in value:
                skips |= set(self._graph.downstream.get(key[1], ())) - set(value["followed"])
            self._details[key]["skips"] = tuple(sorted(skips)) or None


def _name(text: str | None) -> str | None:
    return text[:LONGEST_NAME] if text else None


def _xcom_key(row: dict[str, Any]) -> tuple[Any, ...]:
    return row["dag_run_id"], row["task_id"], row["map_index"], row["key"]
