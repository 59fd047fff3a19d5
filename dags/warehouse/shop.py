"""Made-up source tables: four weeks of a shop's orders, untidy as real ones are."""

from datetime import timedelta
from random import Random

from warehouse.database import transaction

_PRODUCTS = [
    (1, "Kettle", "kitchen", 3900),
    (2, "Skillet", "kitchen", 5400),
    (3, "Novel", "books", 1200),
    (4, "Atlas", "books", 4500),
    (5, "Trowel", "garden", 900),
    (6, "Hose", "garden", 2700),
]
_CITIES = ["Lagos", "Lima", " Lima", "Oslo", "São Paulo", "Shanghai "]
_STATUSES = ["paid"] * 12 + ["PAID", "refunded", "cancelled"]


def export(last_day):
    days = [last_day - timedelta(back) for back in range(28)]
    with transaction() as db:
        db.execute(
            "CREATE TABLE IF NOT EXISTS src_products (id PRIMARY KEY, name, category, cents)"
        )
        db.execute(
            "CREATE TABLE IF NOT EXISTS src_orders "
            "(id PRIMARY KEY, day, product_id, quantity, city, status)"
        )
        db.executemany("REPLACE INTO src_products VALUES (?, ?, ?, ?)", _PRODUCTS)
        for day in days:
            db.executemany("REPLACE INTO src_orders VALUES (?, ?, ?, ?, ?, ?)", _orders(day))


def is_exported(day):
    with transaction() as db:
        tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
        return tables >= {"src_orders", "src_products"} and bool(
            db.execute("SELECT 1 FROM src_orders WHERE day = ?", [day]).fetchone()
        )


def _orders(day):
    dice = Random(day.toordinal())  # A day's orders are the same in every export.
    for number in range(dice.randint(60, 90)):
        product, quantity = dice.choice(_PRODUCTS)[0], dice.randint(1, 3)
        city, status = dice.choice(_CITIES), dice.choice(_STATUSES)
        yield f"{day}/{number}", str(day), product, quantity, city, status
