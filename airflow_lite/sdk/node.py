"""A task as a member of its DAG's graph, whether it is an operator or a mapped one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from airflow_lite.sdk import scope, setup_teardown
from airflow_lite.sdk.edges import Linkable
from airflow_lite.sdk.enums import NOTSET, TriggerRule, WeightRule
from airflow_lite.sdk.exceptions import AirflowException
from airflow_lite.sdk.identifiers import validate_key
from airflow_lite.sdk.logging_mixin import LoggingMixin
from airflow_lite.sdk.params import ParamsDict
from airflow_lite.sdk.task_options import TaskOptions, as_list
from airflow_lite.sdk.xcom_arg import PlainXComArg

if TYPE_CHECKING:
    from airflow_lite.sdk.dag import DAG
    from airflow_lite.sdk.task_group import TaskGroup


class _Output:
    """Not a property, because operators from Airflow 1.10 set an `output` of their own."""

    def __get__(self, task: Any, owner: type) -> Any:
        return self if task is None else PlainXComArg(task)


class TaskNode(TaskOptions, Linkable, LoggingMixin):
    task_id: str
    upstream_task_ids: set[str]
    downstream_task_ids: set[str]
    task_group: TaskGroup | None = None
    is_setup = False
    is_teardown = False
    on_failure_fail_dagrun = False
    is_mapped = False
    feeds_mapping = False
    """Another task is mapped over what this one returns."""

    template_fields: Sequence[str] = ()
    template_ext: Sequence[str] = ()
    template_fields_renderers: dict[str, str] = {}
    operator_extra_links: Any = ()
    ui_color = "#fff"
    ui_fgcolor = "#000"
    subdag: Any = None
    retry_queue: str | None = None

    _dag: DAG | None = None
    _default_params: Any = None

    def _join_dag(self, task_id: str, dag: DAG | None, group: TaskGroup | None) -> None:
        dag = dag or (group.dag if group else scope.current_dag())
        group = group or scope.current_group(dag)
        self.task_id = group.child_id(task_id) if group and isinstance(task_id, str) else task_id
        validate_key(self.task_id)
        self.upstream_task_ids = set()
        self.downstream_task_ids = set()
        if dag is not None:
            dag.add_task(self, group)
        if scope.setup_blocks:
            scope.setup_blocks[-1].tasks.append(self)

    def __repr__(self) -> str:
        return f"<Task({self.task_type}): {getattr(self, 'task_id', None)}>"

    def __lt__(self, other: TaskNode) -> bool:
        return self.task_id < other.task_id

    @property
    def dag(self) -> DAG:
        if self._dag is None:
            raise AirflowException(
                f"{self} is in no DAG yet. Give it dag=, or use `with DAG(...)`."
            )
        return self._dag

    @dag.setter
    def dag(self, dag: DAG | None) -> None:
        if dag is not None and dag is not self._dag:
            dag.add_task(self)

    def get_dag(self) -> DAG | None:
        return self._dag

    def has_dag(self) -> bool:
        return self._dag is not None

    @property
    def dag_id(self) -> str:
        return self._dag.dag_id if self._dag else f"adhoc_{self.owner}"

    @property
    def node_id(self) -> str:
        return self.task_id

    @property
    def operator_class(self) -> Any:
        return type(self)

    @property
    def task_type(self) -> str:
        return str(self.operator_class.__name__)

    @property
    def operator_name(self) -> str:
        return getattr(self.operator_class, "custom_operator_name", None) or self.task_type

    @cached_property
    def task_display_name(self) -> str:
        return self._task_display_name or self.task_id

    @cached_property
    def label(self) -> str:
        prefix = self.task_group.child_id("") if self.task_group else ""
        return self._task_display_name or self.task_id.removeprefix(prefix)

    @cached_property
    def params(self) -> Any:
        merged = ParamsDict(self._dag.params if self._dag else None)
        merged.update(self._default_params or {})
        merged.update(self._own_params or {})
        return merged

    output = _Output()
    _upstream_task_ids = property(lambda task: task.upstream_task_ids)
    _downstream_task_ids = property(lambda task: task.downstream_task_ids)

    @property
    def roots(self) -> Sequence[TaskNode]:
        return [self]

    leaves = roots

    def add_edge(self, downstream: TaskNode, label: str | None = None) -> None:
        if self._dag is not downstream._dag or self._dag is None:
            self._share_dag(downstream)
        self.downstream_task_ids.add(downstream.task_id)
        downstream.upstream_task_ids.add(self.task_id)
        if label:
            self.dag.set_edge_info(self.task_id, downstream.task_id, {"label": label})

    def _share_dag(self, other: TaskNode) -> None:
        if self._dag and other._dag:
            raise AirflowException(
                f"{self} is in the DAG {self.dag_id!r} and {other} in {other.dag_id!r}. "
                "To depend on another DAG, use ExternalTaskSensor or a dataset."
            )
        self.dag = other.dag = other._dag or self.dag

    @property
    def upstream_list(self) -> list[TaskNode]:
        return self.get_direct_relatives(upstream=True)

    @property
    def downstream_list(self) -> list[TaskNode]:
        return self.get_direct_relatives(upstream=False)

    def get_direct_relative_ids(self, upstream: bool = False) -> set[str]:
        return self.upstream_task_ids if upstream else self.downstream_task_ids

    def get_direct_relatives(self, upstream: bool = False) -> list[TaskNode]:
        return [self.dag.task_dict[name] for name in sorted(self.get_direct_relative_ids(upstream))]

    def get_flat_relative_ids(self, upstream: bool = False) -> set[str]:
        found: set[str] = set()
        pending = [self]
        while pending:
            new = pending.pop().get_direct_relative_ids(upstream) - found
            found |= new
            pending += [self.dag.task_dict[name] for name in new]
        return found

    def get_flat_relatives(self, upstream: bool = False) -> list[TaskNode]:
        return [self.dag.task_dict[name] for name in sorted(self.get_flat_relative_ids(upstream))]

    @property
    def priority_weight_total(self) -> int:
        if self.weight_rule not in (WeightRule.DOWNSTREAM, WeightRule.UPSTREAM):
            return self.priority_weight
        relatives = self.get_flat_relatives(self.weight_rule == WeightRule.UPSTREAM)
        return self.priority_weight + sum(task.priority_weight for task in relatives)

    def iter_mapped_task_groups(self) -> Iterator[Any]:
        return self.task_group.iter_mapped_task_groups() if self.task_group else iter(())

    def get_closest_mapped_task_group(self) -> Any:
        return next(self.iter_mapped_task_groups(), None)

    def get_needs_expansion(self) -> bool:
        return self.is_mapped or self.get_closest_mapped_task_group() is not None

    def add_inlets(self, inlets: Any) -> None:
        self.inlets.extend(inlets)

    def add_outlets(self, outlets: Any) -> None:
        self.outlets.extend(outlets)

    def as_setup(self) -> Self:
        if self.is_teardown:
            raise ValueError(f"{self.task_id!r} is a teardown task, so it cannot be a setup task.")
        self.is_setup = True
        return self

    def as_teardown(self, *, setups: Any = None, on_failure_fail_dagrun: Any = NOTSET) -> Self:
        if self.is_setup:
            raise ValueError(f"{self.task_id!r} is a setup task, so it cannot be a teardown task.")
        self.is_teardown = True
        self.trigger_rule = TriggerRule.ALL_DONE_SETUP_SUCCESS
        if on_failure_fail_dagrun is not NOTSET:
            self.on_failure_fail_dagrun = on_failure_fail_dagrun
        for setup in as_list(setups):
            setup.as_setup() >> self
        return self

    def __enter__(self) -> setup_teardown.Block:
        return setup_teardown.Block([self]).__enter__()

    def __exit__(self, *exception: object) -> None:
        setup_teardown.Block([self]).__exit__(*exception)
