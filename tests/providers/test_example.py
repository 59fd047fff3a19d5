"""The warehouse example in dags/, on an install that has no provider."""

import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

from tests.providers.environments import PROJECT


def test_the_example_builds_its_layers_and_forecasts_from_the_variables_date(deployment):
    shutil.copy(PROJECT / "dags/warehouse_daily.py", deployment.home / "dags")
    shutil.copytree(PROJECT / "dags/warehouse", deployment.home / "dags/warehouse")
    model_date = datetime.now(UTC).date() - timedelta(days=5)
    deployment.cli("variables", "set", "warehouse_model_date", str(model_date))

    deployment.start()

    assert deployment.wait_for_runs("warehouse_daily") == ["success"]
    assert set(deployment.task_states("warehouse_daily").values()) == {"success 1"}
    with closing(sqlite3.connect(deployment.home / "warehouse/warehouse.db")) as db:
        forecast = db.execute("SELECT category, day FROM ads_forecast WHERE revenue > 0").fetchall()
        net = db.execute("SELECT sum(net_revenue) FROM ads_category_revenue").fetchone()
        paid = db.execute(
            "SELECT sum(quantity * cents) / 100.0 FROM src_orders "
            "JOIN src_products p ON p.id = product_id WHERE lower(status) = 'paid'"
        ).fetchone()
    assert net == paid
    next_day = str(model_date + timedelta(days=1))
    assert forecast == [(category, next_day) for category in ("books", "garden", "kitchen")]
    (report,) = (deployment.home / "warehouse").glob("report-*.md")
    assert f"| garden | {next_day} |" in report.read_text()
