import json
import stat

import pytest
from cryptography.fernet import Fernet

from airflow_lite.cli.connection_forms import read_connection
from airflow_lite.cli.data_files import read_mapping
from airflow_lite.core.errors import UserError

URI = "postgres://ann:p%40ss@db.invalid:5432/sales?sslmode=require"


def test_variables_are_set_read_and_deleted_in_both_spellings(airflow):
    airflow.out("""variables -s sizes '{"a": 1}'""")
    assert airflow.out("variables --get sizes -j") == "{'a': 1}"
    assert airflow.out("variables get sizes", AIRFLOW_VAR_SIZES="other") == "other"
    assert airflow.out("variables get size -d none") == "none"
    assert "Did you mean 'sizes'?" in airflow.error("variables get size")
    airflow.out("variables -x sizes")
    assert airflow.rows("variables list") == []
    events = airflow.deployment.query("SELECT event, extra FROM log ORDER BY id")
    assert events == [(event, '{"name":"sizes"}') for event in ("variable.set", "variable.delete")]


def test_variables_survive_an_export_unchanged(airflow):
    texts = {"version": "1.10", "quoted": '"a"', "n": "7", "empty": "", "名": "值\n", "on": "true"}
    airflow.out("variables import -", json.dumps(texts | {"list": [1]}))
    airflow.out("variables export first.json")
    exported = airflow.deployment.home / "first.json"
    assert json.loads(exported.read_text()) == texts | {"list": [1], "n": 7, "on": True}
    assert stat.S_IMODE(exported.stat().st_mode) == 0o600
    airflow.out("variables import first.json")
    assert json.loads(airflow.out("variables export -")) == json.loads(exported.read_text())


def test_an_import_is_all_or_nothing(airflow):
    airflow.out("variables set b old")
    given = '{"a": 1, "b": "new"}'
    assert "'b'" in airflow.error("variables import - -a fail", given)
    assert airflow.rows("variables list") == [{"key": "b"}]
    assert airflow.out("variables import - -a skip", given) == "Imported 1 Variable."
    assert airflow.out("variables get b") == "old"
    assert "-2 slots" in airflow.error("pools import -", '{"a": {"slots": 1}, "b": {"slots": -2}}')
    assert [row["pool"] for row in airflow.rows("pools list")] == ["default_pool"]


def test_pools_are_set_exported_and_imported(airflow):
    airflow.out("pool -s etl -1 'No limit'")
    airflow.out("pool -e pools.json")
    airflow.out("pool -x etl")
    airflow.out("pool -i pools.json")
    row = {"pool": "etl", "slots": "-1", "description": "No limit", "include_deferred": "False"}
    assert airflow.rows("pools get etl") == [row]
    assert "slot" in airflow.error("pools import -", '{"etl": {"slot": 1}}')


def test_a_password_is_printed_only_when_asked_for(airflow):
    added = airflow.out(f"connections --add --conn_id sales --conn_uri {URI}")
    listed = airflow.out("connections --list")
    assert "db.invalid" in listed
    assert not any(secret in added + listed for secret in ("p@ss", "p%40ss", "require"))
    [row] = airflow.rows("connections get sales")
    assert (row["password"], row["port"], row["get_uri"]) == ("p@ss", "5432", URI)
    assert "already" in airflow.error("connections add sales --conn-type http")
    assert "Did you mean 'sales'?" in airflow.error("connections delete sale")
    assert "'sales' failed" in airflow.error("connections test sales", AIRFLOW_CONN_SALES="odd://")


def test_connections_survive_an_export_in_every_form(airflow):
    airflow.out("connections import -", json.dumps({"sales": URI}))
    for how in ("c.json", "c.yaml", "c.env", "c.env --serialization-format json"):
        airflow.out(f"connections export {how}")
        exported = read_mapping(str(airflow.deployment.home / how.split()[0]))
        assert read_connection("sales", exported["sales"]) == read_connection("sales", URI)
    other = '{"sales": "http://other"}'
    assert airflow.out("connections import -", other) == "Imported 0 Connections."
    assert airflow.out("connections import - --overwrite", other) == "Imported 1 Connection."


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"conn_type": "http", "pasword": "made-up"}, "Did you mean 'password'?"),
        ({"conn_type": "http", "password": 1234}, "Put text in quotes"),
        ({"conn_type": "http", "port": 70000}, "a port from 0 to 65535"),
        ({"host": "h"}, "needs a conn_type"),
        ({"uri": "a://b", "host": "h"}, "not both"),
        ("made-up@host", "type://login"),
        ("postgres://me:made-up/1@host", "Percent-encode"),
        ("postgres://me:12#made-up@host", "percent-encoded"),
        (["made-up"], "must be a URI"),
    ],
)
def test_a_faulty_connection_is_refused_without_repeating_it(given, expected):
    with pytest.raises(UserError) as refusal:
        read_connection("c", given)
    assert expected in str(refusal.value)
    assert "made-up" not in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("v.json", '{"a": "é"}'.encode("utf-8-sig")),
        ("v.json", '{"a": "é"}'.encode("utf-16")),
        ("v.YML", "a: é\r\n".encode("utf-16")),
        (".env", "# note\r\n\r\nexport a = 'é'\r\n".encode("utf-8-sig")),
    ],
)
def test_files_are_read_as_editors_save_them(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert read_mapping(str(tmp_path / name)) == {"a": "é"}


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("v.json", b'{"a": 1, "a": 2}', "'a' is given twice"),
        ("v.json", b'{"a": 1,}', "line 1"),
        ("v.json", b"[]", "one object"),
        ("v.json", '{"a": "é"}'.encode("cp1252"), "Save it as UTF-8"),
        ("v.yaml", b"a: 1\nb: [", "line 2"),
        ("v.env", b"a=1\nb", "line 2"),
    ],
)
def test_a_faulty_file_is_refused_with_the_place(tmp_path, name, data, expected):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(UserError, match=expected):
        read_mapping(str(tmp_path / name))


def test_rotating_the_key_frees_secrets_from_the_old_one(airflow):
    old, new = (Fernet.generate_key().decode() for _ in range(2))
    airflow.out("variables set a b", AIRFLOW__CORE__FERNET_KEY=old)
    airflow.out(f"connections add c --conn-uri {URI}", AIRFLOW__CORE__FERNET_KEY=old)
    assert "another key" in airflow.error("rotate-fernet-key", AIRFLOW__CORE__FERNET_KEY=new)
    airflow.out("rotate_fernet_key", AIRFLOW__CORE__FERNET_KEY=f"{new},{old}")
    assert airflow.out("variables get a", AIRFLOW__CORE__FERNET_KEY=new) == "b"
    assert "p@ss" in airflow.out("connections get c", AIRFLOW__CORE__FERNET_KEY=new)


def test_listing_connections_hides_the_secrets_in_a_host(airflow):
    airflow.out("connections add c --conn-type http --conn-host https://me:s3cr@h/?token=t0k3n")
    [row] = airflow.rows("connections list")
    assert row["host"] == "https://me:***@h/?token=***"
    assert "s3cr" not in row["get_uri"]


def test_the_variables_of_a_yaml_file_are_stored_as_they_are_written(airflow):
    airflow.deployment.write("v.yaml", "version: 1.10\nNO: 012\nat: 12:30\nsizes: [1, 2]")
    airflow.out("variables import v.yaml")
    stored = json.loads(airflow.out("variables export -"))
    assert stored == {"version": "1.10", "NO": "012", "at": "12:30", "sizes": [1, 2]}
    airflow.deployment.write("v.yaml", "a: 1\na: 2")
    assert "'a' is given twice" in airflow.error("variables import v.yaml")


def test_json_is_not_exported_under_a_name_that_cannot_be_imported(airflow, tmp_path):
    assert "ends in .json" in airflow.error(f"variables export {tmp_path}/all.env")
