import pytest

from tests.support.deployment import Deployment
from tests.support.mariadb import MariaDB, MySQL
from tests.support.postgres import Postgres
from tests.support.simulation import Simulation

SERVERS = ["postgres", "mariadb", pytest.param("mysql", marks=pytest.mark.slow)]


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    yield server
    server.close()


@pytest.fixture(scope="session")
def mariadb():
    server = MariaDB()
    yield server
    server.close()


@pytest.fixture(scope="session")
def mysql():
    server = MySQL()
    yield server
    server.close()


@pytest.fixture(params=["sqlite", *SERVERS])
def database_url(request, tmp_path):
    """An empty database of each kind that can hold the metadata."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/airflow.db"
    return request.getfixturevalue(request.param).new_database()


@pytest.fixture
def deployment(tmp_path):
    deployed = Deployment(tmp_path / "home")
    yield deployed
    deployed.close()


@pytest.fixture
def sim(tmp_path, database_url):
    simulation = Simulation(tmp_path, database_url)
    yield simulation
    simulation.close()
