"""From a file's bytes to a reading. This has no limit of time or memory: call it through `read_calendar`."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, timedelta

from radar.calendars.ical.components import Component, Faults, Unreadable, calendars, unreadable_as
from radar.calendars.ical.events import Event, own_addresses
from radar.calendars.ical.relevance import UNKNOWN_LENGTH, days_in, event_may_matter, value_may_matter
from radar.calendars.ical.series import Series
from radar.calendars.ical.times import parse_end, values
from radar.calendars.ical.zones import Zones
from radar.calendars.reader import Reading, ReadOptions
from radar.rules.meetings import Interval

MAX_INTERVALS = 20_000


def expand(data: bytes, options: ReadOptions, max_intervals: int = MAX_INTERVALS) -> Reading:
    faults = Faults()
    window = options.window
    overlapping = (
        interval
        for interval in _intervals(calendars(data, faults), options, faults)
        if max(interval.start, window.start) < min(interval.end, window.end)
    )
    intervals = heapq.nsmallest(max_intervals + 1, overlapping)
    if len(intervals) > max_intervals:
        faults.add(
            0,
            f"The calendar has more than {max_intervals:,} busy times; "
            f"those from {intervals.pop().start.date()} on are not all read.",
        )
    return Reading(tuple(intervals), faults.named())


def _intervals(found: list[Component], options: ReadOptions, faults: Faults) -> Iterator[Interval]:
    by_uid: dict[str | int, list[Event]] = defaultdict(list)
    for calendar in found:
        zones = Zones(calendar, options)
        addresses = own_addresses(calendar, options)
        for listing in calendar.parts("VFREEBUSY"):
            if not listing.closed:
                faults.add(listing.line, f"The free/busy list at line {listing.line} is cut short.")
            yield from busy_periods(listing, zones, options, faults)
        for component in calendar.parts("VEVENT"):
            event = Event(component, zones, addresses, options.tentative_is_busy)
            if not component.closed and event.is_busy and event_may_matter(component, options.window):
                faults.add(component.line, f"{event} lacks an END line, so it may be cut short.")
            by_uid[component.text("UID") or component.line].append(event)
    for events in by_uid.values():
        yield from Series(events, options.window, faults).intervals()


def busy_periods(
    listing: Component, zones: Zones, options: ReadOptions, faults: Faults
) -> Iterator[Interval]:
    """VFREEBUSY: busy periods with no events behind them, as Zimbra and CalDAV servers publish."""
    # Any other type counts as busy, even one not yet invented (RFC 5545, 3.2.9).
    free = {"FREE"} if options.tentative_is_busy else {"FREE", "BUSY-TENTATIVE"}
    subject = f"The free/busy list at line {listing.line}"
    try:
        sources = [source for source in listing.all("FREEBUSY") if source.word("FBTYPE") not in free]
    except Unreadable as problem:
        faults.add(listing.line, f"{subject} {problem}.")
        return
    for source in sources:
        for period in values(source):
            first, _, end = period.partition("/")
            try:
                with unreadable_as("is out of range"):
                    start = zones.time(first, source, UTC)  # These are in UTC by definition.
                    interval = parse_end(end, start).after(start)
            except Unreadable:
                days = days_in(first)
                length = timedelta() if days_in(end) else UNKNOWN_LENGTH
                if not days or value_may_matter(period, options.window, length):
                    dated = f", dated {days[0].date()}," if days else ""
                    faults.add(listing.line, f"{subject} has a period{dated} that can't be read.")
            else:
                yield interval
