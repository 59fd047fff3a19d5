"""Starts a run by hand."""

import re
from datetime import datetime
from typing import Any

from airflow_lite.config.settings import Settings
from airflow_lite.core.clock import plain_utc
from airflow_lite.core.codec import to_json, to_wire
from airflow_lite.core.errors import Conflict, UserError
from airflow_lite.core.graph import Graph
from airflow_lite.core.limits import LARGEST_CONF, LONGEST_NAME, check_shape, too_large
from airflow_lite.core.records import DagRecord, RunOptions, RunRecord
from airflow_lite.core.requests import TriggerRun
from airflow_lite.core.spec import DagSpec
from airflow_lite.core.states import RunType
from airflow_lite.operations.clear import clear_instances
from airflow_lite.operations.drafts import draft_run
from airflow_lite.store import audit, catalog, changes, instances, runs
from airflow_lite.store.database import Db, Store
from airflow_lite.store.retry import retried

_RESERVED_PREFIXES = tuple(f"{kind}__" for kind in RunType if kind is not RunType.MANUAL)
_GENERATED_ID = re.compile(rf"({'|'.join(RunType)})__[\w:.+-]+", re.ASCII)


@retried
def trigger(store: Store, wanted: TriggerRun, *, by: str) -> RunRecord:
    now = store.clock()
    with store.intervening() as db:
        dag = catalog.get(db, wanted.dag_id)
        require_loadable(dag)
        graph = catalog.graph_of(db, dag)
        run = manual_run(store.settings, dag, graph.spec, wanted, now)
        _require_started(graph.spec, run.execution_date)
        if taken := runs.existing(db, dag.dag_id, run.run_id, run.execution_date):
            if not wanted.reset:
                raise Conflict(
                    f"The DAG {dag.dag_id!r} already has a run with that id or logical date: "
                    f"{taken.run_id}. Clear that run to repeat it, or choose another."
                )
            clear_instances(db, instances.in_runs(db, [taken.id]), now)
            run = runs.get(db, dag.dag_id, taken.run_id)
            _follow_parent(db, graph, run)
        else:
            runs.create(db, run, graph)
            _follow_parent(db, graph, run)
            changes.note(db, dag.dag_id, run.id)
        if wanted.note:
            runs.set_note(db, run.id, wanted.note)
        audit.record(db, "trigger", by, now, dag_id=dag.dag_id, run_id=run.run_id)
    return run


def require_loadable(dag: DagRecord) -> None:
    if not dag.is_active:
        raise UserError(f"The DAG {dag.dag_id!r} is no longer defined in {dag.fileloc}.")
    if dag.has_import_errors:
        raise UserError(
            f"The file of the DAG {dag.dag_id!r}, {dag.fileloc}, cannot be loaded. "
            "See `dags list-import-errors`."
        )


def _require_started(spec: DagSpec, date: datetime | None) -> None:
    """Running one task by hand, a test and a backfill may go further back."""
    earliest = spec.window.earliest
    if date and earliest and date < earliest and not spec.parent_dag_id:
        raise UserError(
            f"The logical date {date.isoformat()} is before the start_date of the DAG "
            f"{spec.dag_id!r}, {earliest.isoformat()}. Use a backfill for earlier dates."
        )


def manual_run(
    settings: Settings, dag: DagRecord, spec: DagSpec, wanted: TriggerRun, now: datetime
) -> RunRecord:
    """Check what was asked for, and return the run that it means."""
    date = plain_utc(wanted.logical_date) if wanted.logical_date else None
    after = plain_utc(wanted.run_after) if wanted.run_after else None
    date = date or ((after or now) if spec.era == 2 else None)
    check_conf(settings, spec, wanted.conf)
    run = draft_run(
        dag,
        wanted.run_type,
        named_after=after or date or now,
        logical_date=date,
        interval=wanted.interval or (spec.schedule.manual_interval(date) if date else None),
        run_after=max(filter(None, (after, date, now))),
        now=now,
        conf=wanted.conf,
        external_trigger=True,
    )
    if wanted.run_id:
        _check_run_id(settings, wanted.run_id, wanted.run_type)
        run.run_id = wanted.run_id
    return run


def check_conf(settings: Settings, spec: DagSpec, conf: dict[str, Any]) -> None:
    """Refuse a conf that is too large, or that leaves a param invalid."""
    _check_storable(conf)
    overrides = conf if settings.dag_run_conf_overrides_params else {}
    for name, param in spec.params.items():
        if name not in overrides and not param.has_default:
            raise UserError(f"The param {name!r} has no default, so the conf must give it.")
        if param.schema and (name in overrides or not param.is_default_masked):
            check_param(name, overrides.get(name, param.default), param.schema)


def _check_storable(conf: dict[str, Any]) -> None:
    what = "A run's conf"
    check_shape(conf, what, LARGEST_CONF)
    if len(to_json(conf)) > LARGEST_CONF:
        raise too_large(what, LARGEST_CONF)
    try:
        to_wire(conf)
    except OverflowError:
        raise UserError(f"{what} has a number of more than 64 bits. Put it in quotes.") from None


def check_param(name: str, value: Any, schema: dict[str, Any]) -> None:
    import jsonschema  # Slow to import, and few DAGs have typed params.
    from referencing import Registry

    try:  # An empty registry keeps a `$ref` from being fetched.
        jsonschema.validate(
            value, schema, format_checker=jsonschema.FormatChecker(), registry=Registry()
        )
    except (jsonschema.ValidationError, jsonschema.SchemaError) as error:
        raise UserError(f"The param {name!r} is not valid: {error.message}.") from None


def _check_run_id(settings: Settings, run_id: str, run_type: RunType) -> None:
    pattern = settings.allowed_run_id_pattern
    if run_type is RunType.MANUAL and run_id.startswith(_RESERVED_PREFIXES):
        raise UserError(f"The run id {run_id!r} begins like those that the scheduler makes.")
    if len(run_id) > LONGEST_NAME or not run_id.isprintable():
        raise UserError(f"A run id may have {LONGEST_NAME} printable characters at most.")
    if not (re.match(pattern, run_id) or _GENERATED_ID.fullmatch(run_id)):
        raise UserError(
            f"The run id {run_id!r} does not match {pattern} ([scheduler] allowed_run_id_pattern)."
        )


def _follow_parent(db: Db, graph: Graph, run: RunRecord) -> None:
    """A sub-DAG's run is driven by whoever drives its parent's, also in a backfill."""
    parent_id = graph.spec.parent_dag_id
    if parent_id and (parent := runs.existing(db, parent_id, run.run_id, run.execution_date)):
        runs.set_options(db, run, RunOptions(ignore_pause=parent.options.ignore_pause))
        runs.hand_to(db, [run], runs.owner_of(db, parent.id))
