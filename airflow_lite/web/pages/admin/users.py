"""Users and their roles."""

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue

from airflow_lite.core.errors import UserError
from airflow_lite.store import accounts
from airflow_lite.store.accounts import Account
from airflow_lite.store.database import Store
from airflow_lite.web import arguments
from airflow_lite.web.auth import users
from airflow_lite.web.auth.guard import actor, requires
from airflow_lite.web.auth.permissions import ADMIN, CREATE, DELETE, EDIT, READ, USERS, all_roles
from airflow_lite.web.context import db, store
from airflow_lite.web.pages.admin.deletion import delete_page
from airflow_lite.web.pages.forms import form_page

blueprint = Blueprint("users", __name__, url_prefix="/users")


@blueprint.get("/list/")
@requires(READ, USERS)
def show() -> str:
    search = arguments.text("search").casefold()
    found = [
        user
        for user in accounts.all_accounts(db())
        if search in f"{user.username} {user.first_name} {user.last_name} {user.email}".casefold()
    ]
    return render_template("admin/users.html", listing=arguments.page().cut(found))


@blueprint.route("/add", methods=["GET", "POST"])
@requires(CREATE, USERS)
def add() -> ResponseReturnValue:
    return _form(Account("", roles=("Viewer",)))


@blueprint.route("/edit", methods=["GET", "POST"])
@requires(EDIT, USERS)
def edit() -> ResponseReturnValue:
    return _form(accounts.get(db(), request.args.get("name", "")))


@blueprint.route("/delete", methods=["GET", "POST"])
@requires(DELETE, USERS)
def delete() -> ResponseReturnValue:
    def delete_another(shared: Store, username: str, *, by: str) -> None:
        if username == by:
            raise UserError("You cannot delete yourself. Ask another admin.")
        users.delete(shared, username, by=by)

    return delete_page("user", delete_another)


def _form(stored: Account) -> ResponseReturnValue:
    def submit() -> str:
        user, password = _sent(stored), request.form.get("password", "")
        if stored.username:
            users.change(store(), user, by=actor())
            if password:
                users.set_password(store(), user.username, password, by=actor())
        else:
            users.create(store(), user, password, by=actor())
        flash(f"Saved the user {user.username}.")
        return url_for(".show")

    return form_page("admin/user.html", submit, stored=stored, roles=all_roles(db()))


def _sent(stored: Account) -> Account:
    user = stored._replace(
        username=stored.username or arguments.text("username"),
        first_name=arguments.text("first_name"),
        last_name=arguments.text("last_name"),
        email=arguments.text("email"),
        roles=tuple(request.form.getlist("roles")),
        is_active=arguments.flag("is_active"),
    )
    gives_up_admin = ADMIN in stored.roles and ADMIN not in user.roles
    if stored.username == actor() and (gives_up_admin or not user.is_active):
        raise UserError("You cannot lock yourself out. Ask another admin.")
    return user
