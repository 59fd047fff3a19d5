import jinja2
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.simulation import Simulation, dag, task
from tests.support.waiting import require_program
from tests.web.visiting import Site


@pytest.fixture(scope="session")
def compiled_templates(tmp_path_factory):
    return jinja2.FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))


@pytest.fixture
def site(tmp_path, compiled_templates):
    simulation = Simulation(tmp_path, f"sqlite:///{tmp_path}/airflow.db")
    made = Site(simulation)
    made.app.jinja_env.bytecode_cache = compiled_templates
    made.app.config["PROPAGATE_EXCEPTIONS"] = True
    yield made
    simulation.close()


@pytest.fixture
def admin(site):
    return site.visitor("Admin")


@pytest.fixture
def failed_run(site):
    """The run `r` of `dag`: a has succeeded, b has failed, and c is blocked."""
    site.sim.define(dag(task("a", "b"), task("b", "c"), task("c")))
    site.sim.trigger(run_id="r")
    site.sim.settle()
    site.sim.end("a")
    site.sim.end("b", "failed", error="ValueError: no rows")
    return site.sim.runs()[0]


@pytest.fixture(scope="module")
def browser():
    chromium = require_program("chromium")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
