"""`users`."""

import json
from typing import Any

import click
import msgspec

from airflow_lite.cli import options
from airflow_lite.cli.data_files import read_list, write_export
from airflow_lite.cli.deployment import actor, open_store
from airflow_lite.cli.output import note, show
from airflow_lite.core.errors import Conflict, NotFound, UserError
from airflow_lite.core.wording import counted
from airflow_lite.store import accounts
from airflow_lite.store.accounts import Account
from airflow_lite.store.database import Store
from airflow_lite.web.auth import users


class _Listed(msgspec.Struct):
    """A user as Airflow's `users export` writes one."""

    username: str
    firstname: str
    lastname: str
    email: str
    roles: tuple[str, ...]


def _password_options(command: Any) -> Any:
    given = click.option("-p", "--password", help="Without it, you are asked for one.")
    random = click.option("--use-random-password", is_flag=True, help="Make one, and print it.")
    return given(random(command))


def _which_user(command: Any) -> Any:
    by_name = click.option("-u", "--username", help="The user's name.")
    return by_name(click.option("-e", "--email", help="Or the user's email address.")(command))


_role_option = click.option("-r", "--role", required=True, help="Admin, Op, User, Viewer or yours.")


@click.command()
@click.option("-u", "--username", required=True, help="The name to sign in with.")
@click.option("-f", "--firstname", default="", help="The first name.")
@click.option("-l", "--lastname", default="", help="The last name.")
@click.option("-e", "--email", default="", help="The email address.")
@_role_option
@_password_options
def create(
    username: str, firstname: str, lastname: str, email: str, role: str, **password_options: Any
) -> None:
    """Make a user. One that exists is left as it is."""
    new = Account(username, firstname, lastname, email, (role,))
    store, password = open_store(create=True), _password(**password_options)
    try:
        users.create(store, new, password, by=actor())
    except Conflict:  # As in Airflow this is no error, since start-up scripts repeat the command.
        click.echo(f"{username} already exists, and is left as it is.")
        return
    click.echo(f'User "{username}" created with role "{role}"')
    _tell_if_random(password, **password_options)


@click.command()
@options.output_option
def list_users(output: str) -> None:
    """List the users."""
    with open_store().reading() as db:
        names = ("id", "username", "email", "first_name", "last_name", "roles")
        show(({n: getattr(user, n) for n in names} for user in accounts.all_accounts(db)), output)


@click.command()
@_which_user
def delete(username: str | None, email: str | None) -> None:
    """Delete a user."""
    store = open_store()
    user = _find(store, username, email)
    users.delete(store, user.username, by=actor())
    click.echo(f'User "{user.username}" deleted')


@click.command()
@_which_user
@_password_options
def reset_password(username: str | None, email: str | None, **password_options: Any) -> None:
    """Set a user's password, which ends their sessions."""
    store = open_store()
    user, password = _find(store, username, email), _password(**password_options)
    users.set_password(store, user.username, password, by=actor())
    click.echo(f'User "{user.username}" password reset successfully')
    _tell_if_random(password, **password_options)


@click.command()
@_which_user
@_role_option
def add_role(username: str | None, email: str | None, role: str) -> None:
    """Give a user a role."""
    store = open_store()
    user = _find(store, username, email)
    users.change(store, user._replace(roles=tuple({*user.roles, role})), by=actor())
    click.echo(f'User "{user.username}" added to role "{role}"')


@click.command()
@_which_user
@_role_option
def remove_role(username: str | None, email: str | None, role: str) -> None:
    """Take a role from a user."""
    store = open_store()
    user = _find(store, username, email)
    if role not in user.roles:
        raise NotFound(f"The user {user.username!r} does not have the role {role!r}.")
    users.change(store, user._replace(roles=tuple(set(user.roles) - {role})), by=actor())
    click.echo(f'User "{user.username}" removed from role "{role}"')


@click.command()
@click.argument("file")
def export(file: str) -> None:
    """Write the users, without their passwords, to a JSON file."""
    with open_store().reading() as db:
        listed = [_Listed(*user[:5]) for user in accounts.all_accounts(db)]
    write_export(
        file, json.dumps(msgspec.to_builtins(listed), indent=4), counted(len(listed), "user")
    )


@click.command()
@click.argument("file")
def import_users(file: str) -> None:
    """Make or update the users of a JSON file. A new one needs `users reset-password`."""
    listed = read_list(file, _Listed, "users")
    store = open_store(create=True)
    made = users.put_all(store, [Account(*msgspec.structs.astuple(e)) for e in listed], by=actor())
    click.echo(f"Made {counted(len(made), 'user')} and updated {len(listed) - len(made)}.")
    if made:
        note(f"These can sign in once `users reset-password` has been run: {', '.join(made)}")


def _find(store: Store, username: str | None, email: str | None) -> Account:
    if bool(username) == bool(email):
        raise UserError("Name the user with either --username or --email.")
    with store.reading() as db:
        if username:
            return accounts.get(db, username)
        found = [user for user in accounts.all_accounts(db) if user.email == email]
    if len(found) != 1:
        raise NotFound(f"{len(found) or 'No'} users have the address {email!r}. Use --username.")
    return found[0]


def _password(password: str | None, use_random_password: bool) -> str:
    if use_random_password and password is not None:
        raise UserError("Give either --password or --use-random-password.")
    if use_random_password:
        return users.random_password()
    if password is not None:
        return password
    return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))


def _tell_if_random(made: str, password: str | None, use_random_password: bool) -> None:
    if use_random_password:
        click.echo(f"Password: {made}")
