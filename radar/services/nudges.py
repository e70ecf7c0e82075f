"""The outbox: claim a nudge, send it outside any transaction, then record how that went."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q

from personal.former_names import keep_former_names
from personal.models import Person
from personal.services.locks import lock
from radar.models import Channel, Marks, Nudge, Tray
from radar.queries.nudges import channels_to_look_at, outbox, path_to
from radar.rules import nudges
from radar.rules.timing import Mode
from radar.services.decisions import quarantine_damaged
from radar.services.events import lock_and_catch_up

# Longer than any send. If the sender dies, the nudge goes out again after this: at least once.
LEASE = timedelta(minutes=2)


@dataclass(frozen=True)
class LeasedNudge:
    channel: Channel
    message: nudges.Message
    despite: str
    at: datetime


@transaction.atomic
def claim_nudge(*, channel: Channel, now: datetime) -> LeasedNudge | None:
    """What this channel may be told at this instant. Nobody else can claim it until the lease ends."""
    judge = lock_and_catch_up(channel.person, now)
    ready = channels_to_look_at(now).filter(pk=channel.pk)
    if not (fresh := ready.select_related("person").first()):
        return None
    situation, last_digest_at = judge.situation, judge.schedule.last_digest_at
    waiting = outbox(fresh)
    if situation.costly_because:
        # `compose` would drop the rest anyway. Filtering here saves loading a long backlog each time.
        excepted = Q(delay_exceeds_interruption=True)
        if situation.costly_because == nudges.CALENDAR_UNKNOWN and last_digest_at:
            excepted |= Q(marks__asking_since__lte=last_digest_at)
        waiting = waiting.filter(excepted)
    in_terminal = Q(also_in_terminal=True, received_at__gt=now - judge.schedule.terminal_grace)
    held_back = not judge.schedule.away and waiting.filter(in_terminal).exists()
    if held_back:
        waiting = waiting.exclude(in_terminal)
    asking = [
        nudges.Asking(
            id=item.pk,
            label=item.label,
            since=item.marks.asking_since or now,
            missed=item.marks.tray == Tray.MISSED,
            deadline=item.acts_by,
            may_interrupt=item.decision.pending and item.may_interrupt,
            from_digest=item.decision.mode == Mode.DIGEST,
        )
        for item in quarantine_damaged(waiting)
    ]
    message = nudges.compose(asking, situation, last_digest_at, counts_only=fresh.counts_only)
    if message is None:
        ready.update(stirred=held_back)
        return None
    message = replace(message, path=path_to([item.id for item in message.items]))
    fresh.not_before = now + LEASE
    fresh.save(update_fields=["not_before"])
    # An item can fall due while this waits for the lock. A nudge dated before that wouldn't count for it.
    at = max(now, *(item.since for item in message.items))
    return LeasedNudge(fresh, message, situation.costly_because, at)


@transaction.atomic
def record_nudge(*, claim: LeasedNudge, now: datetime) -> None:
    """The channel accepted it."""
    channel, ids = claim.channel, [item.id for item in claim.message.items]
    lock(channel.person)
    if not Person.objects.filter(pk=channel.person_id).exists():
        return
    Channel.objects.filter(pk=channel.pk).update(not_before=now + nudges.SPACING, failures=0, fault="")
    nudge = Nudge.objects.create(
        person=channel.person,
        channel=channel,
        service=channel.service,
        despite=claim.despite,
        sent_at=claim.at,
    )
    nudge.items.add(*ids)
    Marks.objects.filter(pk__in=ids, nudged_at=None).update(nudged_at=claim.at)


@transaction.atomic
def record_failure(*, claim: LeasedNudge, fault: str, now: datetime) -> None:
    """The items stay in the outbox, and the person is shown the fault."""
    lock(claim.channel.person)
    failures = claim.channel.failures + 1
    # If the lease ran out, another send has taken over, and its outcome must not be overwritten.
    Channel.objects.filter(pk=claim.channel.pk, not_before=claim.channel.not_before).update(
        not_before=now + nudges.back_off(failures), failures=failures, fault=fault
    )


keep_former_names(__name__)
