"""Carrying a change to any number of items, a step at a time.

The act that makes the change takes the first step, which is nearly always the only one. What is left is saved
as a `Sweep`, and each later `catch_up` takes one more. So no transaction is long, and no backlog is ever in
memory. The callers hold the person's lock.
"""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import Q

from personal.models import Source
from personal.services.revisions import Actor
from radar.models import Decision, Item, Schedule, Sweep, Tray
from radar.queries.sweeps import borne_on, next_for
from radar.rules.timing import Mode
from radar.services.decisions import (
    call_off,
    quarantine_damaged,
    quarantine_damaged_rows,
    quarantine_damaged_texts,
    reading_text,
    revise,
    save_marks,
)
from radar.services.downtime import explain_lateness
from radar.services.judging import Judge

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
