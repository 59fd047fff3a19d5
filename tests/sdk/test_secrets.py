"""Variables, Connections and settings as DAG files read them."""

import pytest

from airflow_lite.sdk.configuration import conf
from airflow_lite.sdk.connection import Connection
from airflow_lite.sdk.exceptions import AirflowConfigException, AirflowException
from airflow_lite.sdk.masking import redact
from airflow_lite.sdk.secrets import BaseSecretsBackend
from airflow_lite.sdk.variable import Variable


class Safe(BaseSecretsBackend):
    def __init__(self, holds):
        self.holds = holds

    def get_variable(self, key):
        return self.holds.get(key)

    def get_conn_value(self, conn_id):
        return self.holds.get(conn_id)


def test_a_backend_comes_before_the_environment_and_the_database(configure, monkeypatch):
    holds = '{"holds": {"first": "backend", "db": "mysql://db.invalid"}}'
    configure(secrets__backend=f"{__name__}.Safe", secrets__backend_kwargs=holds)
    for key in ("first", "second", "third"):
        Variable.set(key, "database")
    monkeypatch.setenv("AIRFLOW_VAR_FIRST", "environment")
    monkeypatch.setenv("AIRFLOW_VAR_SECOND", "environment")
    found = [Variable.get(key) for key in ("first", "second", "third")]
    assert found == ["backend", "environment", "database"]
    assert Connection.get("db").host == "db.invalid"


def test_both_spellings_of_a_default_work():
    assert (Variable.get("absent", None), Variable.get("absent", default=1)) == (None, 1)
    with pytest.raises(KeyError, match="absent"):
        Variable.get("absent")


def test_secrets_are_masked_once_they_are_read(monkeypatch):
    monkeypatch.setenv("AIRFLOW_VAR_API_KEY", "one-made-up")
    monkeypatch.setenv("AIRFLOW_VAR_SHOP", '{"token": "two-made-up", "name": "visible"}')
    monkeypatch.setenv("AIRFLOW_CONN_DB", "mysql://ann:three-made-up@h?private_key=four-made-up")
    Variable.get("api_key"), Variable.get("shop"), Connection.get("db")
    text = "one-made-up two-made-up three-made-up four-made-up visible"
    assert redact(text) == "*** *** *** *** visible"


@pytest.mark.parametrize(
    "uri",
    [
        "postgres://ann:p%40ss%2F@Db.invalid:5432/sales?sslmode=require",
        "http://https://api.invalid:8443",
        "google-cloud-platform:///?__extra__=%7B%22n%22%3A+1%7D",
        "sqlite://%2Ftmp%2Fa.db",
        "redis://:secret@cache.invalid",
    ],
)
def test_a_uri_comes_back_as_it_was(uri):
    assert Connection("c", uri=uri).get_uri() == uri


def test_a_faulty_uri_is_reported_without_its_password():
    with pytest.raises(AirflowException, match="Percent-encode") as caught:
        Connection("c", uri="mysql://ann:made/up@db.invalid")
    assert "made" not in str(caught.value)


def test_conf_finds_a_setting_in_its_old_and_new_places(configure):
    configure(core__dag_concurrency=3, shop__sizes="s, m")
    assert conf.getint("core", "max_active_tasks_per_dag") == 3
    assert conf.getlist("shop", "sizes") == ["s", "m"]
    with pytest.raises(AirflowConfigException, match="AIRFLOW__SHOP__COLOUR"):
        conf.get("shop", "colour")
