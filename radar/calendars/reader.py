"""Reads an iCalendar file into busy intervals, by running the `ical` package in a child process."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from personal.rules.refusal import Refusal
from radar.outbound.child_process import MAX_MEMORY, MAX_SECONDS, MEGABYTE, FileReader
from radar.rules.intervals import Interval

MAX_BYTES = 20 * MEGABYTE

_READER = FileReader(
    function="radar.calendars.ical.expansion:expand",
    subject="calendar",
    code="CALENDAR_UNREADABLE",
    advice="Export a shorter period, or look for an event with a faulty repeat rule.",
)


@dataclass(frozen=True)
class ReadOptions:
    """The period to read, and the zone and e-mail addresses of the person whose calendar it is."""

    window: Interval
    zone: str
    tentative_is_busy: bool = True
    addresses: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reading:
    """Busy intervals in order, unmerged. If there are `faults`, the gaps are unknown, not free."""

    intervals: tuple[Interval, ...]
    faults: tuple[str, ...]


def read_calendar(
    data: bytes,
    *,
    zone: str,
    start: datetime,
    end: datetime,
    tentative_is_busy: bool = True,
    addresses: Sequence[str] = (),
    max_bytes: int = MAX_BYTES,
    max_seconds: float = MAX_SECONDS,
    max_memory: int = MAX_MEMORY,
) -> Reading:
    """The busy intervals that overlap `start` to `end`. Refuses what is no calendar or is past a limit."""
    if len(data) > max_bytes:
        raise Refusal(
            "TOO_LARGE", f"The calendar is larger than {max_bytes / MEGABYTE:g} MB. Export a shorter period."
        )
    window = Interval(start.astimezone(UTC), end.astimezone(UTC))
    options = ReadOptions(window, zone, tentative_is_busy, tuple(addresses))
    reading: Reading = _READER.run(data, options, max_seconds=max_seconds, max_memory=max_memory)
    return reading
