"""Noting what should have happened while no clock ran, so that pages don't put it down to the person."""

from datetime import datetime, timedelta

from radar.models import Item, Schedule, Tray
from radar.queries.context import situation_of
from radar.queries.items import in_trays
from radar.rules.reasons import Origin, Reason
from radar.services.decisions import quarantine_damaged, save_marks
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
    late = []
    for item in quarantine_damaged(in_trays(schedule.person, Tray.WAITING).filter(marks__late_since=None)):
        comes = item.marks.digest_at or expected.next_break or expected.digest
        if comes < min(filter(None, [overlooked_before, item.marks.expires_at])):
            item.marks.late_since = comes
            # A digest's items fall due before the waiting ones are released, so their hold ends here.
            if item.marks.digest_at and item.marks.held_by:
                item.marks.released_at = item.marks.released_at or overlooked_break
            late.append(item)
    save_marks(late)
    return overlooked_break


def explain_lateness(items: list[Item]) -> None:
    """Give the reason to decisions that are about to be revised."""
    for item in items:
        if item.marks.late_since:
            give_reasons(item.decision, [NOT_RUNNING.dimension], [NOT_RUNNING])
