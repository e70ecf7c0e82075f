"""Whether a nudge may go out, what it carries, and how it reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from radar.rules.circumstances import Situation

SPACING = timedelta(minutes=1)
# A channel that has come back mustn't sit on an urgent item for long.
LONGEST_BACK_OFF = timedelta(minutes=15)
MAX_LABELS = 10
CALENDAR_UNKNOWN = "calendar-unknown"
CALENDAR_FAULT = "Tactful can't tell when you are free: your calendar is missing or can't be read."


class Priority(StrEnum):
    """How insistently a service should deliver a nudge. Web Push's Urgency header takes these words."""

    HIGH = "high"
    NORMAL = "normal"
    LOW = "low"


@dataclass(frozen=True, kw_only=True)
class Asking:
    """An item that is due or missed, and that this channel hasn't been told of."""

    id: int
    label: str
    since: datetime
    missed: bool = False
    deadline: datetime | None = None
    may_interrupt: bool = False
    from_digest: bool = False


@dataclass(frozen=True)
class Message:
    items: tuple[Asking, ...]
    title: str
    lines: tuple[str, ...]
    # Where a tap on it leads, from the site's root.
    path: str = "/"
    priority: Priority = Priority.NORMAL


def compose(
    asking: Sequence[Asking], situation: Situation, last_digest_at: datetime | None, *, counts_only: bool
) -> Message | None:
    """The one notification that may go out at this instant, if any may."""
    chosen, notes = list(asking), []
    if situation.costly_because:
        chosen = [each for each in asking if _cannot_wait(each, situation.next_break)]
    # Without a readable calendar no break is known, so nudges go at the digest times.
    at_digest = [each for each in asking if last_digest_at and each.since <= last_digest_at]
    if situation.costly_because == CALENDAR_UNKNOWN and at_digest:
        chosen, notes = list(dict.fromkeys([*chosen, *at_digest])), [CALENDAR_FAULT]
    if not chosen:
        return None

    chosen.sort(key=lambda each: (each.missed, each.deadline is None, each.deadline or each.since))
    labels = [] if counts_only else _labels(chosen)
    # The fault comes first, since a service with short messages loses the last lines.
    return Message(tuple(chosen), _title(chosen), (*notes, *labels), priority=_priority(chosen))


def back_off(failures: int) -> timedelta:
    return min(SPACING * (1 << min(failures - 1, 10)), LONGEST_BACK_OFF)


def _cannot_wait(item: Asking, next_break: datetime | None) -> bool:
    if item.missed or not item.may_interrupt or item.deadline is None:
        return False
    return next_break is None or item.deadline <= next_break


def _priority(items: Sequence[Asking]) -> Priority:
    if any(each.may_interrupt and not each.missed for each in items):
        return Priority.HIGH
    return Priority.LOW if all(each.from_digest for each in items) else Priority.NORMAL


def _title(items: Sequence[Asking]) -> str:
    missed = sum(each.missed for each in items)
    due = len(items) - missed
    if not due:
        return f"{missed} {'item' if missed == 1 else 'items'} missed"
    return f"{due} {'item' if due == 1 else 'items'} for you" + (f", {missed} missed" if missed else "")


def _labels(items: Sequence[Asking]) -> list[str]:
    labels = [f"Missed: {each.label}" if each.missed else each.label for each in items[:MAX_LABELS]]
    return labels + ([f"and {len(items) - MAX_LABELS} more"] if len(items) > MAX_LABELS else [])
