"""Passwords, sessions, redirects and headers."""

from datetime import timedelta

import pytest

from airflow_lite.store import accounts
from airflow_lite.web.app import create_app
from airflow_lite.web.auth import credentials, users
from tests.web.visiting import PASSWORD, Visitor, add_user, words

COOKIE = "airflow_lite_session"


def copy_of(site, visitor):
    other = site.visitor()
    other.client.set_cookie(COOKIE, visitor.client.get_cookie(COOKIE).value)
    assert other.get("/home").status_code == 200
    return other


def test_signing_in_leads_to_the_page_that_was_asked_for(site):
    add_user(site.store, "ada", "Viewer")
    visitor = site.visitor()
    login = visitor.get("/home?search=a+b").location
    assert visitor.post(login, username="ada", password=PASSWORD).location == "/home?search=a+b"


def test_only_local_paths_are_followed(site, admin, failed_run):
    for target in (
        "https://x.invalid",
        "//x.invalid",
        "/\\x.invalid",
        "/\t/x.invalid",
        "javascript:1",
    ):
        assert admin.submit("/dags/dag/pause", next=target).location == "/dags/dag/grid"
        assert admin.get("/login", query_string={"next": target}).location == "/home"


def test_a_wrong_name_and_a_wrong_password_get_the_same_answer(site):
    add_user(site.store, "ada", "Viewer")
    answers = [site.visitor().sign_in(name, "guess-1") for name in ("ada", "nobody")]
    assert words(answers[0]) == words(answers[1])
    assert "guess-1" not in answers[0].text


def test_attempts_are_limited_for_a_while(site):
    add_user(site.store, "ada", "Viewer")
    add_user(site.store, "bob", "Viewer")
    for _ in range(credentials.MOST_FAILURES_FOR_A_NAME):
        assert site.visitor().sign_in("ada", "wrong").status_code == 400
    assert site.visitor().sign_in("ada").status_code == 429
    assert site.visitor().sign_in("bob").status_code == 302
    site.sim.now += credentials.WINDOW
    assert site.visitor().sign_in("ada").status_code == 302


def test_signing_out_voids_a_copy_of_the_cookie(site, admin):
    copy = copy_of(site, admin)
    admin.submit("/logout/")
    assert copy.get("/home").status_code == 302


def test_changing_the_password_ends_the_other_sessions(site, admin):
    copy = copy_of(site, admin)
    assert admin.post("/password", current="wrong", password="b", again="b").status_code == 400
    admin.submit("/password", current=PASSWORD, password="new one", again="new one")
    assert (admin.get("/home").status_code, copy.get("/home").status_code) == (200, 302)
    assert site.visitor().sign_in("Admin", "new one").status_code == 302


def test_a_session_ends_with_its_lifetime(site, admin):
    site.sim.now += timedelta(days=31)
    assert admin.get("/home").status_code == 302


def test_a_user_who_is_deactivated_is_signed_out_and_stays_out(site, admin):
    with site.store.reading() as db:
        account = accounts.get(db, "Admin")
    users.change(site.store, account._replace(is_active=False), by="test")
    assert admin.get("/home").status_code == 302
    assert admin.sign_in("Admin").status_code == 400


@pytest.mark.parametrize("address", ["/login", "/home", "/missing", "/health"])
def test_every_answer_has_the_strict_policy(site, address):
    policy = site.visitor().get(address).headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


def test_pages_are_served_under_the_path_of_base_url(site, failed_run):
    site.store.settings.base_url = "http://localhost/tools/airflow"
    add_user(site.store, "ada", "Admin")
    visitor = Visitor(create_app(site.store), "/tools/airflow")
    assert visitor.get("/").location == "/tools/airflow/"
    assert visitor.sign_in("ada").location == "/tools/airflow/home"
    for page in ("home", "dags/dag/grid?dag_run_id=r&task_id=b", "dags/dag/clear?dag_run_id=r"):
        html = visitor.get(f"/tools/airflow/{page}").text
        assert html.count('="/') == html.count('="/tools/airflow/') > 10


def test_health_says_whether_a_scheduler_lives(site, admin):
    assert site.visitor().get("/health").json["scheduler"]["status"] == "healthy"
    assert "No scheduler" not in admin.read("/home")
    site.sim.now += timedelta(minutes=1)
    assert site.visitor().get("/health").json["scheduler"]["status"] == "unhealthy"
    assert "No scheduler is running" in admin.read("/home")
