"""VFREEBUSY: busy periods with no events behind them, as Zimbra and CalDAV servers publish."""

from collections.abc import Iterator
from datetime import UTC, timedelta

from radar.integrations.calendars.ical.components import Component
from radar.integrations.calendars.ical.faults import Faults, Unreadable, unreadable_as
from radar.integrations.calendars.ical.reach import UNKNOWN_LENGTH, days_in, value_may_matter
from radar.integrations.calendars.ical.times import parse_end, values
from radar.integrations.calendars.ical.zones import Zones
from radar.integrations.calendars.reader import Question
from radar.rules.meetings import Interval


def busy_periods(listing: Component, zones: Zones, question: Question, faults: Faults) -> Iterator[Interval]:
    # Any other type counts as busy, even one not yet invented (RFC 5545, 3.2.9).
    free = {"FREE"} if question.tentative_is_busy else {"FREE", "BUSY-TENTATIVE"}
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
                if not days or value_may_matter(period, question.window, length):
                    dated = f", dated {days[0].date()}," if days else ""
                    faults.add(listing.line, f"{subject} has a period{dated} that can't be read.")
            else:
                yield interval
