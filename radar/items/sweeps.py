"""Carrying a change to any number of items, a step at a time.

The act that makes the change takes the first step, which is nearly always the only one. What is left is saved
as a `Sweep`, and each later `catch_up` takes one more. So no transaction is long, and no backlog is ever in
memory. The callers hold the person's lock.
"""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import Q, QuerySet

from personal.core.revisions import Actor
from personal.models import Person, Source
from radar.items.decisions import (
    call_off,
    quarantine_damaged,
    quarantine_damaged_rows,
    quarantine_damaged_texts,
    reading_text,
    revise,
    save_marks,
)
from radar.items.judging import Judge, explain_lateness
from radar.items.queries import items_without_text
from radar.models import Decision, Item, Schedule, Sweep, Tray
from radar.rules.timing import Mode

# Items in one transaction: about a tenth of a second's work.
STEP = 250

Kind, Muted, Trigger = Sweep.Kind, Decision.Muted, Decision.Trigger


def start_sweep(
    judge: Judge,
    kind: Sweep.Kind,
    trays: Sequence[Tray],
    *,
    trigger: str,
    by: Actor,
    source: Source | None = None,
    freed_at: datetime | None = None,
    digest_at: datetime | None = None,
) -> None:
    """It replaces an unfinished one of its kind. List a tray before those to which its items may move."""
    if judge.schedule.backlog_at:
        judge.person.sweeps.filter(kind=kind, source=source).delete()
    sweep = Sweep(
        person=judge.person,
        kind=kind,
        source=source,
        trigger=trigger,
        actor=by if isinstance(by, str) else by.actor,
        freed_at=freed_at,
        digest_at=digest_at,
        trays=list(trays),
    )
    _step(judge, sweep)
    if sweep.trays:
        note_backlog(judge, remains=True)


def continue_sweeps(judge: Judge, first: Q | None = None) -> bool:
    """Take a step of one sweep, and carry them all to the `first` items. Return whether any is unfinished."""
    sweeps = list(judge.person.sweeps.order_by("stepped_at"))
    if first:
        for sweep in sweeps:
            named = borne_on(sweep, judge.now).filter(first, marks__tray__in=sweep.trays)
            _apply(judge, sweep, list(named[: 2 * STEP]))
    if sweeps:
        _step(judge, sweeps[0])
    return any(sweep.trays for sweep in sweeps)


def note_backlog(judge: Judge, *, remains: bool) -> None:
    if remains or judge.schedule.backlog_at:
        judge.schedule.backlog_at = judge.now if remains else None
        Schedule.objects.filter(person=judge.person).update(backlog_at=judge.schedule.backlog_at)


def _step(judge: Judge, sweep: Sweep) -> None:
    reached: list[Item] = []
    while sweep.trays and len(reached) < STEP:
        reached += next_for(sweep, judge.now)[: STEP - len(reached)]
        if len(reached) < STEP:
            sweep.trays, sweep.last_deadline = sweep.trays[1:], None
        else:
            sweep.last_deadline, sweep.last_item = reached[-1].marks.deadline, reached[-1].pk
    _apply(judge, sweep, reached)
    if sweep.trays:
        sweep.stepped_at = judge.now
        sweep.save()
    elif sweep.pk:
        sweep.delete()


def _apply(judge: Judge, sweep: Sweep, items: list[Item]) -> None:
    by: Actor = judge.person if sweep.actor == judge.person.actor else sweep.actor
    trigger = Trigger(sweep.trigger)
    if sweep.kind == Kind.REVOCATION:
        call_off(items, trigger=trigger, by=by, now=judge.now)
    elif sweep.kind == Kind.BOUNDARY:
        freed = [item for item in items if judge.boundary_until(item.scope) != item.marks.boundary_until]
        end_boundaries(judge, quarantine_damaged(freed), by)
    elif sweep.kind == Kind.POLICY:
        intact = quarantine_damaged(items)
        for item in intact:
            judge.follow_source_policy(item)
        revise(intact, trigger=trigger, by=by, now=judge.now)
    else:
        revise(_time_again(judge, sweep, items), trigger=trigger, by=by, now=judge.now)


def end_boundaries(judge: Judge, held: list[Item], by: Actor) -> None:
    # A watch may ask for certain words.
    for item in reading_text(held):
        judge.judge_again(item)
    revise(held, trigger=Trigger.BOUNDARY_ENDED, by=by, now=judge.now)


def bring_with_digest(judge: Judge, item: Item) -> None:
    item.marks.fall_due(judge.now)
    item.marks.came_despite = judge.situation.costly_because


def _time_again(judge: Judge, sweep: Sweep, items: list[Item]) -> list[Item]:
    """Put them through the table, and return those that need a revision. No other's text is read."""
    revised, marked = [], []
    for item in quarantine_damaged_rows(items):
        marks, before = item.marks, _answer(item)
        arrived_in_stretch = sweep.freed_at is not None and bool(marks.held_by) and marks.released_at is None
        judge.time(item)
        if arrived_in_stretch:
            marks.released_at = sweep.freed_at
        # If no break is known, the item would wait for ever, so it goes with the digest.
        digest_came = sweep.digest_at is not None and item.received_at <= sweep.digest_at
        if digest_came and item.decision.mode == Mode.QUEUE and judge.situation.next_break is None:
            bring_with_digest(judge, item)
        if arrived_in_stretch or _answer(item) != before:
            revised.append(item)
        elif marks.due_at:
            marked.append(item)
    save_marks(quarantine_damaged_texts(marked))
    explain_lateness(revised)
    return quarantine_damaged_texts(revised)


def _answer(item: Item) -> tuple[str, datetime | None]:
    """The parts of a decision whose change needs a revision. The time of the next break isn't one."""
    decision = item.decision
    return decision.mode, decision.deliver_after if decision.mode == Mode.DIGEST else None


def borne_on(sweep: Sweep, now: datetime) -> QuerySet[Item]:
    """The items that this change bears on, in whichever tray."""
    found = items_without_text().filter(marks__person=sweep.person_id)
    if sweep.kind == Kind.REVOCATION:
        return found.filter(source=sweep.source_id)
    found = found.filter(source__revoked_at=None)
    if sweep.kind == Kind.BOUNDARY:
        return found.filter(decision__muted_by=Muted.BOUNDARY)
    # One whose time has come is woken instead. Timing it again could put it off to the next digest.
    found = found.exclude(marks__wake_at__lte=now)
    if sweep.source:
        muted = [""] if sweep.source.policy == Source.Policy.LIST_ONLY else ["", Muted.LIST_ONLY]
        pending = found.filter(decision__status=Decision.Status.PENDING)
        return pending.filter(source=sweep.source, decision__muted_by__in=muted)
    held = Q(marks__released_at=None) & ~Q(marks__held_by="") & ~Q(decision__muted_by=Muted.REOPENED)
    return found.filter(Q(marks__tray=Tray.WAITING) | held)


def next_for(sweep: Sweep, now: datetime) -> QuerySet[Item]:
    """What is left of the tray that it has got to, nearest deadline first."""
    found = borne_on(sweep, now).filter(marks__tray=sweep.trays[0], marks__deadline__isnull=False)
    if last := sweep.last_deadline:
        after = Q(marks__deadline__gt=last) | Q(marks__pk__gt=sweep.last_item)
        found = found.filter(after, marks__deadline__gte=last)
    return found.order_by("marks__deadline", "marks__pk")


def being_taken_back(person: Person | int) -> Q:
    """Unseen items that are due only until a sweep reaches them: their source was revoked or muted."""
    silenced = Q(kind=Kind.REVOCATION) | Q(source__policy=Source.Policy.LIST_ONLY)
    sources = Sweep.objects.filter(silenced, person=person).values("source")
    return Q(source__in=sources, marks__tray=Tray.DUE, marks__presented_at=None)
