"""The day's report, in Markdown."""

from warehouse.database import FOLDER, transaction

_SECTIONS = {
    "Revenue": "SELECT category, net_revenue FROM ads_category_revenue WHERE day = :day",
    "Best cities of the week": "SELECT city, orders, revenue FROM ads_top_cities",
    "Forecast": "SELECT category, day, revenue FROM ads_forecast",
}


def write(day):
    lines = [f"# Sales on {day}"]
    with transaction() as db:
        for title, query in _SECTIONS.items():
            rows = db.execute(query, {"day": day})
            names = [column[0] for column in rows.description]
            table = (names, ["---"] * len(names), *rows)
            lines += ["", f"## {title}", "", *(f"| {' | '.join(map(str, row))} |" for row in table)]
    path = FOLDER / f"report-{day}.md"
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    print(path.read_text(encoding="utf-8"))
    return path
