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
    save_inbox_states,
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
    """Start a sweep, in place of any unfinished one of the same kind.

    Trays are swept in order, so list a tray before any to which its items may move.
    """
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
    """Apply every sweep to the `first` items, and advance one by a step. Return whether any is unfinished."""
    sweeps = list(judge.person.sweeps.order_by("stepped_at"))
    if first:
        for sweep in sweeps:
            named = affected_by(sweep, judge.now).filter(first, inbox_state__tray__in=sweep.trays)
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
        reached += still_to_reach(sweep, judge.now)[: STEP - len(reached)]
        if len(reached) < STEP:
            sweep.trays, sweep.last_deadline = sweep.trays[1:], None
        else:
            sweep.last_deadline, sweep.last_item = reached[-1].inbox_state.deadline, reached[-1].pk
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
        freed = [
            item for item in items if judge.boundary_until(item.scope) != item.inbox_state.boundary_until
        ]
        end_boundaries(judge, quarantine_damaged(freed), by)
    elif sweep.kind == Kind.POLICY:
        intact = quarantine_damaged(items)
        for item in intact:
            judge.follow_source_policy(item)
        revise(intact, trigger=trigger, by=by, now=judge.now)
    else:
        revise(_time_again(judge, sweep, items), trigger=trigger, by=by, now=judge.now)


def end_boundaries(judge: Judge, held: list[Item], by: Actor) -> None:
    # Judging again needs the text, since a watch may require or exclude words.
    for item in reading_text(held):
        judge.judge_again(item)
    revise(held, trigger=Trigger.BOUNDARY_ENDED, by=by, now=judge.now)


def bring_with_digest(judge: Judge, item: Item) -> None:
    item.inbox_state.fall_due(judge.now)
    item.inbox_state.came_despite = judge.situation.costly_because


def _time_again(judge: Judge, sweep: Sweep, items: list[Item]) -> list[Item]:
    """Run the timing table again, and return the items that need a revision. Only their text is read."""
    revised, marked = [], []
    for item in quarantine_damaged_rows(items):
        inbox_state, before = item.inbox_state, _answer(item)
        arrived_in_stretch = (
            sweep.freed_at is not None and bool(inbox_state.held_by) and inbox_state.released_at is None
        )
        judge.time(item)
        if arrived_in_stretch:
            inbox_state.released_at = sweep.freed_at
        # If no break is known, the item would wait for ever, so it goes with the digest.
        digest_came = sweep.digest_at is not None and item.received_at <= sweep.digest_at
        if digest_came and item.decision.mode == Mode.QUEUE and judge.situation.next_break is None:
            bring_with_digest(judge, item)
        if arrived_in_stretch or _answer(item) != before:
            revised.append(item)
        elif inbox_state.due_at:
            marked.append(item)
    save_inbox_states(quarantine_damaged_texts(marked))
    explain_lateness(revised)
    return quarantine_damaged_texts(revised)


def _answer(item: Item) -> tuple[str, datetime | None]:
    """The parts of a decision whose change needs a revision. The time of the next break isn't one."""
    decision = item.decision
    return decision.mode, decision.deliver_after if decision.mode == Mode.DIGEST else None


def affected_by(sweep: Sweep, now: datetime) -> QuerySet[Item]:
    """The items that this change affects, in any tray."""
    found = items_without_text().filter(inbox_state__person=sweep.person_id)
    if sweep.kind == Kind.REVOCATION:
        return found.filter(source=sweep.source_id)
    found = found.filter(source__revoked_at=None)
    if sweep.kind == Kind.BOUNDARY:
        return found.filter(decision__muted_by=Muted.BOUNDARY)
    # Leave items that are already due to `_wake_items`. Timing one again could move it to the next digest.
    found = found.exclude(inbox_state__wake_at__lte=now)
    if sweep.source:
        muted = [""] if sweep.source.policy == Source.Policy.LIST_ONLY else ["", Muted.LIST_ONLY]
        pending = found.filter(decision__status=Decision.Status.PENDING)
        return pending.filter(source=sweep.source, decision__muted_by__in=muted)
    held = (
        Q(inbox_state__released_at=None) & ~Q(inbox_state__held_by="") & ~Q(decision__muted_by=Muted.REOPENED)
    )
    return found.filter(Q(inbox_state__tray=Tray.WAITING) | held)


def still_to_reach(sweep: Sweep, now: datetime) -> QuerySet[Item]:
    """The items of the sweep's current tray that it hasn't reached, nearest deadline first."""
    found = affected_by(sweep, now).filter(
        inbox_state__tray=sweep.trays[0], inbox_state__deadline__isnull=False
    )
    if last := sweep.last_deadline:
        after = Q(inbox_state__deadline__gt=last) | Q(inbox_state__pk__gt=sweep.last_item)
        found = found.filter(after, inbox_state__deadline__gte=last)
    return found.order_by("inbox_state__deadline", "inbox_state__pk")


def being_taken_back(person: Person | int) -> Q:
    """Unseen items of a source that was just revoked or muted, which a sweep is about to take away."""
    silenced = Q(kind=Kind.REVOCATION) | Q(source__policy=Source.Policy.LIST_ONLY)
    sources = Sweep.objects.filter(silenced, person=person).values("source")
    return Q(source__in=sources, inbox_state__tray=Tray.DUE, inbox_state__presented_at=None)
