"""From a file's bytes to a reading. This has no limit of time or memory: call it through `read_calendar`."""

import heapq
from collections import defaultdict
from collections.abc import Iterator

from radar.integrations.calendars.ical.components import Component, calendars
from radar.integrations.calendars.ical.events import Event, own_addresses
from radar.integrations.calendars.ical.faults import Faults
from radar.integrations.calendars.ical.freebusy import busy_periods
from radar.integrations.calendars.ical.reach import event_may_matter
from radar.integrations.calendars.ical.series import Series
from radar.integrations.calendars.ical.zones import Zones
from radar.integrations.calendars.reader import Question, Reading
from radar.rules.meetings import Interval

MAX_INTERVALS = 20_000


def expand(data: bytes, question: Question, max_intervals: int = MAX_INTERVALS) -> Reading:
    faults = Faults()
    window = question.window
    overlapping = (
        interval
        for interval in _intervals(calendars(data, faults), question, faults)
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


def _intervals(found: list[Component], question: Question, faults: Faults) -> Iterator[Interval]:
    by_uid: dict[str | int, list[Event]] = defaultdict(list)
    for calendar in found:
        zones = Zones(calendar, question)
        addresses = own_addresses(calendar, question)
        for listing in calendar.parts("VFREEBUSY"):
            if not listing.closed:
                faults.add(listing.line, f"The free/busy list at line {listing.line} is cut short.")
            yield from busy_periods(listing, zones, question, faults)
        for component in calendar.parts("VEVENT"):
            event = Event(component, zones, addresses, question.tentative_is_busy)
            if not component.closed and event.is_busy and event_may_matter(component, question.window):
                faults.add(component.line, f"{event} lacks an END line, so it may be cut short.")
            by_uid[component.text("UID") or component.line].append(event)
    for events in by_uid.values():
        yield from Series(events, question.window, faults).intervals()
