"""How much of the twenty main providers can be imported, and whether the old paths lead there."""

import json

import pytest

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
from airflow_lite.compat.table import Index

index, results = Index(*provider_names.TABLES, provider_names.DROPPED), {}
for path in index.paths():
    names, whole_modules = index.contents(path)
    for name in [*names, *["__all__"] * bool(whole_modules)]:
        try:
            results[f"{path}:{name}"] = getattr(importlib.import_module(path), name) and None
        except Exception as error:
            results[f"{path}:{name}"] = repr(error)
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
    assert {name: e for name, e in errors.items() if "providers install" not in e} == {}
