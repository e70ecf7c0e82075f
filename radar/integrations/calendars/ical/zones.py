"""The zones of one calendar. Nothing here is shared between calendars, which reuse names."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from icalendar.prop import vUTCOffset

from radar.integrations.calendars.ical.components import Component, Property
from radar.integrations.calendars.ical.faults import Unreadable, unreadable_as
from radar.integrations.calendars.ical.recurrence import Rule
from radar.integrations.calendars.ical.times import parse_time, placed, shifted, values, wall
from radar.integrations.calendars.ical.zone_names import certain_zone, likely_zone
from radar.integrations.calendars.reader import Question

# What Exchange writes, often with no definition, for a zone that it has no name for.
NAMELESS = re.compile(r"customized time zone( \d+)?|tzone://microsoft/custom", re.IGNORECASE)
EARLIEST_CHANGE = datetime(1970, 1, 1)  # noqa: DTZ001


class DefinedZone(tzinfo):
    """A VTIMEZONE, worked out as far as `horizon`."""

    def __init__(self, definition: Component, horizon: datetime) -> None:
        with unreadable_as("has a malformed zone"):
            observances = definition.parts("STANDARD", "DAYLIGHT")
            changes = sorted(change for each in observances for change in _changes(each, horizon))
            self._onsets = [onset for onset, _, _ in changes]
            self._offsets = [changes[0][1], *(after for _, _, after in changes)]

    def utcoffset(self, moment: datetime | None) -> timedelta | None:
        return self._offsets[bisect_right(self._onsets, wall(moment))] if moment else None

    def fromutc(self, moment: datetime) -> datetime:
        return moment + (self.utcoffset(moment + (moment.utcoffset() or timedelta())) or timedelta())

    def dst(self, moment: datetime | None) -> None:
        return None

    def tzname(self, moment: datetime | None) -> None:
        return None


def _changes(observance: Component, horizon: datetime) -> Iterator[tuple[datetime, timedelta, timedelta]]:
    """Each clock change: the wall time from which it applies, and the offsets before and after."""
    offset = observance.text("TZOFFSETTO")
    before, after = map(vUTCOffset.from_ical, (observance.text("TZOFFSETFROM") or offset, offset))
    first = wall(parse_time(observance.text("DTSTART"))).replace(tzinfo=timezone(before))
    onsets = [first, *(parse_time(value) for dates in observance.all("RDATE") for value in values(dates))]
    for rule in observance.all("RRULE"):
        onsets += Rule.parse(rule.value).starts(first, EARLIEST_CHANGE, horizon)
    # A time that the change skips is read with the offset from before it (RFC 5545, 3.3.5).
    skipped = max(after - before, timedelta())
    return ((wall(onset) + skipped, before, after) for onset in onsets)


class Zones:
    def __init__(self, calendar: Component, question: Question) -> None:
        self._definitions = {_plain(zone.text("TZID")): zone for zone in calendar.parts("VTIMEZONE")}
        self._default = _plain(calendar.text("X-WR-TIMEZONE"))
        self._personal = ZoneInfo(question.zone)
        self._window = question.window
        self._found: dict[str, tzinfo | None] = {}

    def time(self, text: str, source: Property, floating: tzinfo | None = None) -> datetime:
        """One value of `source`. Without a zone it is in `floating`, the calendar's or the person's zone."""
        moment = parse_time(text)
        if moment.tzinfo:
            return moment
        name = _plain(source.parameters.get("TZID", ""))
        return placed(moment, self._named(name) or floating or self._named(self._default) or self._personal)

    def _named(self, name: str) -> tzinfo | None:
        """None for a name that says nothing about where."""
        if not name or (NAMELESS.fullmatch(name) and name not in self._definitions):
            return None
        if name not in self._found:
            # The database comes first because exports carry stale or partial copies of well-known zones.
            self._found[name] = (
                certain_zone(name) or self._defined(name) or likely_zone(name, self._window.start.year)
            )
        if self._found[name] is None:
            raise Unreadable("is in a time zone that is neither known nor defined in the file")
        return self._found[name]

    def _defined(self, name: str) -> tzinfo | None:
        if definition := self._definitions.get(name):
            with suppress(Unreadable):
                return DefinedZone(definition, shifted(wall(self._window.end), timedelta(days=366)))
        return None


def _plain(name: str) -> str:
    """A zone's name is escaped where it is defined, and quoted where it is used."""
    return " ".join(name.replace("\\", "").replace('"', "").casefold().split())
