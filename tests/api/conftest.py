import jsonschema
import pytest
from werkzeug.test import Client

from airflow_lite.config.settings import Settings
from airflow_lite.store import upkeep
from airflow_lite.store.database import Store
from airflow_lite.web.api import openapi
from airflow_lite.web.api.app import create_api
from airflow_lite.web.api.endpoints import ENDPOINTS
from tests.api.history import make_history, token_for
from tests.support.deployment import Deployment


class Caller:
    """Calls the API, and holds each reply to its status and to the OpenAPI document."""

    def __init__(self, app, token):
        self.app, self.client = app, Client(app)
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    def send(self, address, body=None, headers=(), **query):
        method, path = address.split()
        headers = {"Accept": "application/json"} | self.headers | dict(headers)
        path = "/api/v1" + path
        return self.client.open(path, method=method, json=body, query_string=query, headers=headers)

    def __call__(self, address, body=None, status=200, **query):
        response = self.send(address, body, **query)
        assert response.status_code == status, response.text
        if status == 200:
            self._check(*address.split(), response.json)
        return response.json

    def refuses(self, status, address, body=None, **query):
        problem = self(address, body, status, **query)
        assert problem.keys() == {"type", "title", "status", "detail"}
        return problem["detail"]

    def _check(self, method, path, data):
        name, _ = self.app.url_map.bind("").match("/api/v1" + path, method)
        [declared] = [each.path.replace("*", "") for each in ENDPOINTS if each.name == name]
        document = openapi.document()
        content = document["paths"][declared][method.lower()]["responses"]["200"]["content"]
        schema = content["application/json"]["schema"] | {"components": document["components"]}
        jsonschema.Draft202012Validator(schema).validate(data)


@pytest.fixture(scope="session")
def history(tmp_path_factory):
    made = Deployment(tmp_path_factory.mktemp("api") / "home")
    try:
        scheduler = make_history(made)
        scheduler.terminate()
        scheduler.wait()
    finally:
        made.close()
    return made


@pytest.fixture
def store(history, tmp_path):
    """A copy of the history, on which no scheduler works."""
    upkeep.back_up(history.store, tmp_path / "copy.db")
    url = {"AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": f"sqlite:///{tmp_path}/copy.db"}
    copy = Store(Settings(history.env | url))
    yield copy
    copy.close()


@pytest.fixture
def caller(store):
    app = create_api(store)
    app.config["PROPAGATE_EXCEPTIONS"] = True
    return lambda *roles: Caller(app, token_for(store, *roles) if roles else None)


@pytest.fixture
def api(caller):
    return caller("Admin")
