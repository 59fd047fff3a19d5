import json

import pytest
from sqlalchemy import insert

from airflow_lite.store import connections, variables
from airflow_lite.store.tables import variable


def test_a_variable_lives_from_post_to_delete(api):
    api("POST /variables", {"key": "a/b", "value": "1", "description": "first"})
    changed = api("PATCH /variables/a/b", {"value": "2", "description": "x"}, update_mask="value")
    assert changed == {"key": "a/b", "value": "2", "description": "first"}
    assert api("GET /variables") == {"variables": [changed], "total_entries": 1}
    api.refuses(400, "PATCH /variables/a/b", {"key": "other", "value": "2"})
    api.refuses(400, "PATCH /variables/a/b", {"value": "2"}, update_mask="description")
    api("DELETE /variables/a/b", status=204)
    api.refuses(404, "GET /variables/a/b")


def test_a_secret_variable_is_masked_and_survives_being_sent_back(api, store):
    for key, value in {"api_token": "hunter22", "db": '{"password": "hunter22"}'}.items():
        shown = api("POST /variables", {"key": key, "value": value})
        api(f"PATCH /variables/{key}", shown), api("POST /variables", shown)
        with store.reading() as db:
            assert variables.find(db, key, store.cipher).value == value
    assert "hunter22" not in json.dumps([api("GET /variables"), api("GET /eventLogs")])


def logins(*pairs):
    return {"key": "logins", "value": json.dumps([{"host": h, "password": p} for h, p in pairs])}


@pytest.mark.parametrize(
    ("hosts", "passwords"),
    [("bcc", "234"), ("cbca", "3241"), ("xbcc", "1234"), ("abc", None), ("xabcc", None)],
    ids=["removed", "reordered", "edited", "one of two alike", "added"],
)
def test_a_mask_in_a_list_keeps_the_secret_of_its_own_item(api, store, hosts, passwords):
    api("POST /variables", before := logins(*zip("abcc", "1234", strict=True)))
    sent = logins(*((host, "***") for host in hosts))
    api("PATCH /variables/logins", sent, status=200 if passwords else 400)
    after = logins(*zip(hosts, passwords, strict=True)) if passwords else before
    with store.reading() as db:
        assert variables.find(db, "logins", store.cipher).value == after["value"]


def test_a_mask_with_no_secret_behind_it_is_not_stored_as_one(api):
    shown = api("POST /variables", {"key": "api_token", "value": "hunter22"})
    assert "'new_token'" in api.refuses(400, "POST /variables", shown | {"key": "new_token"})
    api("POST /connections", {"connection_id": "c", "conn_type": "x", "extra": '{"token": "a"}'})
    renamed = {"extra": '{"api_key": "***"}'}
    assert "'api_key'" in api.refuses(400, "PATCH /connections/c", renamed)
    api("POST /variables", {"key": "style", "value": '{"rule": "***"}'})


def test_a_connection_never_gives_its_secrets_back(api, store):
    extra = '{"region": "north", "api_key": "hunter22"}'
    new = {"connection_id": "db", "conn_type": "postgres", "password": "hunter22", "extra": extra}
    shown = api("POST /connections", new)
    api.refuses(409, "POST /connections", new)
    changed = api("PATCH /connections/db", shown | {"port": 5433})
    listed = api("GET /connections", order_by="-connection_id")
    assert "hunter22" not in json.dumps([shown, changed, listed, api("GET /connections/db")])
    with store.reading() as db:
        stored = connections.find(db, "db", store.cipher)
    assert (stored.password, stored.extra, stored.port) == ("hunter22", extra, 5433)
    assert "not valid JSON" in api.refuses(400, "PATCH /connections/db", {"extra": "{"})
    api("DELETE /connections/db", status=204)


def test_a_pool_lives_from_post_to_delete(api):
    assert api("POST /pools", {"name": "p", "slots": 2})["open_slots"] == 2
    api.refuses(409, "POST /pools", {"name": "p", "slots": 2})
    api("PATCH /pools/p", {"slots": 5, "description": "no"}, update_mask="slots")
    first, _ = api("GET /pools", order_by="-name")["pools"]
    assert (first["slots"], first["description"]) == (5, None)
    api.refuses(400, "DELETE /pools/default_pool")
    api("DELETE /pools/p", status=204)


def test_settings_are_shown_without_secrets(api, store):
    [section] = api("GET /config/section/database/option/sql_alchemy_conn")["sections"]
    assert section["options"] == [{"key": "sql_alchemy_conn", "value": "***"}]
    assert "copy.db" not in json.dumps(api("GET /config"))
    store.settings.expose_config = False
    api.refuses(403, "GET /config")


def test_a_variable_whose_key_is_lost_can_be_stored_again(api, store):
    with store.writing() as db:
        db.execute(insert(variable).values(key="old", val="unreadable", is_encrypted=True))
    assert "another key" in api.refuses(400, "GET /variables/old")
    api("POST /variables", {"key": "old", "value": "new"})
    assert api("GET /variables/old")["value"] == "new"
