"""What the text of a DAG file says that it needs. Loading it shows only the first thing lacking."""

import ast
import re
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple

from airflow_lite.compat.provider_names import install_advice
from airflow_lite.compat.unsupported import advice_for

_PACKAGE = re.compile(r"apache-airflow-providers(?:-\w+)+")
_MISSING_VARIABLE = re.compile(r"Variable (\S+) does not exist")
_TEMPLATE = re.compile(r"\{[{%].*?[}%]\}", re.DOTALL)
_TEMPLATE_VARIABLE = re.compile(
    r"""\bvar\.(?:value|json)\.(?:get\(\s*['"]([^'"]+)['"]\s*\)|(?!get\b)(\w+))"""
)
_UNSUPPORTED = re.compile(r"airflow-lite does not have .*|.*\bnot supported\b.*")


class Needs(NamedTuple):
    providers: list[str]
    """Packages that are not installed."""
    variables: list[str]
    """Keys that are read with no default."""
    unsupported: list[str]


def needs_of(source: str, templates: list[str], error: str) -> Needs:
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError):
        nodes = []
    # A file that loads has dealt with any import that fails, as in `except ImportError`.
    paths = [prefix for path in _imports(nodes) for prefix in _prefixes(path)] if error else []
    advice = " ".join(filter(None, map(_install_advice, paths)))
    texts = [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    variables = {*_read_in_code(nodes), *_read_in_templates(texts + templates)}
    lacking = {f"airflow-lite does not have {p}. {advice_for(p)}" for p in paths if advice_for(p)}
    return Needs(
        providers=sorted(set(_PACKAGE.findall(f"{error} {advice}"))),
        variables=sorted(variables.union(_MISSING_VARIABLE.findall(error))),
        unsupported=sorted(lacking.union(_UNSUPPORTED.findall(error.rpartition("\n")[2]))),
    )


def _imports(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _prefixes(path: str) -> list[str]:
    parts = path.split(".")
    return [".".join(parts[:length]) for length in range(2, len(parts) + 1)]


def _install_advice(module: str) -> str | None:
    advice = install_advice(module)
    if advice is None:
        return None
    import_module("airflow")  # It serves the providers that are built in.
    try:
        return None if find_spec(module) else advice
    except ImportError:
        return advice


def _read_in_code(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-2:] == [
            "Variable",
            "get",
        ]:
            named = {keyword.arg: keyword.value for keyword in node.keywords}
            key = node.args[0] if node.args else named.get("key")
            has_default = len(node.args) > 1 or named.keys() & {"default", "default_var", None}
            if isinstance(key, ast.Constant) and not has_default:
                yield str(key.value)


def _read_in_templates(texts: list[str]) -> Iterator[str]:
    for expression in (found for text in texts for found in _TEMPLATE.findall(text)):
        yield from (quoted or name for quoted, name in _TEMPLATE_VARIABLE.findall(expression))
