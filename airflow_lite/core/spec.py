"""What a DAG file says, as plain data. It is all that the scheduler and the pages know of it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from datetime import datetime, timedelta
from typing import Any, Literal

from airflow_lite.core.clock import Zone
from airflow_lite.core.codec import Data, Value
from airflow_lite.core.masking import MASK
from airflow_lite.core.schedules import Schedule, Unscheduled, Window

DEFAULT_POOL = "default_pool"
RETURN_KEY = "return_value"


class Length(Value, frozen=True):
    """How many instances a mapped task has, as a formula over its inputs.

    `literal` is `count`. `output` is the length of what the task `task_id` returned or, if that
    task is mapped itself, how many of its instances returned something. The rest combine `of`.
    """

    kind: Literal["literal", "output", "product", "sum", "shortest", "longest"]
    count: int = 0
    task_id: str = ""
    of: tuple[Length, ...] = ()

    def sources(self) -> Iterator[str]:
        if self.kind == "output":
            yield self.task_id
        for part in self.of:
            yield from part.sources()


class DatasetCondition(Value, frozen=True):
    """Which updates start a run: one dataset, or all or any of several conditions."""

    kind: Literal["dataset", "all", "any"]
    uri: str = ""
    """An alias is `alias:<name>`."""
    of: tuple[DatasetCondition, ...] = ()

    def uris(self) -> set[str]:
        return {self.uri} if self.kind == "dataset" else {u for c in self.of for u in c.uris()}

    def is_met(self, updated: Collection[str]) -> bool:
        if self.kind == "dataset":
            return self.uri in updated
        return (all if self.kind == "all" else any)(part.is_met(updated) for part in self.of)


class DagLink(Value, frozen=True):
    """How a task ties its DAG to another. A recursive clear follows `subdag` and `marker`."""

    kind: Literal["triggers", "waits_for", "marker", "subdag"]
    dag_id: str
    task_id: str | None = None
    date_template: str | None = None
    """A marker's logical date in the other DAG, unrendered."""


class ParamSpec(Data):
    default: Any = None
    """JSON."""
    has_default: bool = True
    description: str | None = None
    schema: dict[str, Any] = {}

    @property
    def is_default_masked(self) -> bool:
        return isinstance(self.default, str) and MASK in self.default


class DeadlineSpec(Value, frozen=True):
    """A run must have ended `interval` after its reference."""

    reference: Literal["queued", "logical_date", "fixed", "average"]
    interval: timedelta = timedelta()
    moment: datetime | None = None
    most_runs: int = 0
    least_runs: int = 0
    """With fewer successful runs to take the average of, there is no deadline."""


class WatcherSpec(Value, frozen=True):
    """A trigger each of whose events updates an asset. Its arguments are JSON as in XCom."""

    name: str
    uri: str
    trigger_class: str
    trigger_kwargs: str
    aliases: tuple[str, ...] = ()


class TaskSpec(Data, kw_only=True):
    task_id: str
    operator: str
    downstream: tuple[str, ...] = ()
    trigger_rule: str = "all_success"
    is_noop: bool = False
    """Succeeds without a process: an empty operator with no callbacks and no outlets."""

    start_date: datetime | None = None
    end_date: datetime | None = None
    depends_on_past: bool = False
    ignore_first_depends_on_past: bool = True
    wait_for_past_depends_before_skipping: bool = False
    wait_for_downstream: bool = False

    retries: int = 0
    retry_delay: timedelta = timedelta(minutes=5)
    retry_backoff: float = 0
    """What each retry multiplies the delay by; 0 keeps it constant."""
    max_retry_delay: timedelta | None = None
    execution_timeout: timedelta | None = None
    sla: timedelta | None = None

    pool: str = DEFAULT_POOL
    pool_slots: int = 1
    priority_weight: int = 1
    weight_rule: Literal["downstream", "upstream", "absolute"] = "downstream"
    weights_by_try: tuple[int, ...] = ()
    """What a custom weight rule gives each try. The last also holds for all later ones."""
    queue: str = "default"
    executor_config: Any = None
    """As JSON data, a Kubernetes object in the form of its manifest."""
    retry_queue: str | None = None
    """Where a cluster policy sends the tries after the first."""
    max_active_tis_per_dag: int | None = None
    max_active_tis_per_dagrun: int | None = None

    expansion: Length | None = None
    """Set for a mapped task, and for each task in a mapped group."""
    mapped_group: str | None = None
    """Within this group, an instance follows only the upstream instance of its own index."""
    is_setup: bool = False
    is_teardown: bool = False
    on_failure_fail_dagrun: bool = False
    setups: tuple[str, ...] = ()
    """The setup tasks, direct or not, in whose scope this task is."""

    inlets: tuple[str, ...] = ()
    outlets: tuple[str, ...] = ()
    link: DagLink | None = None

    group_id: str | None = None
    display_name: str | None = None
    owner: str = "airflow"
    ui_color: str = "#fff"
    ui_fgcolor: str = "#000"
    docs: dict[str, str] = {}
    """By attribute: doc, doc_md, doc_rst, doc_json, doc_yaml."""
    templates: dict[str, str] = {}
    """Each template field as text, unrendered and masked."""
    template_renderers: dict[str, str] = {}
    edge_labels: dict[str, str] = {}
    """By downstream task id."""


class GroupSpec(Data, kw_only=True):
    group_id: str
    label: str
    parent_id: str | None = None
    tooltip: str = ""
    is_mapped: bool = False
    ui_color: str = "CornflowerBlue"
    ui_fgcolor: str = "#000"


class DagSpec(Data, kw_only=True):
    dag_id: str
    tasks: tuple[TaskSpec, ...] = ()
    groups: tuple[GroupSpec, ...] = ()
    era: Literal[2, 3] = 2
    """Whose defaults the DAG has: Airflow 2's or Airflow 3's."""

    schedule: Schedule = Unscheduled()
    schedule_summary: str = "None"
    """As the author wrote it, such as `@daily` or `1 day, 0:00:00`."""
    window: Window = Window()
    zone: Zone = "UTC"
    datasets: DatasetCondition | None = None
    watchers: tuple[WatcherSpec, ...] = ()

    max_active_runs: int = 16
    max_active_tasks: int = 16
    max_consecutive_failed_runs: int = 0
    dagrun_timeout: timedelta | None = None
    deadlines: tuple[DeadlineSpec, ...] = ()
    fail_fast: bool = False
    is_paused_upon_creation: bool | None = None
    has_success_callback: bool = False
    has_failure_callback: bool = False
    parent_dag_id: str | None = None
    """Set for a sub-DAG, which gets runs only from its operator."""
    params: dict[str, ParamSpec] = {}

    display_name: str | None = None
    description: str | None = None
    doc_md: str | None = None
    tags: tuple[str, ...] = ()
    owner_links: dict[str, str] = {}
    access_control: dict[str, list[str]] | None = None
    """Each role's permissions on the DAG: can_read, can_edit, can_delete."""
    default_view: str | None = None
    orientation: str = "LR"

    @property
    def owners(self) -> list[str]:
        return sorted({task.owner for task in self.tasks})
