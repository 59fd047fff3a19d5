"""Forecasts the next day's revenue of each category from its trend."""

from collections import defaultdict
from datetime import date, timedelta
from statistics import linear_regression

from warehouse.database import transaction


def forecast(last_day):
    history = defaultdict(dict)
    with transaction() as db:
        query = "SELECT category, day, net_revenue FROM ads_category_revenue WHERE day <= ?"
        for category, day, revenue in db.execute(query, [str(last_day)]):
            history[category][(date.fromisoformat(day) - last_day).days] = revenue
    if not history or min(map(len, history.values())) < 2:
        raise ValueError(f"There are under two days of sales up to {last_day}. Pick a later date.")
    return [
        {"category": category, "day": str(last_day + timedelta(1)), "revenue": _next(revenues)}
        for category, revenues in sorted(history.items())
    ]


def store(rows):
    with transaction() as db:
        db.execute("DROP TABLE IF EXISTS ads_forecast")
        db.execute("CREATE TABLE ads_forecast (category, day, revenue)")
        db.executemany("INSERT INTO ads_forecast VALUES (:category, :day, :revenue)", rows)


def _next(revenues):
    slope, intercept = linear_regression(list(revenues), list(revenues.values()))
    return round(intercept + slope, 2)
