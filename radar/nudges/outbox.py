"""What each channel has yet to announce, and how fast it has been sending."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Left
from django.urls import reverse

from personal.models import Permission
from radar.items.queries import items
from radar.items.sweeps import being_taken_back
from radar.models import Channel, Decision, Item, Nudge, Schedule, Tray
from radar.models.items import IS_QUESTION
from radar.nudges.rules import (
    CALENDAR_UNKNOWN,
    CLOCK_TOLERANCE,
    INTERRUPTIONS_REMEMBERED,
    LEASE,
    LONGEST_BACK_OFF,
    MAX_UNHEEDED,
    UNHEEDED_WITHIN,
    Asking,
    Pace,
    subject_of,
)
from radar.rules.circumstances import Situation
from radar.rules.timing import Mode

# How much of its text tells the subject of an item that has no key.
OPENING = 200
MAX_INTERRUPTIONS_READ = 2000


def nudge_link(path: str = "") -> str:
    return settings.BASE_URL + (path or reverse("inbox"))


def path_to(named: Sequence[Item], count: int, since: datetime) -> str:
    """Where a nudge leads: to its one item, or to the inbox with what has come since on top."""
    if count == 1:
        return named[0].get_absolute_url()
    return reverse("inbox", query={"since": int(since.timestamp())})


def channels_to_look_at(now: datetime) -> QuerySet[Channel]:
    latest = now + CLOCK_TOLERANCE
    # No wait is this long, so it was set while the system clock was fast.
    misdated = Q(not_before__gt=latest + LONGEST_BACK_OFF) | Q(failures=0, not_before__gt=latest + LEASE)
    waited = Q(not_before__lte=now) & (Q(stirred=True) | Q(look_at__lte=now))
    return Channel.objects.filter(waited | misdated, gone=False, person__is_active=True)


def outbox(channel: Channel) -> QuerySet[Item]:
    """Items that this channel has yet to announce. One that is presented or withdrawn drops out."""
    told = Nudge.items.through.objects.filter(
        item=OuterRef("pk"), nudge__channel=channel, nudge__sent_at__gte=OuterRef("marks__asking_since")
    )
    asking = items().filter(marks__person=channel.person_id, marks__asking_since__isnull=False)
    # Asking again clears `nudged_at`, which holds even if the last nudge was dated by a clock that was fast.
    return asking.filter(Q(marks__nudged_at=None) | ~Exists(told), marks__cleared_at=None)


def asking_of(channel: Channel, situation: Situation, last_digest_at: datetime | None) -> Iterator[Asking]:
    """The outbox, a row at a time and without labels, which would need each item's text."""
    now = situation.now
    # In a backlog, some items have yet to be told that they are stale, or that their source was silenced.
    waiting = outbox(channel).exclude(valid_until__lte=now).filter(source__revoked_at=None)
    waiting = waiting.exclude(being_taken_back(channel.person_id))
    if situation.costly_because:
        # The rules would drop the rest anyway. Filtering here saves reading a long backlog each time.
        excepted = Q(delay_exceeds_interruption=True)
        if situation.costly_because == CALENDAR_UNKNOWN and last_digest_at:
            excepted |= Q(marks__asking_since__lte=last_digest_at)
        waiting = waiting.filter(excepted)
    sources = channel.person.sources.in_bulk()
    rows = waiting.annotate(
        opening=_opening(),
        question=IS_QUESTION,
        urgent=Q(delay_exceeds_interruption=True, decision__status=Decision.Status.PENDING),
        in_digest=Q(decision__mode=Mode.DIGEST, marks__presented_at=None),
        terminal_at=Case(When(also_in_terminal=True, then="received_at")),
    ).values(
        *("pk", "source_id", "key", "title", "acts_by", "marks__asking_since", "marks__tray"),
        *("opening", "question", "urgent", "in_digest", "terminal_at"),
    )
    # A source that was added since has set `stirred`, so its items are in the next look.
    for row in rows.filter(source__in=sources).iterator():
        source, missed = sources[row["source_id"]], row["marks__tray"] == Tray.MISSED
        yield Asking(
            id=row["pk"],
            label="",
            since=row["marks__asking_since"],
            missed=missed,
            late=not missed and row["acts_by"] is not None and row["acts_by"] <= now,
            deadline=row["acts_by"],
            may_interrupt=row["urgent"] and source.may(Permission.INTERRUPT),
            from_digest=row["in_digest"],
            is_question=row["question"],
            source=source.name,
            subject=subject_of(source.pk, row["key"], row["title"], row["opening"]),
            in_terminal_since=row["terminal_at"],
        )


def pace_of(channel: Channel, schedule: Schedule, situation: Situation) -> Pace:
    now = situation.now
    sent = channel.nudges.filter(sent_at__lte=now + CLOCK_TOLERANCE)
    latest = sent.order_by("-pk").values_list("sent_at", flat=True)[:MAX_UNHEEDED]
    opened = channel.person.human_receipts.order_by("-pk").values_list("presented_at", flat=True)[:1]
    since = max([now - UNHEEDED_WITHIN, *(at for at in opened if at <= now + CLOCK_TOLERANCE)])
    return Pace(
        now=now,
        last_sent_at=max(latest, default=None),
        unheeded=sum(at > since for at in latest),
        interruptions=_interruptions(sent, now) if situation.costly_because else {},
        terminal_grace=timedelta() if schedule.away else schedule.terminal_grace,
    )


def _interruptions(sent: QuerySet[Nudge], now: datetime) -> dict[str, list[datetime]]:
    recent = sent.exclude(despite="").filter(sent_at__gt=now - INTERRUPTIONS_REMEMBERED)
    carried = Item.objects.filter(nudges__in=recent, delay_exceeds_interruption=True).order_by("-pk")
    rows = carried.values_list("nudges__sent_at", "source_id", "key", "title", _opening())
    times = defaultdict(set)
    for at, source_id, key, title, opening in rows[:MAX_INTERRUPTIONS_READ]:
        times[subject_of(source_id, key, title, opening)].add(at)
    return {subject: sorted(each) for subject, each in times.items()}


def _opening() -> Case:
    needed = When(delay_exceeds_interruption=True, key="", then=Left("text", OPENING))
    return Case(needed, default=Value(""), output_field=TextField())
