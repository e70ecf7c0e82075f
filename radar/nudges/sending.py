"""Claim a nudge, send it outside any transaction, then record how that went."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from personal.core.locks import lock
from personal.models import Person
from personal.rules.refusal import Refusal
from radar.items.catching_up import lock_and_catch_up
from radar.items.decisions import quarantine_damaged
from radar.items.judging import Judge
from radar.items.queries import items
from radar.models import Channel, Marks, Nudge
from radar.nudges import notify
from radar.nudges.devices import push_nudge
from radar.nudges.outbox import asking_of, channels_to_look_at, nudge_link, pace_of, path_to
from radar.nudges.rules import (
    LEASE,
    QUICK_SPACING,
    Batch,
    Message,
    back_off,
    goes_for_want_of_calendar,
    may_go,
)

# While items are held back, a stream of new ones has the outbox read no more often than this.
BETWEEN_LOOKS = timedelta(seconds=1)
RECORDED_AT_ONCE = 500


@dataclass(frozen=True)
class LeasedNudge:
    channel: Channel
    message: Message
    despite: str
    at: datetime
    # Every item that it tells of. The message keeps only so many.
    ids: Sequence[int]


def claim_nudge(*, channel: Channel, now: datetime) -> LeasedNudge | None:
    """What this channel may be told at this instant. Nobody else can claim it until the lease ends.

    The outbox is read under the lease and not the person's lock, so a backlog holds up none of their acts.
    """
    with transaction.atomic():
        judge = lock_and_catch_up(channel.person, now)
        if not (fresh := channels_to_look_at(now).filter(pk=channel.pk).select_related("person").first()):
            return None
        # `look_at` brings it back if this process dies, and `stirred` if anything changes from here on.
        fresh.not_before, fresh.look_at, fresh.stirred = now + LEASE, now, False
        fresh.save(update_fields=["not_before", "look_at", "stirred"])
    found = _read_outbox(fresh, judge)
    if isinstance(found, LeasedNudge):
        return found
    with transaction.atomic():
        lock(fresh.person)
        Channel.objects.filter(pk=fresh.pk, not_before=fresh.not_before).update(
            not_before=now + BETWEEN_LOOKS if found else now, look_at=found
        )
    return None


def _read_outbox(channel: Channel, judge: Judge) -> LeasedNudge | datetime | None:
    """The nudge that may go now, or else when one may, if time alone will bring that about."""
    now, situation, last_digest_at = judge.now, judge.situation, judge.schedule.last_digest_at
    pace, batch = pace_of(channel, judge.schedule, situation), Batch()
    if pace.soonest > now:
        return pace.soonest
    goes_at, at, calendar_unknown = None, now, False
    for each in asking_of(channel, situation, last_digest_at):
        if not may_go(each, situation, last_digest_at):
            continue
        held_until = pace.held_until(each)
        its_time = max(held_until, pace.sends_at(each))
        goes_at = min(goes_at or its_time, its_time)
        if held_until <= now:
            batch.add(each)
            # An item can fall due after `now` was read. A nudge dated before that wouldn't count for it.
            at = max(at, each.since)
            calendar_unknown |= goes_for_want_of_calendar(each, situation, last_digest_at)
    if goes_at is None or goes_at > now:
        return goes_at

    to_name = batch.named()
    named = list(items().filter(pk__in=[each.id for each in to_name]))
    if len(named) < len(to_name) or not all(item.decision.intact for item in named):
        _set_damaged_aside(channel.person, [item.pk for item in named])
        return now
    labels = {item.pk: item.label for item in named}
    message = batch.message(labels, calendar_unknown=calendar_unknown, counts_only=channel.counts_only)
    path = path_to(named, len(batch.ids), since=min(each.since for each in message.items))
    return LeasedNudge(channel, replace(message, path=path), situation.costly_because, at, batch.ids)


@transaction.atomic
def _set_damaged_aside(person: Person, ids: Sequence[int]) -> None:
    lock(person)
    quarantine_damaged(items().filter(pk__in=ids))


def record_nudge(*, claim: LeasedNudge, now: datetime, fault: str = "") -> None:
    """The channel accepted it, with a `fault` if not for all of its recipients.

    A backlog is recorded in parts, each a short transaction. A crash between them repeats the rest.
    """
    channel, ids = claim.channel, claim.ids
    nudge = Nudge(
        person=channel.person,
        channel=channel,
        service=channel.service,
        despite=claim.despite,
        sent_at=claim.at,
    )
    for start in range(0, len(ids), RECORDED_AT_ONCE):
        with transaction.atomic():
            lock(channel.person)
            if not Person.objects.filter(pk=channel.person_id).exists():
                return
            if not start:
                nudge.save()
            part = ids[start : start + RECORDED_AT_ONCE]
            nudge.items.add(*part)
            Marks.objects.filter(pk__in=part, nudged_at=None).update(nudged_at=claim.at)
            if start + RECORDED_AT_ONCE >= len(ids):
                row = Channel.objects.filter(pk=channel.pk)
                row.update(not_before=now + QUICK_SPACING, failures=0, fault=fault)


@transaction.atomic
def record_failure(*, claim: LeasedNudge, fault: str, now: datetime) -> None:
    """The items stay in the outbox, and the person is shown the fault."""
    lock(claim.channel.person)
    failures = claim.channel.failures + 1
    # If the lease ran out, another send has taken over, and its outcome must not be overwritten.
    Channel.objects.filter(pk=claim.channel.pk, not_before=claim.channel.not_before).update(
        not_before=now + back_off(failures), failures=failures, fault=fault, stirred=True
    )


def send_nudge(channel: Channel) -> None:
    claim = claim_nudge(channel=channel, now=timezone.now())
    if claim is None:
        return
    fault = ""
    try:
        if claim.channel.is_device:
            push_nudge(channel=claim.channel, message=claim.message, now=timezone.now())
        else:
            fault = notify.send(
                claim.channel.url,
                title=claim.message.title,
                lines=claim.message.lines,
                link=nudge_link(claim.message.path),
                priority=claim.message.priority,
                allow_private=claim.channel.person.is_staff,
            )
    except Refusal as refusal:
        record_failure(claim=claim, fault=refusal.detail, now=timezone.now())
    else:
        record_nudge(claim=claim, fault=fault, now=timezone.now())
