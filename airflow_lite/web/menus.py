"""The menus of the top bar, with only what the user may open."""

from flask import current_app, url_for

from airflow_lite.web.auth import permissions as can
from airflow_lite.web.auth.guard import access

_ENTRIES = (
    ("Browse", "DAG runs", "browse.runs", None),
    ("Browse", "Task instances", "browse.instances", None),
    ("Browse", "Required actions", "answer.waiting", None),
    ("Browse", "SLA misses", "browse.sla_misses", None),
    ("Browse", "DAG dependencies", "datasets.dependencies", None),
    ("Browse", "Workers", "workers.show", can.POOLS),
    ("Browse", "Audit log", "browse.audit_log", can.AUDIT_LOG),
    ("Admin", "Connections", "connections.show", can.CONNECTIONS),
    ("Admin", "Variables", "variables.show", can.VARIABLES),
    ("Admin", "Pools", "pools.show", can.POOLS),
    ("Admin", "Users", "users.show", can.USERS),
    ("Admin", "Configuration", "configuration.show", can.CONFIGURATION),
)


def menus() -> dict[str, list[tuple[str, str]]]:
    """Return each menu's labels and addresses."""
    found: dict[str, list[tuple[str, str]]] = {}
    for menu, label, endpoint, resource in _ENTRIES:
        if resource is None or access().may(can.READ, resource):
            found.setdefault(menu, []).append((label, url_for(endpoint)))
    if access().may(can.READ, can.PLUGINS):
        for label, address, menu in current_app.extensions.get("menu_links", ()):
            found.setdefault(menu or "Plugins", []).append((label, address))
    return found
