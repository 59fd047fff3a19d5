"""Reads what a request asks for, and builds the addresses that differ from it."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from typing import Any
from urllib.parse import quote, unquote, urlencode

from flask import g, request, url_for

from airflow_lite.config.option import time_zone
from airflow_lite.core.clock import zone_info
from airflow_lite.core.errors import UserError
from airflow_lite.store.reports.paging import Page
from airflow_lite.web.context import settings

_LARGEST = 2**31 - 1
_YEARS = range(1900, 9000)
_LOCAL_PATH = re.compile(r"/(?![/\\])[^\\\x00-\x20\x7f]*")
_SPLIT_OFFSET = re.compile(r"(:\d\d(?:\.\d+)?) (?=\d\d:?\d\d$)")


def text(name: str) -> str:
    return request.values.get(name, "").strip().replace("\r\n", "\n")


def flag(name: str) -> bool:
    return text(name).lower() in ("1", "true", "on")


def choice(name: str, choices: Collection[str], default: str) -> str:
    given = text(name) or default
    if given != default and given not in choices:
        raise UserError(f"{name} cannot be {given!r}. Use one of {', '.join(choices)}.")
    return given


def whole(name: str, *, least: int = 0, most: int = _LARGEST) -> int | None:
    return _whole(name, text(name), least, most) if text(name) else None


def row_ids() -> list[int]:
    if not (given := request.values.getlist("id")):
        raise UserError("Select at least one row first.")
    return [_whole("id", each, 0, 2**63 - 1) for each in given]


def _whole(name: str, given: str, least: int, most: int) -> int:
    with suppress(ValueError):
        if least <= (number := int(given)) <= most:
            return number
    raise UserError(f"{name} must be a whole number from {least} to {most}, not {given!r}.")


def moment(name: str) -> datetime | None:
    """A date that names no zone is in the viewer's."""
    return parse_moment(text(name), viewer_zone()) if text(name) else None


def parse_moment(given: str, usual_zone: tzinfo) -> datetime:
    with suppress(ValueError):
        # The plus sign of an offset becomes a space in an address that was not escaped.
        parsed = datetime.fromisoformat(_SPLIT_OFFSET.sub(r"\1+", given))
        if parsed.year in _YEARS:
            return parsed.replace(tzinfo=parsed.tzinfo or usual_zone).astimezone(UTC)
    raise UserError(f"{given!r} is not a date. Write it like 2024-01-31 or 2024-01-31T06:00.")


def page(size: int | None = None, name: str = "page") -> Page:
    return Page(whole(name, least=1, most=10**6) or 1, size or settings().page_size or 1)


def viewer_zone() -> tzinfo:
    if "zone" not in g:
        g.zone = zone_info(settings().default_ui_timezone)
        if chosen := request.cookies.get("zone"):
            with suppress(ValueError):
                g.zone = zone_info(time_zone(unquote(chosen)))
    zone: tzinfo = g.zone
    return zone


def query(**changes: Any) -> str:
    """Return this request's query with some values replaced. None removes one."""
    merged = request.args.to_dict(flat=False) | changes
    return urlencode({k: v for k, v in merged.items() if v is not None}, doseq=True, safe=":")


def here(**changes: Any) -> str:
    return moved_to(quote(request.script_root + request.path), **changes)


def moved_to(path: str, /, **changes: Any) -> str:
    """Return another path with this request's query."""
    return f"{path}?{query(**changes)}".removesuffix("?")


def next_address() -> str:
    """Return where to go after a form. Only a path on this site is accepted."""
    if _LOCAL_PATH.fullmatch(text("next")):
        return text("next")
    if dag_id := (request.view_args or {}).get("dag_id"):
        return url_for("grid.show", dag_id=dag_id, dag_run_id=text("dag_run_id") or None)
    return url_for("home.dag_list")
