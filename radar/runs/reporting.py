"""What a coding agent's hook reports of a run: its state, a prompt, what was settled, and a new item."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from django.db import transaction
from django.db.models import Q

from personal.core.locks import lock_and_authorize
from personal.models import Permission, Source
from radar.items.catching_up import catch_up
from radar.items.decisions import record_reply, request_nudge_check, save_inbox_states
from radar.items.queries import items_without_text, latest_by_key
from radar.items.situation import listens_now
from radar.items.submitting import NEXT_WAIT_WITHIN, clear_items, submit_item
from radar.items.sweeps import STEP
from radar.models import InboxState, Item, Run, Schedule
from radar.rules.runs import BLOCKING, Kind, Listens
from radar.rules.submissions import Submission

Ending = InboxState.Ending


@dataclass(frozen=True, kw_only=True)
class Report:
    thread: str
    # The run's fields that this report gives anew, such as its branch or its task.
    labels: dict[str, str | bool] = field(default_factory=dict)
    state: str = ""
    # The person has just typed a prompt.
    typed: bool = False
    # The keys of items that were dealt with in the terminal, and of others that are no longer needed.
    settled: Sequence[str] = ()
    withdrawn: Sequence[str] = ()
    item: Submission | None = None


@transaction.atomic
def report_run(*, source: Source, report: Report, now: datetime) -> tuple[Run, Item | None]:
    """Sending the same report again changes nothing more, so a hook may repeat one that timed out."""
    lock_and_authorize(source, Permission.SUBMIT)
    schedule = catch_up(source.person, now, first=Q(source=source, thread=report.thread)).schedule
    run = source.runs.filter(thread=report.thread).first()
    run = run or Run(person=source.person, source=source, thread=report.thread, since=now)
    # A turn's end takes the message that was left for it, even if it says that no other turn will follow.
    was_to_take_message = run.takes_message
    _update(run, report, now)
    if report.typed:
        _clear(_open_items(run, Q()), Ending.PROMPT, source, now)
        Schedule.objects.filter(pk=schedule.pk).update(typed_at=now, away=False)
        request_nudge_check(schedule.pk)
    for keys, ending in ((report.settled, Ending.SETTLED), (report.withdrawn, "")):
        if keys:
            _clear(_open_items(run, Q(key__in=keys)), ending, source, now)
    if report.state in (Run.State.FINISHED, Run.State.FAILED, Run.State.ENDED):
        # Its last message stays, since that is all that an unattended run leaves.
        # A subagent may go on after its run's turn, and still be asking.
        ending_now = Q() if report.state == Run.State.ENDED else ~Q(details__has_key="subagent")
        _clear(_open_items(run, Q(ending_now, kind__in=BLOCKING)), "", source, now)
    takes_message = was_to_take_message or run.takes_message
    item = _submit(run, report.item, schedule, takes_message, now) if report.item else None
    if run.message and (report.typed or run.state != Run.State.WORKING):
        run.message_lapsed = True
        run.save(update_fields=["message_lapsed"])
    return run, item


def _update(run: Run, report: Report, now: datetime) -> None:
    for name, value in report.labels.items():
        setattr(run, name, value)
    if report.state and (report.typed or report.state != run.state):
        run.state, run.since = report.state, now
    if "task" in report.labels:
        run.task_at = now
    run.heard_at = now
    run.save()


def _open_items(run: Run, condition: Q) -> list[Item]:
    unsettled = Q(inbox_state__cleared_at=None, inbox_state__reply_read_at=None)
    return list(items_without_text().filter(unsettled, condition, run=run).order_by("-pk")[:STEP])


def _clear(items: list[Item], ending: str, source: Source, now: datetime) -> None:
    for item in items:
        item.inbox_state.ending = ending
    clear_items(items, by=source, now=now)


def _submit(run: Run, sent: Submission, schedule: Schedule, takes_message: bool, now: datetime) -> Item:
    # A repeat must find its first copy, whatever has happened to that or to the person since.
    if earlier := latest_by_key(run.source, {sent.key}).get(sent.key):
        return earlier
    if sent.kind in (Kind.TURN, Kind.FAILURE):
        _clear(_open_items(run, Q(kind__in=[Kind.TURN, Kind.FAILURE])), "", run.source, now)
    listens, ends_turn = sent.listens or Listens.NEVER, sent.kind == Kind.TURN
    if ends_turn and listens == Listens.WHILE_AWAY_FROM_TERMINAL and schedule.always_listen:
        listens = Listens.WHILE_WAITING
    waits = listens_now(listens, schedule, now)
    submission = replace(
        sent,
        run_id=run.pk,
        thread=run.thread,
        details={**sent.details, "process": run.process} if "grant" in sent.details else sent.details,
        listens=listens if waits else Listens.NEVER,
        awaits_reply=waits,
        choices=sent.choices if waits else (),
        skip_digest=True,
        also_in_terminal=True,
    )
    item = submit_item(source=run.source, submission=submission, now=now).item
    if ends_turn and run.message and takes_message and not run.message_lapsed:
        _hand_over_message(run, item, now)
    return item


def _hand_over_message(run: Run, item: Item, now: datetime) -> None:
    """It becomes the answer to this turn's end. The item stays in the inbox, since nobody has seen it."""
    record_reply(item, run.message, now)
    item.inbox_state.listening_until = now + NEXT_WAIT_WITHIN
    save_inbox_states([item])
    run.message = ""
    run.save(update_fields=["message"])
