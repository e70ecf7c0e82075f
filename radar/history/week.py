"""What was recorded about the items that arrived in one week. It says nothing of attention or benefit."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.db.models import Case, Count, DurationField, Func, Q, QuerySet, When
from django.db.models.functions import Coalesce, Least

from personal.models import Permission, Person, Source
from radar.history.search import HELD_FOR, OUTCOMES, arrived
from radar.models import Item
from radar.rules.intervals import whole_day

COUNTED = ("held", "interrupted", "missed", "withheld")
WEEK = timedelta(days=7)
_RELEASED = OUTCOMES["held"].condition & ~Q(inbox_state__released_at=None, inbox_state__due_at=None)


@dataclass(frozen=True)
class Hold:
    """The items that one cause held. Only a hold that has ended has a length."""

    ref: str
    count: int
    # Shortest first.
    lengths: Sequence[timedelta]

    @property
    def median(self) -> timedelta:
        return self.lengths[(len(self.lengths) - 1) // 2]

    @property
    def longest(self) -> timedelta:
        return self.lengths[-1]


@dataclass(frozen=True)
class Week:
    first: date
    last: date
    # Each tally holds "arrived" and the outcomes in COUNTED.
    total: Counter[str]
    days: list[tuple[date, Counter[str]]]
    sources: list[tuple[Source, Counter[str]]]
    holds: list[Hold]

    @property
    def busiest(self) -> int:
        return max(tally["arrived"] for _, tally in self.days)

    @property
    def interrupters(self) -> list[tuple[Source, int, bool]]:
        """Each source that interrupted, how often, and whether it still may."""
        return [
            (source, tally["interrupted"], source.may(Permission.INTERRUPT) and not source.revoked_at)
            for source, tally in self.sources
            if tally["interrupted"]
        ]


def week_of(person: Person, day: date) -> Week:
    """The week, from Monday, that holds this day."""
    days = [day + timedelta(days=weekday - day.weekday()) for weekday in range(7)]
    # For TruncDate, SQLite would call Python on each row.
    ends = (whole_day(each, person.zone).end for each in days)
    weekday = Case(*(When(received_at__lt=end, then=index) for index, end in enumerate(ends)))
    items = arrived(person, days[0], days[-1])
    counts = {name: Count("pk", filter=OUTCOMES[name].condition) for name in COUNTED}
    rows = items.values("source", "inbox_state__held_by", weekday=weekday).annotate(
        arrived=Count("pk"), released=Count("pk", filter=_RELEASED), **counts
    )
    by_day: dict[date, Counter[str]] = {each: Counter() for each in days}
    by_source: dict[int, Counter[str]] = defaultdict(Counter)
    by_cause: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        tally = {name: row[name] for name in ("arrived", *COUNTED)}
        by_day[days[row["weekday"]]].update(tally)
        by_source[row["source"]].update(tally)
        by_cause[row["inbox_state__held_by"]].update(held=row["held"], released=row["released"])

    sources = [(source, by_source[source.pk]) for source in person.sources.filter(pk__in=list(by_source))]
    return Week(
        first=days[0],
        last=days[-1],
        total=sum(by_day.values(), Counter()),
        days=list(by_day.items()),
        sources=sorted(sources, key=lambda each: (-each[1]["arrived"], each[0].name)),
        holds=[
            Hold(ref, by_cause[ref]["held"], _Lengths(_lengths(items, ref), by_cause[ref]["released"]))
            for ref in HELD_FOR
            if by_cause[ref]["held"]
        ],
    )


def _lengths(items: QuerySet[Item], ref: str) -> QuerySet[Any, timedelta]:
    ended = Coalesce("inbox_state__released_at", "inbox_state__due_at")
    # SQLite's LEAST is NULL as soon as one of its arguments is.
    end = Least(ended, Coalesce("inbox_state__due_at", ended), Coalesce("inbox_state__late_since", ended))
    released = items.filter(_RELEASED, inbox_state__held_by=ref).annotate(
        length=_Difference(end, "received_at")
    )
    return released.order_by("length").values_list("length", flat=True)


class _Difference(Func):
    """One time less another. On SQLite, Django's own subtraction calls Python for each row."""

    arity = 2
    template = "(%(expressions)s)"
    arg_joiner = " - "
    output_field = DurationField()

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        microseconds = "CAST(ROUND((JULIANDAY(%(expressions)s)) * 86400000) AS INTEGER) * 1000"
        return self.as_sql(compiler, connection, template=microseconds, arg_joiner=") - JULIANDAY(", **extra)


@dataclass(frozen=True)
class _Lengths(Sequence[timedelta]):
    """A sorted query whose size is known, so that taking its middle or its end reads one row."""

    query: QuerySet[Any, timedelta]
    size: int

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index] if isinstance(index, slice) else self.query[range(self.size)[index]]

    def __iter__(self) -> Iterator[timedelta]:
        return iter(self.query)
