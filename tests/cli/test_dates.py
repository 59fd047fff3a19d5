from types import SimpleNamespace

import pytest

from airflow_lite.cli import dates
from airflow_lite.core.errors import UserError


@pytest.fixture(autouse=True)
def _in_shanghai(monkeypatch):
    settings = SimpleNamespace(default_timezone="Asia/Shanghai")
    monkeypatch.setattr(dates, "checked_settings", lambda: settings)


@pytest.mark.parametrize(
    ("typed", "utc"),
    [
        ("20200102", "2020-01-01T16:00"),
        ("2020-01-02", "2020-01-01T16:00"),
        (" 2020-1-2 ", "2020-01-01T16:00"),
        ("2020/01/02", "2020-01-01T16:00"),
        ("2 Jan 2020", "2020-01-01T16:00"),
        ("31.01.2020", "2020-01-30T16:00"),
        ("2020-01-02 09:30", "2020-01-02T01:30"),
        ("20200102093000", "2020-01-02T01:30"),
        ("20200102T093000", "2020-01-02T01:30"),
        ("2020-01-02T09:30:00Z", "2020-01-02T09:30"),
        ("2020-01-02 09:30 UTC", "2020-01-02T09:30"),
        ("2020-01-02T09:30:00-05:00", "2020-01-02T14:30"),
        ("2020-01-02 09:30 UTC+8", "2020-01-02T01:30"),
        ("Thu Jan 02 2020 09:30:00 GMT-0500", "2020-01-02T14:30"),
    ],
)
def test_dates_are_read_as_people_type_them(typed, utc):
    assert dates.parse_date(typed).isoformat() == f"{utc}:00+00:00"


@pytest.mark.parametrize(
    "typed",
    [
        *("", "soon", "2020-02-30", "2020-13-01", "20201301", "2020-01-02 09:30 CST"),
        *("01/02/2020", "2020", "2020-01", "09:30", "Jan 5", "0001-01-01", "9" * 30),
        "2020-01-02T09:30:00 08:00",
    ],
)
def test_what_is_not_clearly_one_date_is_refused_with_the_forms(typed):
    with pytest.raises(UserError, match="Write it like 2024-01-31"):
        dates.parse_date(typed)
