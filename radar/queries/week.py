"""What was recorded about the items that arrived in one week. It says nothing of attention or benefit."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from statistics import median_low

from django.db.models import Count
from django.db.models.functions import TruncDate

from personal.models import Permission, Person, Source
from radar.queries.history import HELD_FOR, OUTCOMES, arrived

COUNTED = ("held", "interrupted", "missed", "withheld")
WEEK = timedelta(days=7)


@dataclass(frozen=True)
class Hold:
    """The items that one cause held. Only a hold that has ended has a length."""

    ref: str
    count: int = 0
    lengths: list[timedelta] = field(default_factory=list)

    @property
    def median(self) -> timedelta:
        return median_low(self.lengths)

    @property
    def longest(self) -> timedelta:
        return max(self.lengths)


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
    counts = {name: Count("pk", filter=OUTCOMES[name].condition) for name in COUNTED}
    rows = (
        arrived(person, days[0], days[-1])
        .values("source", day=TruncDate("received_at", tzinfo=person.zone))
        .annotate(arrived=Count("pk"), **counts)
    )
    by_day: dict[date, Counter[str]] = {each: Counter() for each in days}
    by_source: dict[int, Counter[str]] = defaultdict(Counter)
    for row in rows:
        tally = {name: row[name] for name in ("arrived", *COUNTED)}
        by_day[row["day"]].update(tally)
        by_source[row["source"]].update(tally)

    sources = [(source, by_source[source.pk]) for source in person.sources.filter(pk__in=list(by_source))]
    return Week(
        first=days[0],
        last=days[-1],
        total=sum(by_day.values(), Counter()),
        days=list(by_day.items()),
        sources=sorted(sources, key=lambda each: (-each[1]["arrived"], each[0].name)),
        holds=_holds(person, days[0], days[-1]),
    )


def _holds(person: Person, first: date, last: date) -> list[Hold]:
    held = arrived(person, first, last).filter(OUTCOMES["held"].condition)
    counts: Counter[str] = Counter()
    lengths = defaultdict(list)
    ends = ("marks__released_at", "marks__due_at", "marks__late_since")
    for ref, start, released, due, late in held.values_list("marks__held_by", "received_at", *ends):
        counts[ref] += 1
        if released or due:
            lengths[ref].append(min(filter(None, [released, due, late])) - start)
    return [Hold(ref, counts[ref], lengths[ref]) for ref in HELD_FOR if counts[ref]]
