"""Signing in and out, and changing one's own password."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from airflow_lite.core.errors import UserError
from airflow_lite.store.accounts import Account
from airflow_lite.web.arguments import next_address, text
from airflow_lite.web.auth import sessions, users
from airflow_lite.web.auth.credentials import authenticate
from airflow_lite.web.auth.guard import actor, public, signed_in
from airflow_lite.web.context import store
from airflow_lite.web.pages.forms import form_page

blueprint = Blueprint("account", __name__)


@blueprint.route("/login/", methods=["GET", "POST"])
@public
def login() -> ResponseReturnValue:
    def sign_in() -> str:
        if (account := _owner(text("username"), "password")) is None:
            raise UserError("The username or the password is wrong.")
        sessions.begin(account)
        return next_address()

    if request.method == "GET" and sessions.current_account():
        return redirect(next_address())
    return form_page("login.html", sign_in, bare=True)


@blueprint.route("/logout/", methods=["GET", "POST"])
@signed_in
def logout() -> ResponseReturnValue:
    if request.method == "GET":
        return render_template("logout.html")
    sessions.end()
    return redirect(url_for(".login"))


@blueprint.route("/password", methods=["GET", "POST"])
@signed_in
def password() -> ResponseReturnValue:
    def change() -> str:
        if (account := _owner(actor(), "current")) is None:
            raise UserError("The current password is wrong.")
        if request.form.get("password") != request.form.get("again"):
            raise UserError("The two new passwords differ.")
        users.set_password(store(), actor(), request.form.get("password", ""), by=actor())
        sessions.begin(account)
        flash("Your password is changed, and your other sessions have ended.")
        return next_address()

    return form_page("password.html", change)


def _owner(username: str, password_field: str) -> Account | None:
    given = request.form.get(password_field, "")
    return authenticate(store(), username, given, request.remote_addr or "")
