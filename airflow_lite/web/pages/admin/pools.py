"""Pools, and how full each is."""

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue

from airflow_lite.core.errors import UserError
from airflow_lite.operations import configure
from airflow_lite.store import pools
from airflow_lite.store.pools import PoolRecord
from airflow_lite.store.reports import figures
from airflow_lite.web import arguments
from airflow_lite.web.auth.guard import actor, requires
from airflow_lite.web.auth.permissions import CREATE, DELETE, EDIT, POOLS, READ
from airflow_lite.web.context import db, store
from airflow_lite.web.pages.admin.deletion import delete_page
from airflow_lite.web.pages.forms import form_page

blueprint = Blueprint("pools", __name__, url_prefix="/pool")


@blueprint.get("/list/")
@requires(READ, POOLS)
def show() -> str:
    listing = arguments.page().cut(pools.all_pools(db()))
    uses = {use.pool.pool: use for use in figures.pool_use(db(), listing.rows)}
    return render_template("admin/pools.html", listing=listing, uses=uses, states=figures.IN_POOLS)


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
        if (slots := arguments.whole("slots", least=-1)) is None:
            raise UserError("A pool needs a number of slots. Use -1 for no limit.")
        about = arguments.text("description")
        record = PoolRecord(name, slots, about, arguments.flag("include_deferred"))
        configure.put_pools(store(), [record], by=actor(), only_new=not stored.pool)
        flash(f"Saved the pool {name}.")
        return url_for(".show")

    return form_page("admin/pool.html", submit, stored=stored)
