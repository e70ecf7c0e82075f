"""Repeat rules, and whether an event that can't be read could matter.

One broken event from years ago must not leave a whole calendar unknown.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count

from dateutil.rrule import rrulestr

from radar.calendars.ical.components import Component, Unreadable, unreadable_as
from radar.calendars.ical.times import (
    SLACK,
    compact_upper,
    is_date,
    parse_duration,
    parse_time,
    shifted,
    utc,
    wall,
    with_zone,
)
from radar.rules.intervals import Interval

MAX_STEPS = 200_000
MAX_OCCURRENCES = 10_000
MALFORMED = "has a repeat rule that can't be read"
RUNAWAY = "repeats too often to be read"

PERIODS = {
    "MINUTELY": timedelta(minutes=1),
    "HOURLY": timedelta(hours=1),
    "DAILY": timedelta(days=1),
    "WEEKLY": timedelta(weeks=1),
}
# dateutil takes a number outside these bounds and then finds no occurrence.
BOUNDS = {
    "BYSECOND": (0, 59),
    "BYMINUTE": (0, 59),
    "BYHOUR": (0, 23),
    "BYMONTH": (1, 12),
    "BYMONTHDAY": (-31, 31),
    "BYWEEKNO": (-53, 53),
    "BYYEARDAY": (-366, 366),
    "BYSETPOS": (-366, 366),
}
DEFAULTS = {("RSCALE", "GREGORIAN"), ("SKIP", "OMIT")}

DAY = re.compile(r"(?:^|[:,/=])\s*([12]\d{3})-?(0[1-9]|1[0-2])-?([0-3]\d)(?!\d)")
UNTIL = re.compile(r"UNTIL\s*(=[^;]*)", re.IGNORECASE)
UNKNOWN_LENGTH = timedelta(days=366)


@dataclass(frozen=True)
class Rule:
    pattern: dict[str, str]
    interval: int
    count: int | None
    until: str | None

    @classmethod
    def parse(cls, text: str) -> "Rule":
        with unreadable_as(MALFORMED):
            parts = _parts(text)
            interval = int(parts.pop("INTERVAL", 1))
            times = int(parts.pop("COUNT")) if "COUNT" in parts else None
            until = parts.pop("UNTIL", None)
            _check(parts)
        if interval < 1 or parts["FREQ"] == "SECONDLY":
            raise Unreadable(RUNAWAY)
        if times is not None and times < 1:
            if not until:
                raise Unreadable(MALFORMED)
            times = None  # Some CalDAV clients write COUNT=-1 for "see UNTIL".
        return cls(parts, interval, times, until)

    def starts(
        self, first: datetime, since: datetime, to: datetime, *, first_counts: bool = True
    ) -> Iterator[datetime]:
        """The starts, in the zone of `first`, between the wall times `since` and `to`.

        `first` uses up one of a COUNT even if it doesn't fit the pattern, unless this rule excludes times.
        """
        last = self._last(first)
        if last:
            to = min(to, shifted(wall(last), timedelta(days=1)))
        if to < max(since, wall(first)):
            return
        found = 0
        with unreadable_as(MALFORMED):
            pattern = ";".join(f"{name}={value}" for name, value in self.pattern.items())
            steps = rrulestr(f"{pattern};INTERVAL={self.interval}", dtstart=self._skip(wall(first), since))
            later = (step for step in steps if not first_counts or step > wall(first))
            for number, step in zip(count(2 if first_counts else 1), later):
                if step > to or (self.count and number > self.count):
                    return
                if number > MAX_STEPS or found > MAX_OCCURRENCES:
                    raise Unreadable(RUNAWAY)
                if step >= since and not _after(start := with_zone(step, first.tzinfo), last):
                    found += 1
                    yield start

    def _last(self, first: datetime) -> datetime | None:
        if not self.until:
            return None
        last = with_zone(parse_time(self.until), first.tzinfo)
        if last.year == datetime.max.year:  # noqa: DTZ901
            return None  # A way to write "never", and too late to convert between zones.
        return last.replace(hour=23, minute=59, second=59) if is_date(self.until) else last

    def _skip(self, first: datetime, since: datetime) -> datetime:
        """A later start with the same pattern, so that an old series costs no more than a new one."""
        if self.count or since <= first:
            return first
        if period := PERIODS.get(self.pattern["FREQ"]):
            period *= self.interval
            return first + period * max((since - first) // period - 1, 0)
        if (first.month, first.day) == (2, 29):
            return first
        years = max((since.year - first.year) // self.interval - 1, 0) * self.interval
        return first.replace(year=first.year + years)


def _after(start: datetime, last: datetime | None) -> bool:
    return last is not None and utc(start) > utc(last)


def _parts(text: str) -> dict[str, str]:
    parts: dict[str, str] = {}
    for part in filter(None, compact_upper(text).removeprefix("RRULE:").split(";")):
        name, value = part.split("=")
        value = ",".join(filter(None, value.split(",")))
        wanted = value and not name.startswith("X-") and (name, value) not in DEFAULTS
        if wanted and parts.setdefault(name, value) != value:
            raise ValueError(name)
    return parts


def _check(parts: dict[str, str]) -> None:
    if "FREQ" not in parts or parts.keys() - {"FREQ", "WKST", "BYDAY", *BOUNDS}:
        raise ValueError("unknown part")
    for name in parts.keys() & BOUNDS.keys():
        low, high = BOUNDS[name]
        if not all(low <= n <= high and (n or not low) for n in map(int, parts[name].split(","))):
            raise ValueError(name)
    # For "every Monday and the first Friday", dateutil looks for days that are both.
    numbered = {bool(re.search(r"\d", day)) for day in parts.get("BYDAY", "").split(",")}
    if len(numbered) > 1 and parts["FREQ"] in ("MONTHLY", "YEARLY"):
        raise ValueError("BYDAY")


def days_in(text: str) -> list[datetime]:
    """Anything that looks like a date, even 30 February."""
    return [
        datetime(int(year), int(month), 1, tzinfo=UTC) + timedelta(days=int(day) - 1)
        for year, month, day in DAY.findall(text)
    ]


def days_of(component: Component, name: str) -> list[datetime]:
    return [day for line in component.lines.get(name, ()) for day in days_in(line)]


def value_may_matter(text: str, window: Interval, length: timedelta = timedelta()) -> bool:
    days = days_in(text)
    return not days or _touches(min(days), shifted(max(days), length), window)


def event_may_matter(event: Component, window: Interval) -> bool:
    begins = days_of(event, "DTSTART" if "DTSTART" in event.lines else "RECURRENCE-ID")
    if not begins or not all(days_in(line) for line in event.lines.get("RDATE", ())):
        return True
    length = _length(event, begins[0])
    days = [*begins, *days_of(event, "RDATE")]
    days += [_last_day(rule, begins[0], window) for rule in event.lines.get("RRULE", ())]
    if any("RANGE" in line.upper() for line in event.lines.get("RECURRENCE-ID", ())):
        days.append(window.end)
    earliest = min([*begins, *days_of(event, "RDATE"), *days_of(event, "DTEND")])
    return _touches(earliest, shifted(max(days), length), window)


def _touches(first: datetime, last: datetime, window: Interval) -> bool:
    return first < window.end + SLACK and last > window.start - SLACK


def _length(event: Component, begins: datetime) -> timedelta:
    if ends := days_of(event, "DTEND"):
        return max(max(ends) - begins, timedelta())
    if not event.text("DTEND"):
        with suppress(Unreadable):
            return parse_duration(event.text("DURATION").lstrip("-") or "PT0S").roughly
    return UNKNOWN_LENGTH


def _last_day(line: str, begins: datetime, window: Interval) -> datetime:
    if (until := UNTIL.search(line)) and (days := days_in(until[1])):
        return days[0]
    with suppress(Unreadable):
        rule = Rule.parse(line.partition(":")[2])
        if rule.count:
            starts = rule.starts(begins, wall(begins), wall(window.end + SLACK), first_counts=False)
            return max(starts, default=begins)
    return window.end
