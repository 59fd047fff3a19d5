"""How much of the twenty main providers can be imported, and whether the old paths lead there."""

import json

import pytest

from airflow_lite.sdk.datasets import REWRITTEN_SCHEMES
from tests.providers.conftest import MAIN
from tests.providers.environments import run

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]

_CENSUS = """
import importlib, json, pathlib, sys

kinds, results = {"hooks", "operators", "sensors", "transfers"}, {}
for name in sys.argv[1:]:
    package = importlib.import_module("airflow.providers." + name.replace("-", "."))
    root = pathlib.Path(package.__path__[0])
    for path in sorted(root.rglob("*.py")):
        parts = path.relative_to(root).with_suffix("").parts
        if kinds.intersection(parts[:-1]) and parts[-1] != "__init__":
            module = ".".join([package.__name__, *parts])
            try:
                results[module] = importlib.import_module(module) and None
            except Exception as error:
                results[module] = repr(error)
print(json.dumps(results))
"""

_OLD_NAMES = """
import importlib, json
from airflow_lite.compat import provider_names
from airflow_lite.compat.restoring import classes
from airflow_lite.compat.table import Index

index, results = Index(*provider_names.TABLES, *classes.TABLES), {}
for path in index.paths():
    names, whole_modules = index.contents(path)
    for name in [*names, *["__all__"] * bool(whole_modules)]:
        try:
            results[f"{path}:{name}"] = getattr(importlib.import_module(path), name) and None
        except Exception as error:
            results[f"{path}:{name}"] = repr(error)
print(json.dumps(results))
"""

_GONE = """
import json
from airflow_lite.compat.unsupported import GONE

cases = {path: advice for paths, advice in GONE.items() for path in paths.split()}
cases["airflow.providers.openlineage.plugins.listener"] = cases.pop("airflow.providers.openlineage")
cases["airflow.contrib.operators.gcp_vision_operator.CloudVisionProductGetOperator"] = (
    "operators.vision.CloudVisionGetProductOperator"
)
results = dict.fromkeys(cases, "It imports.")
for path, advice in cases.items():
    try:
        exec("from {0} import {2}".format(*path.rpartition(".")))
    except Exception as error:
        results[path] = None if advice in str(error) else repr(error)
print(json.dumps(results))
"""

_OLD_ARGUMENTS = """
import importlib, inspect, json
from airflow_lite.compat.restoring.arguments import OLD_ARGUMENTS
from airflow_lite.sdk.default_args import accepted_arguments

results = {}
for targets, old in OLD_ARGUMENTS.items():
    for path, _, names in (target.partition(":") for target in targets.split()):
        module = importlib.import_module(f"airflow.providers.{path}")
        for owner, _, method in (name.partition(".") for name in names.split(",")):
            kind, wanted = getattr(module, owner), {n for n in old.values() if isinstance(n, str)}
            if method:
                lacks = not wanted & set(inspect.signature(getattr(kind, method)).parameters)
            else:
                lacks = wanted - accepted_arguments(kind)
            results[f"{owner}.{method}"] = str(lacks) if lacks else None
print(json.dumps(results))
"""

_SCHEMES = """
import contextlib, json
from urllib.parse import urlsplit
from airflow.providers_manager import ProvidersManager

results = {}
for scheme, handler in ProvidersManager().asset_uri_handlers.items():
    results[scheme] = None
    for depth in range(4):
        parts = urlsplit(f"{scheme}://Host" + "/Name" * depth)
        with contextlib.suppress(ValueError):
            results[scheme] = results[scheme] or handler(parts) != parts
print(json.dumps(results))
"""


def errors_of(script, pipeline, *arguments):
    """Return how many things the script tried, and the error of each that failed."""
    output = run(pipeline.airflow.with_name("python"), "-c", script, *arguments, env=pipeline.env)
    results = json.loads(output.splitlines()[-1])
    return len(results), {name: error for name, error in results.items() if error}


def test_98_percent_of_the_modules_import_and_none_lacks_a_core_name(pipeline):
    count, errors = errors_of(_CENSUS, pipeline, *MAIN)

    print(f"{count - len(errors)} of {count} modules import.", *errors.items(), sep="\n")
    assert count > 400
    assert len(errors) <= 0.02 * count
    assert all("AirflowOptionalProviderFeatureException" in error for error in errors.values())


def test_each_old_path_leads_to_its_class_or_to_an_install_command(pipeline):
    count, errors = errors_of(_OLD_NAMES, pipeline)

    assert count - len(errors) > 200
    assert {name: e for name, e in errors.items() if "install" not in e} == {}


def test_each_class_that_is_gone_names_its_replacement(pipeline):
    _, errors = errors_of(_GONE, pipeline)

    assert {name: e for name, e in errors.items() if "beam" not in e} == {}


def test_each_old_argument_belongs_to_a_class_that_has_its_successor(pipeline):
    count, errors = errors_of(_OLD_ARGUMENTS, pipeline)

    assert count > 50
    assert errors == {}


def test_providers_rewrite_the_uris_of_no_other_schemes_than_those_known(pipeline):
    count, errors = errors_of(_SCHEMES, pipeline)

    assert count > 15
    assert set(errors) == REWRITTEN_SCHEMES
