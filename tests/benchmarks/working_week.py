"""A made-up working week, and the measures of a way to nudge in it. Nothing here uses Tactful's rules."""

import random
from dataclasses import astuple, dataclass
from datetime import UTC, datetime, time, timedelta
from operator import add
from statistics import fmean

MONDAY = datetime(2026, 10, 12, tzinfo=UTC)
MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
SLOT = 30 * MINUTE

QUIET_FROM, QUIET_UNTIL = time(19), time(8)
BATCH_HOURS = (9, 13, 17)
ITEMS_A_DAY = 60
IN_WORKING_HOURS = 0.9
# Agents ask in working hours and name no deadline. Some questions come 15 to 90 seconds after the last.
QUESTIONS_A_DAY = 10
FOLLOW_UPS = 0.3
DEADLINES = {None: 50, 15 * MINUTE: 5, HOUR: 10, 4 * HOUR: 15, DAY: 15, 3 * DAY: 5}
# Long enough after the last working day for every deadline to pass.
AFTERMATH = 4


@dataclass(frozen=True, eq=False)
class Arrival:
    at: datetime
    deadline: datetime | None
    non_interruptive: bool = False
    may_interrupt: bool = False
    is_question: bool = False


@dataclass(frozen=True)
class Week:
    days: int
    meetings: list[tuple[datetime, datetime]]
    arrivals: list[Arrival]

    @property
    def end(self):
        return MONDAY + (self.days + AFTERMATH) * DAY

    @property
    def pushable(self):
        """No way of nudging is charged for, or credited with, a non-interruptive item."""
        return [each for each in self.arrivals if not each.non_interruptive]

    def in_meeting(self, at):
        return any(start <= at < end for start, end in self.meetings)

    def in_quiet_hours(self, at):
        return not QUIET_UNTIL <= at.time() < QUIET_FROM

    def next_break(self, at):
        while self.in_meeting(at) or self.in_quiet_hours(at):
            at += SLOT - (at - MONDAY) % SLOT
        return at


def make_week(seed, days=5, in_working_hours=IN_WORKING_HOURS):
    chance = random.Random(seed)
    midnights = [MONDAY + day * DAY for day in range(days)]
    meetings = [meeting for midnight in midnights for meeting in _meetings(chance, midnight)]
    arrivals = [
        _arrival(chance, midnight, in_working_hours) for midnight in midnights for _ in range(ITEMS_A_DAY)
    ]
    arrivals += [question for midnight in midnights for question in _questions(chance, midnight)]
    return Week(days, meetings, sorted(arrivals, key=lambda each: each.at))


def _meetings(chance, midnight):
    """Five hours of meetings, of 30, 60 or 90 minutes, shuffled among the free half-hours of 08:00-18:00."""
    lengths = []
    while left := 10 - sum(lengths):
        lengths.append(min(chance.choice([1, 2, 3]), left))
    blocks = [*lengths, *[0] * 10]
    chance.shuffle(blocks)
    at = midnight + 8 * HOUR
    for slots in blocks:
        if slots:
            yield at, at + slots * SLOT
        at += (slots or 1) * SLOT


def _arrival(chance, midnight, in_working_hours):
    hour = chance.uniform(8, 18) if chance.random() < in_working_hours else chance.uniform(18, 32) % 24
    at = midnight + timedelta(seconds=int(hour * 3600))
    (within,) = chance.choices(list(DEADLINES), list(DEADLINES.values()))
    return Arrival(
        at,
        within and at + within,
        non_interruptive=chance.random() < 0.1,
        may_interrupt=within == 15 * MINUTE and chance.random() < 0.4,
    )


def _questions(chance, midnight):
    at = None
    for _ in range(QUESTIONS_A_DAY):
        if at and chance.random() < FOLLOW_UPS:
            at += timedelta(seconds=chance.randint(15, 90))
        else:
            at = midnight + timedelta(seconds=int(chance.uniform(8, 18) * 3600))
        yield Arrival(at, None, is_question=True)


def within_reach(weeks):
    """The share of deadlines that a break or a granted interrupt can serve. No tactful policy beats it."""
    return fmean(
        each.may_interrupt or week.next_break(each.at) < each.deadline
        for week in weeks
        for each in week.pushable
        if each.deadline
    )


def notify_at_once(week):
    """A way of nudging gives its nudges, each as (when, the arrivals that it tells of)."""
    return [(each.at, [each]) for each in week.pushable]


def three_batches(week):
    times = [MONDAY + day * DAY + hour * HOUR for day in range(week.days + 1) for hour in BATCH_HOURS]
    batches = {}
    for each in week.pushable:
        batches.setdefault(next(at for at in times if at >= each.at), []).append(each)
    return list(batches.items())


@dataclass(frozen=True)
class Score:
    nudges: int = 0
    in_meetings: int = 0
    in_meetings_ungranted: int = 0
    in_quiet_hours: int = 0
    with_deadline: int = 0
    in_time: int = 0
    late_despite_break: int = 0
    never_told: int = 0
    # Seconds from each question to its nudge, by whether the person was free when it was asked.
    waits_when_free: tuple[float, ...] = ()
    waits_when_busy: tuple[float, ...] = ()

    def __add__(self, other):
        return Score(*map(add, astuple(self), astuple(other)))


def score(week, nudges):
    told = {}
    for at, arrivals in nudges:
        for each in arrivals:
            told.setdefault(each, at)
    with_deadline = [each for each in week.pushable if each.deadline]
    late = [each for each in with_deadline if told.get(each, week.end) >= each.deadline]
    in_meetings = [arrivals for at, arrivals in nudges if week.in_meeting(at)]
    waits = [
        (week.next_break(each.at) == each.at, (told.get(each, week.end) - each.at).total_seconds())
        for each in week.arrivals
        if each.is_question
    ]
    return Score(
        waits_when_free=tuple(wait for free, wait in waits if free),
        waits_when_busy=tuple(wait for free, wait in waits if not free),
        nudges=len(nudges),
        in_meetings=len(in_meetings),
        in_meetings_ungranted=sum(not all(each.may_interrupt for each in carried) for carried in in_meetings),
        in_quiet_hours=sum(week.in_quiet_hours(at) for at, _ in nudges),
        with_deadline=len(with_deadline),
        in_time=len(with_deadline) - len(late),
        late_despite_break=sum(week.next_break(each.at) < each.deadline for each in late),
        never_told=sum(each not in told for each in week.pushable),
    )
