"""The pages over a simulated deployment, visited without a browser."""

import re
from html import unescape

from werkzeug.security import generate_password_hash

from airflow_lite.store import accounts
from airflow_lite.store.accounts import Account
from airflow_lite.web.app import create_app

PASSWORD = "correct horse"
_QUICK_HASH = generate_password_hash(PASSWORD, "pbkdf2:sha256:1")


def add_user(store, name, *roles):
    with store.writing() as db:
        accounts.add(db, Account(name, roles=roles), _QUICK_HASH)


def hidden_value(response, name):
    return unescape(re.search(rf'name="{name}" value="([^"]*)"', response.text)[1])


def words(response):
    """Return what a reader sees of a page's content, on one line."""
    content = response.text.partition("<main")[2].partition(">")[2]
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", content)).split())


class Visitor:
    def __init__(self, app, prefix=""):
        self.client, self._prefix = app.test_client(), prefix
        self.get = self.client.get

    def read(self, address, **query):
        response = self.get(address, query_string=query or None)
        assert response.status_code == 200, words(response)
        return words(response)

    def post(self, address, **fields):
        form = self.get(f"{self._prefix}/logout/", follow_redirects=True)
        return self.client.post(
            address, data={"csrf_token": hidden_value(form, "csrf_token"), **fields}
        )

    def submit(self, address, **fields):
        response = self.post(address, **fields)
        assert response.status_code == 302, words(response)
        return response

    def confirm(self, address):
        """Look at a preview, and agree to it."""
        return self.submit(address, previewed=hidden_value(self.get(address), "previewed"))

    def sign_in(self, name, password=PASSWORD, **fields):
        return self.post(f"{self._prefix}/login/", username=name, password=password, **fields)


class Site:
    def __init__(self, sim):
        self.sim, self.store, self.app = sim, sim.store, create_app(sim.store)

    def visitor(self, *roles):
        """Someone who has signed in with these roles or, with none, has not signed in."""
        visitor = Visitor(self.app)
        if roles:
            add_user(self.store, name := "+".join(roles), *roles)
            assert visitor.sign_in(name).status_code == 302
        return visitor

    def write_log(self, data):
        """Every simulated try has this one log."""
        folder = self.store.settings.base_log_folder
        folder.mkdir(exist_ok=True)
        (folder / "log").write_bytes(data)
        return folder / "log"
