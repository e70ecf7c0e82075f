"""The timing table: when an item may ask for attention. In each part, the first match counts.

It is a declared policy, not a measured one. A change to any row is a new POLICY_VERSION.
"""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from radar.rules.context import Context, Key, Origin, Reason, state, time

POLICY_VERSION = 1


class Level(StrEnum):
    LOW = "LOW"
    MEDIUM = "MEDIUM"
    HIGH = "HIGH"


class Mode(StrEnum):
    NOW = "NOW"
    QUEUE = "QUEUE"
    DIGEST = "DIGEST"
    AVAILABLE = "AVAILABLE"


@dataclass(frozen=True, slots=True)
class Timing:
    urgency: Level
    cost: Level
    mode: Mode
    deliver_after: datetime | None
    reasons: tuple[Reason, Reason, Reason]


def decide_timing(
    *,
    now: datetime,
    acts_by: datetime | None,
    context: Context,
    non_interruptive: bool = False,
    delay_exceeds_interruption: bool = False,
) -> Timing:
    next_break, digest = time(context, Key.NEXT_BREAK_AT), time(context, Key.DIGEST_AT)
    urgency, why_urgent = _urgency(now, acts_by, next_break, digest)
    cost, why_costly = interruption_cost(context)

    def then(mode: Mode, after: datetime | None, ref: str, origin: Origin = Origin.COMPUTED_RULE) -> Timing:
        why = Reason("timing", origin, ref, WORDS[ref])
        return Timing(urgency, cost, mode, after, (why_urgent, why_costly, why))

    if non_interruptive:
        return then(Mode.AVAILABLE, None, "non-interruptive", Origin.DECLARED_POLICY)
    if cost is Level.LOW and urgency is Level.LOW:
        return then(Mode.DIGEST if digest else Mode.QUEUE, digest, "low-urgency-low-cost")
    if cost is Level.LOW:
        return then(Mode.NOW, None, "cost-low")
    if urgency is Level.HIGH and delay_exceeds_interruption:
        return then(Mode.NOW, None, "delay-exceeds-interruption", Origin.DECLARED_CONTEXT)
    if urgency is Level.HIGH:
        return then(Mode.QUEUE, next_break, "high-urgency-high-cost")
    if urgency is Level.MEDIUM:
        return then(Mode.QUEUE, next_break, "medium-urgency-high-cost")
    return then(Mode.DIGEST if digest else Mode.AVAILABLE, digest, "low-urgency-high-cost")


def _urgency(
    now: datetime, deadline: datetime | None, next_break: datetime | None, digest: datetime | None
) -> tuple[Level, Reason]:
    def because(ref: str, origin: Origin = Origin.COMPUTED_RULE) -> Reason:
        return Reason("urgency", origin, ref, WORDS[ref])

    if deadline is None:
        return Level.LOW, because("no-deadline", Origin.SOURCE_FACT)
    if deadline <= now:
        return Level.HIGH, because("past-deadline")
    if next_break is None or deadline <= next_break:
        return Level.HIGH, because("before-break")
    if digest is not None and digest < deadline:
        return Level.LOW, because("digest-in-time")
    return Level.MEDIUM, because("after-break")


def interruption_cost(context: Context) -> tuple[Level, Reason]:
    def because(key: Key, ref: str, text: str) -> Reason:
        origin = context[key].origin if key in context else Origin.COMPUTED_RULE
        return Reason("interruption_cost", origin, ref, text)

    calendar = state(context, Key.CALENDAR_STATE)
    if state(context, Key.DO_NOT_DISTURB) == "on":
        return Level.HIGH, because(Key.DO_NOT_DISTURB, "do_not_disturb", "Do not disturb was on.")
    if calendar == "in_meeting":
        return Level.HIGH, because(Key.CALENDAR_STATE, "calendar_state", "You were in a meeting.")
    if state(context, Key.FOCUS_MODE) == "blockers_only":
        return Level.HIGH, because(Key.FOCUS_MODE, "focus_mode", "Focus was on.")
    if calendar in (None, "unknown"):
        return Level.HIGH, because(Key.CALENDAR_STATE, "calendar-unknown", "Nothing said that you were free.")
    return Level.LOW, because(Key.CALENDAR_STATE, "calendar_state", "You were free.")


WORDS = {
    "no-deadline": "It has no deadline.",
    "past-deadline": "Its deadline had already passed.",
    "before-break": "No break was known to come before its deadline.",
    "digest-in-time": "The next digest comes in time for its deadline.",
    "after-break": "Its deadline leaves time for a break, but not for the next digest.",
    "non-interruptive": "It never asks for attention: it is there when you look.",
    "low-urgency-low-cost": "It isn't pressing, so it waits for a digest although you were free.",
    "cost-low": "Interrupting cost little, so it was released.",
    "delay-exceeds-interruption": "Its source, which you allow to interrupt, said that waiting costs more.",
    "high-urgency-high-cost": "It is pressing, but may not interrupt, so it waits for a break.",
    "medium-urgency-high-cost": "It can wait for the break, so it does.",
    "low-urgency-high-cost": "It isn't pressing, so it waits for a digest.",
}
