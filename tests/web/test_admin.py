"""Connections, Variables, pools, users and the configuration."""

import io
import json

from airflow_lite.store import connections, pools, variables
from tests.web.visiting import words


def stored(site, module, name):
    with site.store.reading() as db:
        return module.find(db, name, site.store.cipher)


def test_a_connections_secrets_are_never_sent_back_and_survive_an_edit(site, admin):
    extra = '{"token": "s3cret", "region": "eu"}'
    fields = {"conn_id": "a/b", "conn_type": "http", "password": "s3cret"}
    assert "s3cret" not in admin.post("/connection/add", **fields, port="x").text
    admin.submit("/connection/add", **fields, extra=extra)
    assert admin.post("/connection/add", **fields).status_code == 409
    for page in ("/connection/list/", "/connection/edit?name=a/b", "/log/list/"):
        assert "s3cret" not in admin.get(page).text
    edited = '{"token": "***", "region": "us"}'
    admin.submit("/connection/edit?name=a/b", conn_type="http", host="h", extra=edited)
    kept = stored(site, connections, "a/b")
    assert (kept.host, kept.password) == ("h", "s3cret")
    assert json.loads(kept.extra) == {"token": "s3cret", "region": "us"}
    admin.submit("/connection/edit?name=a/b", conn_type="http", remove_password="on")
    assert stored(site, connections, "a/b").password is None
    admin.submit("/connection/delete?name=a/b")
    assert stored(site, connections, "a/b") is None


def test_a_secret_variable_is_hidden_and_survives_an_edit(site, admin):
    admin.submit("/variable/add", key="db_password", value="s3cret")
    for page in ("/variable/list/", "/variable/edit?name=db_password"):
        assert "s3cret" not in admin.get(page).text
    admin.submit("/variable/edit?name=db_password", value="***", description="About")
    assert stored(site, variables, "db_password") == ("db_password", "s3cret", "About")


def test_variables_are_imported_and_exported_with_secrets_only_if_asked(admin):
    def upload(data, **fields):
        return admin.post("/variable/import", file=(io.BytesIO(data), "v.json"), **fields)

    document = {"plain": "text", "nested": {"a": [1]}, "api_key": "s3cret"}
    assert upload(json.dumps(document).encode()).status_code == 302
    assert upload(b'{"plain": "other"}', if_exists="skip").status_code == 302
    assert "not UTF-8" in words(upload(b"\xff{"))
    assert "not valid JSON" in words(upload(b"{"))
    assert admin.post("/variable/export", with_secrets="on").json == document
    assert admin.post("/variable/export").json == {"plain": "text", "nested": {"a": [1]}}


def test_pools_are_added_changed_and_deleted(site, admin):
    admin.submit("/pool/add", pool="gpu", slots="2")
    assert admin.post("/pool/add", pool="gpu", slots="9").status_code == 409
    admin.submit("/pool/edit?name=gpu", slots="3", include_deferred="on")
    with site.store.reading() as db:
        assert pools.get(db, "gpu") == ("gpu", 3, "", True)
    admin.submit("/pool/delete?name=gpu")
    assert "cannot be deleted" in words(admin.post("/pool/delete?name=default_pool"))
    assert admin.get("/pool/edit?name=gpu").status_code == 404


def test_a_change_of_role_holds_at_once(site, admin):
    admin.submit("/users/add", username="bob", password="pw", roles="Op", is_active="on")
    bob = site.visitor()
    bob.sign_in("bob", "pw")
    assert bob.get("/variable/list/").status_code == 200
    admin.submit("/users/edit?name=bob", roles="Viewer", is_active="on")
    assert bob.get("/variable/list/").status_code == 403
    admin.submit("/users/delete?name=bob")
    assert bob.get("/home").status_code == 302


def test_an_admin_cannot_lock_themselves_out(admin):
    assert admin.post("/users/edit?name=Admin", roles="Op", is_active="on").status_code == 400
    assert admin.post("/users/delete?name=Admin").status_code == 400


def test_the_configuration_hides_secrets(site, admin):
    shown = admin.read("/configuration")
    assert "sql_alchemy_conn *** environment" in shown
    assert "parallelism 32" in shown
    site.store.settings.expose_config = False
    assert admin.get("/configuration").status_code == 403
