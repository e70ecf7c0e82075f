"""Dates, times, durations and periods as calendars write them."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo

from icalendar.prop import vDuration

from radar.calendars.ical.components import Property, Unreadable, unreadable_as
from radar.rules.intervals import Interval

DATE = re.compile(r"\d{4}-?\d\d-?\d\dZ?")
DATE_TIME = re.compile(r"\d{4}-?\d\d-?\d\dT\d\d:?\d\d(:?\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?")
# A margin for comparing local times with UTC. It is more than any two zones differ by.
SLACK = timedelta(days=2)


@dataclass(frozen=True)
class Length:
    """`days` follow the wall clock across a clock change; `exact` doesn't."""

    exact: timedelta
    days: timedelta = timedelta()

    @property
    def roughly(self) -> timedelta:
        return self.days + self.exact

    def after(self, start: datetime) -> Interval:
        return Interval(utc(start), utc(start + self.days) + self.exact)


def utc(moment: datetime) -> datetime:
    """Times are compared in UTC only: Python compares two times of one zone by their wall clocks."""
    return moment.astimezone(UTC)


def wall(moment: datetime) -> datetime:
    return moment.replace(tzinfo=None)


def compact_upper(text: str) -> str:
    return "".join(text.split()).upper()


def values(listing: Property) -> list[str]:
    return [value for value in compact_upper(listing.value).split(",") if value]


def is_date(text: str) -> bool:
    return DATE.fullmatch(compact_upper(text)) is not None


def parse_time(text: str) -> datetime:
    """Naive unless the text itself says UTC or gives an offset. A date is its midnight."""
    text = compact_upper(text)
    with unreadable_as("has a date or time that can't be read"):
        if is_date(text):
            return datetime.fromisoformat(text.removesuffix("Z"))
        if not DATE_TIME.fullmatch(text):
            raise ValueError(text)
        return datetime.fromisoformat(text).replace(microsecond=0)


def with_zone(moment: datetime, zone: tzinfo | None) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def parse_duration(text: str) -> Length:
    text = compact_upper(text)
    with unreadable_as("has a duration that can't be read"):
        whole, days = map(vDuration.from_ical, (text, text.partition("T")[0]))
    if whole < timedelta():
        raise Unreadable("ends before it starts")
    return Length(whole - days, days)


def parse_end(text: str, start: datetime) -> Length:
    """The second half of a period, which is a duration or a time."""
    if "P" in text:
        return parse_duration(text)
    return between(start, with_zone(parse_time(text), start.tzinfo))


def between(start: datetime, end: datetime) -> Length:
    if utc(end) < utc(start):
        # A wall time that a clock change skips is moved forward, which can carry it past its end.
        if end.tzinfo is start.tzinfo and end >= start:
            return Length(end - start)
        raise Unreadable("ends before it starts")
    return Length(utc(end) - utc(start))


def shifted(moment: datetime, by: timedelta) -> datetime:
    """`moment + by`, clamped to the range of `datetime`."""
    try:
        return moment + by
    except OverflowError:
        return with_zone(datetime.max if by > timedelta() else datetime.min, moment.tzinfo)  # noqa: DTZ901
