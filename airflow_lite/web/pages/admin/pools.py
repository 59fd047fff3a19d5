"""Pools, and how full each is."""

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue

from airflow_lite.core.errors import Conflict, UserError
from airflow_lite.core.states import TaskState
from airflow_lite.operations import configure
from airflow_lite.store import pools
from airflow_lite.store.pools import PoolRecord
from airflow_lite.web import arguments
from airflow_lite.web.auth.guard import actor, requires
from airflow_lite.web.auth.permissions import CREATE, DELETE, EDIT, POOLS, READ
from airflow_lite.web.context import db, store
from airflow_lite.web.pages.admin.deletion import delete_page
from airflow_lite.web.pages.forms import form_page

blueprint = Blueprint("pools", __name__, url_prefix="/pool")
_STATES = (TaskState.RUNNING, TaskState.QUEUED, TaskState.DEFERRED, TaskState.SCHEDULED)


@blueprint.get("/list/")
@requires(READ, POOLS)
def show() -> str:
    slots = {state: pools.slots_in_state(db(), state) for state in _STATES}
    listing = arguments.page().cut(pools.all_pools(db()))
    return render_template("admin/pools.html", listing=listing, slots=slots)


@blueprint.route("/add", methods=["GET", "POST"])
@requires(CREATE, POOLS)
def add() -> ResponseReturnValue:
    return _form(PoolRecord("", 1))


@blueprint.route("/edit", methods=["GET", "POST"])
@requires(EDIT, POOLS)
def edit() -> ResponseReturnValue:
    return _form(pools.get(db(), request.args.get("name", "")))


@blueprint.route("/delete", methods=["GET", "POST"])
@requires(DELETE, POOLS)
def delete() -> ResponseReturnValue:
    return delete_page("pool", configure.delete_pool)


def _form(stored: PoolRecord) -> ResponseReturnValue:
    def submit() -> str:
        name = stored.pool or arguments.text("pool")
        if not stored.pool and any(each.pool == name for each in pools.all_pools(db())):
            raise Conflict(f"There is already a pool {name!r}.")
        if (slots := arguments.whole("slots", least=-1)) is None:
            raise UserError("A pool needs a number of slots. Use -1 for no limit.")
        description, counts_deferred = (
            arguments.text("description"),
            arguments.flag("include_deferred"),
        )
        configure.put_pools(
            store(), [PoolRecord(name, slots, description, counts_deferred)], by=actor()
        )
        flash(f"Saved the pool {name}.")
        return url_for(".show")

    return form_page("admin/pool.html", submit, stored=stored)
