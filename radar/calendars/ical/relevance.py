"""Whether something that can't be read could matter, judged from whatever dates can be made out in it.

One broken event from years ago must not leave a whole calendar unknown.
"""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from radar.calendars.ical.components import Component, Unreadable
from radar.calendars.ical.recurrence import Rule
from radar.calendars.ical.times import SLACK, parse_duration, shifted, wall
from radar.rules.meetings import Interval

DAY = re.compile(r"(?:^|[:,/=])\s*([12]\d{3})-?(0[1-9]|1[0-2])-?([0-3]\d)(?!\d)")
UNTIL = re.compile(r"UNTIL\s*(=[^;]*)", re.IGNORECASE)
UNKNOWN_LENGTH = timedelta(days=366)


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
