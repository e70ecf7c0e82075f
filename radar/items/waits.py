"""A source waits for an answer. It is given no item text, so no receipt is written."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q

from personal.core.locks import lock_and_authorize
from personal.models import Permission, Source
from radar.items.catching_up import catch_up
from radar.items.decisions import record_replies_read
from radar.items.queries import CLOSED, own_item, with_ids
from radar.items.submitting import submit_item
from radar.models import Item, Tray
from radar.rules.questions import State
from radar.rules.submissions import Submission


@dataclass(frozen=True)
class Wait:
    """A request that waits for an item to be answered."""

    item_id: int
    token_hash: str
    seconds: float
    while_away: bool


def ended_waits(waits: Collection[Wait], now: datetime) -> list[Wait]:
    """One query for any number. It only says whom to wake: each then looks at its item under the lock."""
    still_open = Item.objects.filter(
        Q(acts_by=None) | Q(acts_by__gt=now),
        Q(valid_until=None) | Q(valid_until__gt=now),
        pk__in={wait.item_id for wait in waits},
        inbox_state__cleared_at=None,
        source__revoked_at=None,
    ).exclude(inbox_state__tray__in=CLOSED)
    rows = still_open.values_list("pk", "source__token_hash", "person__schedule__away")
    away = {(pk, token_hash): is_away for pk, token_hash, is_away in rows}

    def has_ended(wait: Wait) -> bool:
        key = wait.item_id, wait.token_hash
        return key not in away or (wait.while_away and not away[key])

    return list(filter(has_ended, waits))


@dataclass(frozen=True)
class Outcome:
    item: Item
    state: State
    away: bool
    # When the person is next free, if the item is held until then.
    busy_until: datetime | None
    # What the server should wait for before it looks again and replies.
    wait: Wait | None


@transaction.atomic
def look_for_answer(
    *, source: Source, public_id: str, timeout: float = 0, while_away: bool = False, now: datetime
) -> Outcome:
    lock_and_authorize(source, Permission.SUBMIT)
    judge = catch_up(source.person, now, first=with_ids(public_id))
    item = own_item(source, public_id)
    record_replies_read(source=source, items=[item], now=now)
    state, away = item.inbox_state.question.state_at(now), judge.schedule.away
    held = state is State.OPEN and item.inbox_state.tray == Tray.WAITING and judge.situation.costly_because
    waits = state is State.OPEN and timeout > 0 and (away or not while_away)
    return Outcome(
        item=item,
        state=state,
        away=away,
        busy_until=judge.situation.next_break if held else None,
        wait=Wait(item.pk, source.token_hash, timeout, while_away) if waits else None,
    )


@transaction.atomic
def ask(*, source: Source, submission: Submission, timeout: float, now: datetime) -> Outcome:
    """Send a question and look for its answer. There is no waiting for someone who is busy for longer."""
    item = submit_item(source=source, submission=replace(submission, awaits_reply=True), now=now).item
    outcome = look_for_answer(source=source, public_id=item.public_id, timeout=timeout, now=now)
    too_long = outcome.busy_until and outcome.busy_until > now + timedelta(seconds=timeout)
    return replace(outcome, wait=None) if too_long else outcome
