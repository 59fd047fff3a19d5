import pytest

from tests.conftest import SERVERS
from tests.support.brokers import Redis
from tests.support.machines import Machines


@pytest.fixture(params=SERVERS)
def server(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def machines(tmp_path, request):
    """On PostgreSQL or, in a test that asks for `server`, on each kind."""
    kind = "server" if "server" in request.fixturenames else "postgres"
    cluster = Machines(tmp_path, request.getfixturevalue(kind).new_database())
    yield cluster
    cluster.close()


@pytest.fixture
def redis():
    broker = Redis()
    yield broker
    broker.close()


@pytest.fixture
def on_celery(machines, redis):
    machines.settings |= {"core__executor": "CeleryExecutor", "celery__broker_url": redis.url}
    return machines
