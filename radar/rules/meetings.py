"""From a calendar's busy intervals to the stretches in which a person is in meetings."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

# A shorter gap between two meetings doesn't count as a break.
SHORTEST_BREAK = timedelta(minutes=5)


@dataclass(frozen=True, order=True)
class Interval:
    """A span of time in UTC, `start` included and `end` excluded."""

    start: datetime
    end: datetime


def stretches(intervals: Iterable[Interval]) -> list[Interval]:
    """The intervals in order, with overlaps and gaps too short to be a break merged."""
    merged: list[Interval] = []
    for interval in sorted(intervals):
        if interval.end <= interval.start:
            continue  # It covers no instant, so it must not bridge a break.
        if merged and interval.start - merged[-1].end < SHORTEST_BREAK:
            merged[-1] = Interval(merged[-1].start, max(merged[-1].end, interval.end))
        else:
            merged.append(interval)
    return merged


def busy_until(intervals: Iterable[Interval], at: datetime) -> datetime | None:
    """The end of the stretch that covers `at`, or None if none does."""
    return next((stretch.end for stretch in stretches(intervals) if stretch.start <= at < stretch.end), None)
