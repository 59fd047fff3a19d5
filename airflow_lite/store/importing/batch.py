"""Some runs of one DAG in Airflow's database, and the rows that hang on them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Table

from airflow_lite.store.columns import in_batches
from airflow_lite.store.importing.source import Old, Source

Key = tuple[Any, str, int]
"""A task instance: its run's id or date (`Source.run_key`), its task and its map index."""

_MOST_NAMED_TASKS = 1000


class Batch:
    def __init__(self, source: Source, dag_id: str, runs: list[Old]) -> None:
        self.source, self.dag_id = source, dag_id
        self.runs = {row[source.run_key]: row for row in runs}
        self.instances: dict[Key, Old] = {}
        self._archived: list[tuple[Key, Old]] = []
        for key, row in self._by_name(source.table("task_instance")):
            if row.get("working_set", True):
                self.instances[key] = row
            else:
                self._archived.append((key, row))

    def parts(self, *tables: str) -> Iterator[tuple[Key, Old]]:
        """Yield the rows that belong to the task instances, from the tables that exist."""
        for table in self.source.present(*tables):
            found = self._by_name(table) if "task_id" in table.c else self._by_id(table)
            yield from (pair for pair in found if pair[0] in self.instances)

    def earlier_tries(self) -> dict[Key, dict[int, Old]]:
        """Return what is known of them, by try number. Before 2.10 only failures were kept."""
        found: dict[Key, dict[int, Old]] = defaultdict(dict)
        for key, row in sorted(self.parts("task_fail"), key=lambda pair: pair[1]["id"]):
            found[key][len(found[key]) + 1] = row
        for key, row in (*self.parts("task_instance_history"), *self._archived):
            found[key][row["try_number"]] = row
        return found

    def run_notes(self) -> dict[Any, str]:
        keys = {row["id"]: key for key, row in self.runs.items()}
        return {
            keys[row["dag_run_id"]]: row["content"]
            for table in self.source.present("dag_run_note")
            for row in self._where(table, table.c.dag_run_id.in_(keys))
        }

    def _by_name(self, table: Table) -> Iterator[tuple[Key, Old]]:
        # Tables went from dates to run ids in different releases.
        column = self.source.run_key if self.source.run_key in table.c else "execution_date"
        keys = {row[column]: key for key, row in self.runs.items()}
        conditions = [table.c.dag_id == self.dag_id, table.c[column].in_(keys)]
        task_ids = {task_id for _, task_id, _ in self.instances}
        if "dag_run_id" in table.c:
            conditions = [table.c.dag_run_id.in_([row["id"] for row in self.runs.values()])]
        elif 0 < len(task_ids) <= _MOST_NAMED_TASKS:  # Most indexes have the task before the run.
            conditions.append(table.c.task_id.in_(task_ids))
        for row in self._where(table, *conditions):
            yield (keys.get(row[column]), row["task_id"], row.get("map_index", -1)), row

    def _by_id(self, table: Table) -> Iterator[tuple[Key, Old]]:
        column = table.c["ti_id" if "ti_id" in table.c else "task_instance_id"]
        keys = {row["id"]: key for key, row in self.instances.items()}
        for ids in in_batches(keys):
            yield from ((keys[r[column.key]], r) for r in self._where(table, column.in_(ids)))

    def _where(self, table: Table, *conditions: Any) -> Iterator[Old]:
        return self.source.rows(self.source.select(table).where(*conditions))
