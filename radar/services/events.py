"""What time and changing facts do to a person's pending decisions.

The clock calls `advance`. So does every read of items, and every act begins with `catch_up`, so none
sees a state that the clock is late to change.
"""

from collections.abc import Callable
from datetime import datetime

from django.db import transaction

from personal.former_names import keep_former_names
from personal.models import Person
from personal.services.locks import lock
from personal.services.revisions import Actor
from radar.models import Decision, Item, Schedule, Tray
from radar.queries.clock import first_to_wake, people_to_catch_up
from radar.queries.context import schedule_of
from radar.queries.items import in_trays, items
from radar.rules.timing import Mode
from radar.services.decisions import quarantine_damaged, request_nudge_check, revise, save_marks, withdraw
from radar.services.downtime import explain_lateness, note_downtime
from radar.services.judging import Judge

CLOCK = "clock"

Trigger = Decision.Trigger


def advance(*, person: Person, now: datetime, wait: bool = True) -> None:
    """Catch up if need be. Without `wait`, leave a person whom another clock or a request holds."""
    if people_to_catch_up(now, person):
        with transaction.atomic():
            if lock(person, wait=wait):
                catch_up(person, now)


def lock_and_catch_up(person: Person, now: datetime) -> Judge:
    """How an act of the person's starts: take their lock, and catch up."""
    lock(person)
    return catch_up(person, now)


def catch_up(person: Person, now: datetime) -> Judge:
    """Make everything happen that should have by now, deadlines first. The caller holds the lock."""
    schedule = schedule_of(person)
    judge = Judge(schedule, now)
    overlooked_break = note_downtime(schedule, now)
    if first_to_wake(person.pk, now):
        _wake_items(judge)
    # A request can get the lock after the clock has moved past its `now`. Going through the table at
    # that earlier time sets `wake_at` back, so the clock then releases this request's items too.
    if not (schedule.evaluated_at and schedule.wake_at and schedule.evaluated_at <= now < schedule.wake_at):
        _follow_situation(judge, CLOCK, overlooked_break)
    return judge


def facts_changed(person: Person, *, by: Actor, now: datetime) -> None:
    """Follow a change that was just saved. The caller holds the lock, and caught up before the change."""
    _follow_situation(Judge(schedule_of(person), now), by)


def end_boundaries(judge: Judge, held: list[Item], by: Actor) -> None:
    for item in held:
        judge.judge_again(item)
    revise(held, trigger=Trigger.BOUNDARY_ENDED, by=by, now=judge.now)


def _wake_items(judge: Judge) -> None:
    now = judge.now
    woken = quarantine_damaged(items().filter(marks__person=judge.person, marks__wake_at__lte=now))

    def come(time_of: Callable[[Item], datetime | None]) -> list[Item]:
        return [item for item in woken if (time := time_of(item)) is not None and time <= now]

    expired = come(lambda item: item.marks.expires_at)
    for item in expired:
        item.decision.status = Decision.Status.EXPIRED
        item.marks.request_attention(now)
    explain_lateness(expired)
    revise(expired, trigger=Trigger.DEADLINE_PASSED, by=CLOCK, now=now)

    withdraw(come(lambda item: item.valid_until), trigger=Trigger.EVIDENCE_STALE, by=CLOCK, now=now)
    end_boundaries(judge, come(lambda item: item.marks.boundary_until if item.marks.waits else None), CLOCK)

    in_digest, back = come(lambda item: item.marks.digest_at), come(lambda item: item.marks.later_until)
    for item in in_digest:
        _bring_with_digest(judge, item)
    for item in back:
        item.marks.later_until = None
        item.marks.request_attention(now)
    stale = come(lambda item: item.valid_until if item.marks.asking_since else None)
    for item in stale:
        item.marks.asking_since = None
    save_marks(list({*in_digest, *back, *stale}))


def _bring_with_digest(judge: Judge, item: Item) -> None:
    item.marks.fall_due(judge.now)
    item.marks.came_despite = judge.situation.costly_because


def _follow_situation(judge: Judge, by: Actor, overlooked_break: datetime | None = None) -> None:
    schedule, situation, now = judge.schedule, judge.situation, judge.now
    cost_fell = bool(schedule.costly_because) and not situation.costly_because
    digest_came = schedule.next_digest_at is not None and schedule.next_digest_at <= now

    waiting = list(in_trays(judge.person, Tray.WAITING))
    if cost_fell:
        listed = in_trays(judge.person, Tray.AVAILABLE).exclude(decision__muted_by=Decision.Muted.REOPENED)
        waiting += listed.exclude(marks__held_by="").filter(marks__released_at=None)

    freed_at = overlooked_break or (now if cost_fell else None)
    revised, marked = [], []
    for item in quarantine_damaged(waiting):
        marks, before = item.marks, _answer(item)
        arrived_in_stretch = freed_at is not None and bool(marks.held_by) and marks.released_at is None
        judge.time(item)
        if arrived_in_stretch:
            marks.released_at = freed_at
        # If no break is known, the item would wait for ever, so it goes with the digest.
        if digest_came and item.decision.mode == Mode.QUEUE and situation.next_break is None:
            _bring_with_digest(judge, item)
        if arrived_in_stretch or _answer(item) != before:
            revised.append(item)
        elif marks.due_at:
            marked.append(item)
    explain_lateness(revised)
    revise(revised, trigger=_trigger(schedule, cost_fell), by=by, now=now)
    save_marks(marked)

    schedule.evaluated_at, schedule.wake_at = now, situation.changes_at
    schedule.costly_because, schedule.next_digest_at = situation.costly_because, situation.digest
    if digest_came:
        schedule.last_digest_at = now
    schedule.save()
    request_nudge_check(judge.person.pk)


def _answer(item: Item) -> tuple[str, datetime | None]:
    """The parts of a decision whose change needs a revision. The time of the next break isn't one."""
    decision = item.decision
    return decision.mode, decision.deliver_after if decision.mode == Mode.DIGEST else None


def _trigger(schedule: Schedule, cost_fell: bool) -> Trigger:
    if not cost_fell:
        return Trigger.CONTEXT_CHANGED
    return Trigger.MEETING_ENDED if schedule.costly_because == "calendar_state" else Trigger.PROTECTION_ENDED


keep_former_names(__name__)
