"""Noting what should have happened while no clock ran, so that pages don't put it down to the person."""

from datetime import datetime, timedelta

from django.db.models import OuterRef, Q, Subquery
from django.db.models.functions import Least

from radar.models import Decision, Item, Marks, Schedule, Tray
from radar.queries.context import situation_of
from radar.rules.reasons import Origin, Reason
from radar.rules.timing import Mode
from radar.services.judging import give_reasons

# A running clock is late by seconds at most.
NOT_RUNNING_AFTER = timedelta(minutes=1)
NOT_RUNNING = Reason(
    "clock", Origin.COMPUTED_RULE, "not-running", "Tactful wasn't running when it should have come."
)


def note_downtime(schedule: Schedule, now: datetime) -> datetime | None:
    """Mark the waiting items that should have come by now. Return the break that went by, if one did."""
    overlooked_before = now - NOT_RUNNING_AFTER
    if not (schedule.evaluated_at and schedule.wake_at and schedule.wake_at < overlooked_before):
        return None
    # Every change of the facts is evaluated, so this is how the day would have gone.
    expected = situation_of(schedule, schedule.evaluated_at)
    next_break = expected.next_break if expected.costly_because else None
    overlooked_break = next_break if next_break and next_break < overlooked_before else None
    waiting = Marks.objects.filter(person=schedule.person, tray=Tray.WAITING, late_since=None)
    in_digest = Q(item__decision__mode=Mode.DIGEST, item__decision__deliver_after__isnull=False)
    if (comes := expected.next_break or expected.digest) < overlooked_before:
        waiting.exclude(in_digest).filter(deadline__gt=comes).update(late_since=comes)
    late = waiting.filter(in_digest, item__decision__deliver_after__lt=Least("deadline", overlooked_before))
    # A digest's items fall due before the waiting ones are released, so their hold ends here.
    late.exclude(held_by="").filter(released_at=None).update(released_at=overlooked_break)
    late.update(late_since=Subquery(Decision.objects.filter(pk=OuterRef("pk")).values("deliver_after")))
    return overlooked_break


def explain_lateness(items: list[Item]) -> None:
    """Give the reason to decisions that are about to be revised."""
    for item in items:
        if item.marks.late_since:
            give_reasons(item.decision, [NOT_RUNNING.dimension], [NOT_RUNNING])
