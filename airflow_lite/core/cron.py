"""The instants at which a cron expression fires in a time zone."""

from collections.abc import Iterator
from copy import copy
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from croniter import CroniterBadDateError, CroniterError, croniter

from airflow_lite.core.clock import Zone, zone_info
from airflow_lite.core.errors import UserError

PRESETS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@quarterly": "0 0 1 */3 *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_LONGEST_CLOCK_CHANGE = timedelta(hours=3)


class CronTicks:
    """Follows the wall clock, as Airflow does.

    A time that daylight saving skips fires just after the gap, and a repeated time fires once,
    on its second pass. An expression that covers every hour fires in each real hour instead.
    """

    def __init__(self, expression: str, zone: Zone) -> None:
        try:
            self._walls = croniter(PRESETS.get(expression, expression), datetime(2000, 1, 1))
        except (CroniterError, ValueError) as error:
            raise UserError(f"{expression!r} is not a cron expression: {error}") from None
        self._expression = expression
        self._zone = zone_info(zone)
        hours = self._walls.expanded[1]
        self._covers_every_hour = hours == ["*"] or len(hours) == 24

    def after(self, moment: datetime) -> datetime:
        return self._nearest(moment, 1)

    def before(self, moment: datetime) -> datetime:
        return self._nearest(moment, -1)

    def at_or_after(self, moment: datetime) -> datetime:
        return moment if self._fires_at(moment) else self.after(moment)

    def at_or_before(self, moment: datetime) -> datetime:
        return moment if self._fires_at(moment) else self.before(moment)

    def _fires_at(self, moment: datetime) -> bool:
        return not moment.microsecond and self.after(moment - timedelta(seconds=1)) == moment

    def _nearest(self, moment: datetime, direction: int) -> datetime:
        # Around a clock change, wall times are out of order, so look a little to either side.
        wall = moment.astimezone(self._zone).replace(tzinfo=None, fold=0, microsecond=0)
        margin = (self._margin(moment) + timedelta(seconds=1)) * direction
        found: list[datetime] = []
        last_wall = None
        for candidate in self._wall_times(wall - margin, direction):
            found += [
                t for t in self._instants(candidate) if (t - moment) * direction > timedelta()
            ]
            if found:
                last_wall = last_wall or candidate + self._margin(found[0]) * direction
                if (candidate - last_wall) * direction >= timedelta():
                    break
        return min(found) if direction > 0 else max(found)

    def _margin(self, moment: datetime) -> timedelta:
        early, late = (
            (moment + shift).astimezone(self._zone).utcoffset() or timedelta()
            for shift in (-_LONGEST_CLOCK_CHANGE, _LONGEST_CLOCK_CHANGE)
        )
        return abs(late - early)

    def _wall_times(self, start: datetime, direction: int) -> Iterator[datetime]:
        walls = copy(self._walls)  # It keeps its place, and threads share this object.
        step = walls.get_next if direction > 0 else walls.get_prev
        try:
            while True:
                start = step(datetime, start_time=start)
                yield start
        except CroniterBadDateError:
            raise UserError(
                f"The cron expression {self._expression!r} names a date that never comes."
            ) from None

    def _instants(self, wall: datetime) -> list[datetime]:
        first, second = (wall.replace(tzinfo=self._zone, fold=f).astimezone(UTC) for f in (0, 1))
        if not self._covers_every_hour:
            return [max(first, second)]
        is_skipped = first > second
        return [] if is_skipped else [first, second]


cron_ticks = lru_cache(maxsize=1024)(CronTicks)
