import sys
from datetime import UTC, datetime, timedelta
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airflow_lite.core.errors import UserError
from airflow_lite.core.schedules import Cron, Delta, Interval, Intervals, Ticks, Window


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    ("expression", "zone", "after", "expected"),
    [
        pytest.param(
            "30 2 * * *",
            "America/New_York",
            "2024-03-10T00:00",
            "2024-03-10T07:30",
            id="skipped time",
        ),
        pytest.param(
            "30 1 * * *",
            "America/New_York",
            "2024-11-03T05:45",
            "2024-11-03T06:30",
            id="repeated time",
        ),
        pytest.param(
            "30 1 * * *",
            "America/New_York",
            "2024-11-03T06:30",
            "2024-11-04T06:30",
            id="fires once",
        ),
        pytest.param(
            "*/30 * * * *",
            "Europe/Berlin",
            "2024-10-27T00:30",
            "2024-10-27T01:00",
            id="every real hour",
        ),
        pytest.param(
            "0 * * * 1",
            "Europe/Berlin",
            "2024-03-30T12:00",
            "2024-03-31T22:00",
            id="hours of one day",
        ),
        pytest.param("0 0 29 2 *", "UTC", "2024-03-01T00:00", "2028-02-29T00:00", id="leap day"),
        pytest.param("0 0 * * *", 19800, "2024-01-01T00:00", "2024-01-01T18:30", id="fixed offset"),
    ],
)
def test_next_tick(expression, zone, after, expected):
    assert Cron(expression, zone).after(at(after)) == at(expected)


def test_a_date_that_never_comes_is_refused():
    with pytest.raises(UserError, match="never comes"):
        Cron("0 0 30 2 *").after(at("2024-01-01T00:00"))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.sampled_from(
        ["@daily", "@hourly", "30 2 * * *", "*/20 1-3 * * *", "0/30 * * * *", "15 0,2 * * 0"]
    ),
    st.sampled_from(
        [
            ("America/New_York", "2024-03-10T07:00"),
            ("America/New_York", "2024-11-03T06:00"),
            ("Australia/Lord_Howe", "2024-04-06T15:00"),
            ("Australia/Lord_Howe", "2024-10-05T15:30"),
            ("America/Santiago", "2024-09-08T04:00"),
        ]
    ),
    st.integers(-200, 200),
)
def test_ticks_are_the_same_forwards_and_backwards_around_clock_changes(
    expression, change, minutes
):
    cron, moment = Cron(expression, change[0]), at(change[1]) + timedelta(minutes=minutes)
    following = cron.after(moment)
    previous = cron.before(following)
    assert previous <= moment < following
    assert cron.after(previous) == following
    assert cron.at_or_before(following) == following


def test_a_new_schedule_does_not_repeat_the_interval_that_ran_last():
    last = Interval(at("2024-01-01T00:00"), at("2024-01-01T01:00"))
    slot = Intervals(Cron("@daily")).next_slot(last, Window(last.start), at("2024-02-01T00:00"))
    assert slot.interval.start == at("2024-01-02T00:00")


def test_a_delta_without_catchup_does_not_drift_with_the_scheduler():
    last = Interval(at("2024-01-01T00:00"), at("2024-01-01T00:00"))
    schedule, window = Ticks((Delta(3600),)), Window(last.start, catchup=False)
    assert schedule.next_slot(last, window, at("2024-01-01T01:00:02")).run_after == at(
        "2024-01-01T01:00"
    )


def test_a_start_date_long_ago_without_catchup_costs_one_slot():
    window, now = Window(at("1970-01-01T00:00"), catchup=False), at("2024-01-01T00:00:30")
    [slot] = islice(Intervals(Cron("* * * * *")).slots(None, window, now), 1)
    assert slot.interval == Interval(at("2023-12-31T23:59"), at("2024-01-01T00:00"))


@pytest.mark.parametrize("zone", ["UTC", "America/New_York"])
def test_the_earliest_possible_start_date_still_gives_the_latest_interval(zone):
    schedule, now = Intervals(Cron("@daily", zone)), datetime(2024, 1, 10, 12, tzinfo=UTC)
    window = Window(datetime.min.replace(tzinfo=UTC), None, False)
    assert schedule.next_slot(None, window, now).interval.start.day == 9


def test_an_answer_is_not_spoilt_by_another_thread_that_asks_meanwhile():
    daily = Cron("@daily")
    daily.after(at("2024-03-03T12:00"))
    sys.setprofile(lambda *_: daily.after(at("2030-01-01T12:00")))  # It cuts in at every call.
    try:
        answer = daily.after(at("2024-03-03T12:00"))
    finally:
        sys.setprofile(None)
    assert answer == at("2024-03-04T00:00")
