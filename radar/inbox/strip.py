"""The day's strip: what a day held, and where each thing falls along a line."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from functools import cached_property
from zoneinfo import ZoneInfo

from personal.rules.times import wall_clock
from radar.rules.intervals import Interval, whole_day

HOUR = timedelta(hours=1)
# The strip always shows these hours, and grows to take in whatever else happened.
WORKING_DAY = (time(8), time(18))
# Distances, in hundredths of the strip's length.
DOT_WIDTH = 1.0
LABEL_WIDTH = 6.0
LABEL_WIDTH_ON_A_PHONE = 14.0


def clipped(intervals: Iterable[Interval], to: Interval) -> list[Interval]:
    cut = (Interval(max(each.start, to.start), min(each.end, to.end)) for each in intervals)
    return [each for each in cut if each.start < each.end]


def without(intervals: Iterable[Interval], holes: Iterable[Interval]) -> list[Interval]:
    left = list(intervals)
    for hole in holes:
        left = [
            piece
            for each in left
            for piece in (
                Interval(each.start, min(each.end, hole.start)),
                Interval(max(each.start, hole.end), each.end),
            )
            if piece.start < piece.end
        ]
    return left


@dataclass(frozen=True)
class Band:
    kind: str
    x: float
    width: float


@dataclass(frozen=True)
class Point:
    at: datetime
    x: float
    # Where there is room for its label: "always", "wide" or "never".
    room: str = "always"


@dataclass(frozen=True, kw_only=True)
class Strip:
    now: datetime
    zone: ZoneInfo
    meetings: list[Interval]
    focus: list[Interval]
    # Quiet hours, and do not disturb.
    quiet: list[Interval]
    digests: list[datetime]
    arrivals: list[datetime]
    # There were earlier ones too, which aren't drawn.
    more_arrivals: bool = False

    @cached_property
    def span(self) -> Interval:
        """Quiet hours don't widen it, or every strip would be mostly night."""
        today = self.now.astimezone(self.zone).date()
        day, points = whole_day(today, self.zone), [self.now, *self.digests, *self.arrivals]
        edges = [
            *(wall_clock(today, at, self.zone) for at in WORKING_DAY),
            *(at for each in self.meetings for at in (each.start, each.end)),
            min(points) - HOUR,
            max(points) + HOUR,
        ]
        return Interval(max(min(edges), day.start), min(max(edges), day.end))

    def x(self, moment: datetime) -> float:
        return round(100 * ((moment - self.span.start) / (self.span.end - self.span.start)), 2)

    @property
    def bands(self) -> list[Band]:
        return [
            Band(kind, self.x(each.start), round(self.x(each.end) - self.x(each.start), 2))
            for kind, intervals in (("quiet", self.quiet), ("focus", self.focus), ("meeting", self.meetings))
            for each in clipped(intervals, self.span)
        ]

    @property
    def dots(self) -> list[float]:
        """Arrivals too close to tell apart share a dot."""
        dots: list[float] = []
        for x in sorted(map(self.x, self.arrivals)):
            if not dots or x - dots[-1] >= DOT_WIDTH:
                dots.append(x)
        return dots

    @property
    def present(self) -> Point:
        return Point(self.now, self.x(self.now))

    @property
    def digest_points(self) -> list[Point]:
        points, labelled = [], [self.present.x]
        for at in self.digests:
            points.append(Point(at, self.x(at), _room(self.x(at), labelled)))
            labelled.append(self.x(at))
        return points

    @property
    def hours(self) -> list[Point]:
        today = self.now.astimezone(self.zone).date()
        step = 2 if self.span.end - self.span.start <= 13 * HOUR else 4
        hours = (wall_clock(today, time(hour), self.zone) for hour in range(1, 24, step))
        return [Point(at, x) for at in hours if LABEL_WIDTH <= (x := self.x(at)) <= 100 - LABEL_WIDTH]


def _room(x: float, others: list[float]) -> str:
    nearest = min(abs(x - other) for other in others)
    if nearest < LABEL_WIDTH:
        return "never"
    return "wide" if nearest < LABEL_WIDTH_ON_A_PHONE else "always"
