"""`roles`."""

import json
from itertools import product
from typing import Any

import click
import msgspec

from airflow_lite.cli import options
from airflow_lite.cli.data_files import read_list, write_export
from airflow_lite.cli.deployment import actor, open_store
from airflow_lite.cli.output import show
from airflow_lite.core.wording import counted
from airflow_lite.store import accounts
from airflow_lite.web.auth import users
from airflow_lite.web.auth.permissions import BUILT_IN_ROLES, all_roles


class _Listed(msgspec.Struct):
    """A role's actions on one resource, separated by commas."""

    name: str
    resource: str = ""
    action: str = ""


_names = click.argument("names", metavar="ROLE...", nargs=-1, required=True)


def _permission_options(command: Any) -> Any:
    shared: dict[str, Any] = {"multiple": True, "required": True}
    action = click.option("-a", "--action", "actions", help="Such as can_read.", **shared)
    resource = click.option("-r", "--resource", "resources", help="Such as DAG:etl.", **shared)
    return _names(action(resource(command)))


@click.command()
@click.option("-p", "--permission", is_flag=True, help="Also list what each role allows.")
@options.output_option
def list_roles(permission: bool, output: str) -> None:
    """List the roles."""
    with open_store().reading() as db:
        roles = all_roles(db)
    if permission:
        show(map(msgspec.structs.asdict, _by_resource(roles)), output)
    else:
        show(({"name": name} for name in sorted(roles)), output)


@click.command()
@_names
def create(names: tuple[str, ...]) -> None:
    """Make roles, which allow nothing until a DAG's access_control or `add-perms` says so."""
    store = open_store(create=True)
    added = sum(users.create_role(store, name, by=actor()) for name in names)
    click.echo(f"Added {counted(added, 'role')}")


@click.command()
@_names
def delete(names: tuple[str, ...]) -> None:
    """Delete roles, and take them from their users."""
    store = open_store()
    for name in names:
        users.delete_role(store, name, by=actor())
    click.echo(f"Deleted {counted(len(names), 'role')}")


@click.command()
@_permission_options
def add_perms(names: tuple[str, ...], actions: tuple[str, ...], resources: tuple[str, ...]) -> None:
    """Allow roles these actions on these resources."""
    store = open_store()
    for name in names:
        users.change_role(store, name, grant=[*product(actions, resources)], by=actor())
        click.echo(f"Added the permissions to the role {name}")


@click.command()
@_permission_options
def del_perms(names: tuple[str, ...], actions: tuple[str, ...], resources: tuple[str, ...]) -> None:
    """Take these actions on these resources from roles."""
    store = open_store()
    for name in names:
        users.change_role(store, name, revoke=[*product(actions, resources)], by=actor())
        click.echo(f"Removed the permissions from the role {name}")


@click.command()
@click.argument("file")
@click.option("-p", "--pretty", is_flag=True, help="Indent the file.")
def export(file: str, pretty: bool) -> None:
    """Write your own roles, with their permissions, to a JSON file."""
    with open_store().reading() as db:
        roles = accounts.custom_roles(db)
    text = json.dumps(msgspec.to_builtins(_by_resource(roles)), indent=4 if pretty else None)
    write_export(file, text, counted(len(roles), "role"))


@click.command()
@click.argument("file")
def import_roles(file: str) -> None:
    """Make the roles of a JSON file, and add its permissions to them."""
    entries = read_list(file, _Listed | str, "roles")
    listed = [_Listed(each) if isinstance(each, str) else each for each in entries]
    listed = [each for each in listed if each.name not in BUILT_IN_ROLES]
    store = open_store(create=True)
    for each in listed:
        users.create_role(store, each.name, by=actor())
        if granted := [(action, each.resource) for action in each.action.split(",") if action]:
            users.change_role(store, each.name, grant=granted, by=actor())
    click.echo(f"Imported {counted(len({each.name for each in listed}), 'role')}")


def _by_resource(roles: dict[str, Any]) -> list[_Listed]:
    return [
        _Listed(name, resource, ",".join(sorted(a for a, r in granted if r == resource)))
        for name, granted in sorted(roles.items())
        for resource in sorted({resource for _, resource in granted}) or [""]
    ]
