"""When a DAG's runs are due. Every function is given the present moment."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from airflow_lite.core.clock import Zone
from airflow_lite.core.codec import Value

if TYPE_CHECKING:
    from airflow_lite.core.cron import CronTicks

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Interval(Value, frozen=True):
    start: datetime
    end: datetime


class Slot(Value, frozen=True):
    """One run that a schedule asks for. Its logical date is the start of its interval."""

    interval: Interval
    run_after: datetime

    @classmethod
    def covering(cls, start: datetime, end: datetime) -> "Slot":
        return cls(Interval(start, end), end)


class Window(Value, frozen=True):
    """The logical dates that a DAG allows, both ends included."""

    earliest: datetime | None = None
    latest: datetime | None = None
    catchup: bool = True


class Cron(Value, frozen=True, tag=True):
    expression: str
    zone: Zone = "UTC"

    @property
    def _ticks(self) -> "CronTicks":
        from airflow_lite.core.cron import cron_ticks  # Most commands never need croniter.

        return cron_ticks(self.expression, self.zone)

    def after(self, moment: datetime) -> datetime:
        return self._ticks.after(moment)

    def before(self, moment: datetime) -> datetime:
        return self._ticks.before(moment)

    def at_or_after(self, moment: datetime) -> datetime:
        # Files give datetime.min as a start date, and there is no second before that to look at.
        return self._ticks.at_or_after(max(moment, _EPOCH.replace(year=1900)))

    def at_or_before(self, moment: datetime) -> datetime:
        return self._ticks.at_or_before(moment)

    def latest_tick(self, now: datetime) -> datetime:
        return self.at_or_before(now)


class Delta(Value, frozen=True, tag=True):
    """A `timedelta`, or a `relativedelta` by its keyword arguments. Any moment can be a tick."""

    seconds: float = 0
    relative: dict[str, int | list[int | None]] | None = None
    """`weekday` is given as [day, n]."""

    def _shift(self, moment: datetime, sign: int) -> datetime:
        if self.relative is None:
            return moment + timedelta(seconds=self.seconds) * sign
        from dateutil.relativedelta import relativedelta, weekday

        arguments = {k: weekday(*v) if isinstance(v, list) else v for k, v in self.relative.items()}  # type: ignore[arg-type]
        delta = relativedelta(**arguments)  # type: ignore[arg-type]
        return moment + (delta if sign > 0 else -delta)

    def after(self, moment: datetime) -> datetime:
        return self._shift(moment, 1)

    def before(self, moment: datetime) -> datetime:
        return self._shift(moment, -1)

    def at_or_after(self, moment: datetime) -> datetime:
        return moment

    def at_or_before(self, moment: datetime) -> datetime:
        return moment

    def latest_tick(self, now: datetime) -> datetime:
        """Without catchup, Airflow counts whole periods from 1970."""
        return now - (now - _EPOCH) % (self.after(_EPOCH) - _EPOCH)


Cadence = Cron | Delta


class Unscheduled(Value, frozen=True, tag=True):
    """Runs only when triggered. The base of all schedules."""

    def next_slot(self, last: Interval | None, window: Window, now: datetime) -> Slot | None:
        """Return the run that follows the scheduled interval `last`, whether or not it is due."""
        slot = self._following(last, window, now)
        is_past_end = slot and window.latest and slot.interval.start > window.latest
        return None if is_past_end else slot

    def manual_interval(self, moment: datetime) -> Interval:
        """Return the interval of a run that is triggered for `moment`."""
        return Interval(moment, moment)

    def slots(self, last: Interval | None, window: Window, now: datetime) -> Iterator[Slot]:
        """Yield the runs after `last` in order. Without an end date there is no end to them."""
        while slot := self.next_slot(last, window, now):
            yield slot
            last = slot.interval

    def _following(self, last: Interval | None, window: Window, now: datetime) -> Slot | None:
        return None


class Once(Unscheduled, frozen=True):
    def _following(self, last: Interval | None, window: Window, now: datetime) -> Slot | None:
        start = window.earliest or now
        return None if last else Slot.covering(start, start)


class Continuous(Unscheduled, frozen=True):
    """Each run starts when the one before has ended; `max_active_runs` is 1."""

    def _following(self, last: Interval | None, window: Window, now: datetime) -> Slot | None:
        if window.earliest is None:
            return None
        start = last.end if last else window.earliest
        return Slot.covering(start, max(now, start + timedelta(microseconds=1)))


class Intervals(Unscheduled, frozen=True):
    """A run covers the time from one tick to the next, and starts when that has passed."""

    cadence: Cadence

    def manual_interval(self, moment: datetime) -> Interval:
        end = self.cadence.at_or_before(moment)
        return Interval(self.cadence.before(end), end)

    def _following(self, last: Interval | None, window: Window, now: datetime) -> Slot | None:
        starts = []
        if window.earliest:
            starts.append(self.cadence.at_or_after(window.earliest))
        if last:
            start = self.cadence.at_or_before(last.end)
            # After a change of schedule, the tick before the last end can be one that has run.
            starts.append(start if start > last.start else self.cadence.after(last.start))
        if not window.catchup:
            starts.append(self.cadence.before(self.cadence.latest_tick(now)))
        return Slot.covering(max(starts), self.cadence.after(max(starts))) if starts else None


class Ticks(Unscheduled, frozen=True):
    """A run starts at each tick of any cadence, and covers the `span` before it."""

    cadences: tuple[Cadence, ...]
    span: Delta = Delta()
    first_within: float | None = None
    """With no start date, a first tick that is more than these seconds old is passed over."""

    def manual_interval(self, moment: datetime) -> Interval:
        return Interval(self.span.before(moment), moment)

    def _following(self, last: Interval | None, window: Window, now: datetime) -> Slot | None:
        ticks = [self._tick(cadence, last, window, now) for cadence in self.cadences]
        missed = [] if window.catchup else [tick for tick in ticks if tick <= now]
        tick = max(missed) if missed else min(ticks)
        return Slot.covering(self.span.before(tick), tick)

    def _tick(
        self, cadence: Cadence, last: Interval | None, window: Window, now: datetime
    ) -> datetime:
        ticks = [cadence.after(last.end)] if last else []
        if window.earliest:
            ticks.append(cadence.at_or_after(window.earliest))
        if ticks and (window.catchup or (last and cadence.after(max(ticks)) > now)):
            return max(ticks)
        latest = cadence.at_or_before(now)
        if not ticks and self.first_within is not None:
            is_stale = (now - latest).total_seconds() > self.first_within
            latest = cadence.after(latest) if is_stale else latest
        return max([*ticks, latest])


class Listed(Unscheduled, frozen=True):
    """Runs that were worked out when the file was parsed, by a timetable that is user code."""

    upcoming: tuple[Slot, ...] = ()
    """In order, from the run after the last scheduled one. The DAG's window is applied."""
    has_more: bool = False
    """The file is parsed again when these are used up."""

    def next_slot(self, last: Interval | None, window: Window, now: datetime) -> Slot | None:
        later = (s for s in self.upcoming if last is None or s.interval.start > last.start)
        return next(later, None)


class Events(Unscheduled, frozen=True):
    """A run at each of some given moments."""

    moments: tuple[datetime, ...]
    """Sorted."""
    restrict_to_events: bool = False

    def manual_interval(self, moment: datetime) -> Interval:
        if self.restrict_to_events and self.moments:
            moment = max((m for m in self.moments if m <= moment), default=self.moments[0])
        return Interval(moment, moment)

    def _following(self, last: Interval | None, window: Window, now: datetime) -> Slot | None:
        allowed = [
            moment
            for moment in self.moments
            if (last is None or moment > last.end) and moment >= (window.earliest or moment)
        ]
        missed = [] if window.catchup else [moment for moment in allowed if moment <= now]
        chosen = missed[-1:] or allowed[:1]
        return Slot.covering(chosen[0], chosen[0]) if chosen else None


Schedule = Unscheduled | Once | Continuous | Intervals | Ticks | Listed | Events
