"""Reads the JSON that people type, send and upload."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from airflow_lite.core.errors import UserError
from airflow_lite.core.limits import LARGEST_IMPORT, check_shape, too_deep


@contextmanager
def reading(what: str, form: str) -> Iterator[None]:
    """Turn the errors of a parser into the user's."""
    try:
        yield
    except UnicodeDecodeError:
        raise UserError(f"{what} is not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise too_deep(what) from None
    except ValueError as error:
        raise UserError(f"{what} is not valid {form}: {error}.") from None


def parse_json(given: str | bytes, what: str, *, is_export: bool = False) -> Any:
    """An export may hold NaN, as Airflow's do. A name that it gives twice would lose an entry."""
    text = given.removeprefix("\ufeff") if isinstance(given, str) else given
    with reading(what, "JSON"):
        value = json.loads(text, object_pairs_hook=without_repeats if is_export else None)
        check_shape(value, what, LARGEST_IMPORT)
    try:
        json.dumps(value, ensure_ascii=False, allow_nan=is_export).encode()
    except UnicodeEncodeError:
        raise UserError(f"{what} is not valid JSON: it has text that is not Unicode.") from None
    except ValueError:
        raise UserError(f"{what} is not valid JSON: it contains NaN or Infinity.") from None
    return value


def parse_object(given: str | bytes, what: str, *, is_export: bool = False) -> dict[str, Any]:
    """Nothing at all is an empty object."""
    value = parse_json(given, what, is_export=is_export) if given else {}
    if not isinstance(value, dict):
        raise UserError(f'{what} must be a JSON object, such as {{"size": 2}}.')
    return value


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(mapping := dict(pairs)) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise ValueError(f"{name!r} is given twice")
    return mapping
