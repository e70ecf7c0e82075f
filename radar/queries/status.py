"""The status line: whether the person counts as busy, why, and until when."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from personal.rules.times import in_words
from radar.rules import circumstances
from radar.rules.circumstances import Situation
from radar.rules.context import Fact, Key
from radar.rules.timing import Level

_BUSY = {
    "do_not_disturb": (Key.DO_NOT_DISTURB, "Do not disturb is on"),
    "calendar_state": (Key.CALENDAR_STATE, "You're in a meeting"),
    "focus_mode": (Key.FOCUS_MODE, "Focus is on"),
}
_GROUNDS = {
    circumstances.CALENDAR: "From your calendar.",
    circumstances.QUIET_HOURS: "From your weekly settings.",
    circumstances.FREE_WITHOUT_CALENDAR: "No calendar is connected, so you count as free.",
    circumstances.MEETING_OVER: "You said that your meeting is over.",
}
# With a day to spare, for a change of the clocks.
_LONGER_THAN_A_WEEK = timedelta(days=8)


@dataclass(frozen=True)
class Status:
    headline: str
    detail: str
    busy: bool
    in_meeting: bool
    in_quiet_hours: bool
    # What the person has declared, by key.
    declared: dict[str, str]
    said_meeting_is_over: bool = False


def status_of(situation: Situation) -> Status:
    def words(moment: datetime) -> str:
        return in_words(moment, situation.now, situation.circumstances.zone)

    facts, cause = situation.facts, situation.costly_because
    key, headline = _BUSY.get(cause, (Key.CALENDAR_STATE, ""))
    fact = facts.get(key)
    quiet = Key.DO_NOT_DISTURB in facts and _is(facts[Key.DO_NOT_DISTURB], circumstances.QUIET_HOURS)
    detail = [_grounds(fact)]
    if not cause:
        until = situation.circumstances.first_instant(Level.HIGH, situation.now)
        soon = until is not None and (until - situation.now).days < 1
        headline = f"You're free until {words(until)}" if until and soon else "You're free"
    elif not headline:
        headline = "Tactful can't tell whether you're free"
        detail = [_why_unknown(fact), "Items wait for a digest."]
    elif quiet and fact and fact.until and fact.until - fact.at > _LONGER_THAN_A_WEEK:
        headline = "Your quiet hours cover the whole week"
    else:
        headline = "It's your quiet hours" if quiet else headline
        until = fact.until if fact else None
        headline += f" until {words(until)}" if until else " until you turn it off"
        if until and situation.next_break and situation.next_break != until:
            detail.append(f"Your next break is at {words(situation.next_break)}.")
    digest = f"Next digest at {words(situation.digest)}."
    free_before_it = situation.next_break and situation.next_break <= situation.digest
    if cause in ("focus_mode", "do_not_disturb") and not free_before_it:
        digest += " It will be shown here even so, without a nudge."

    calendar = facts.get(Key.CALENDAR_STATE)
    return Status(
        headline=headline,
        detail=" ".join([*detail, digest]),
        busy=bool(cause),
        in_meeting=calendar is not None and calendar.value == "in_meeting",
        said_meeting_is_over=calendar is not None and _is(calendar, circumstances.MEETING_OVER),
        in_quiet_hours=quiet,
        declared={fact.key.value: str(fact.value) for fact in situation.circumstances.declared},
    )


def _is(fact: Fact, ref: str) -> bool:
    """A source may post any ref, so a ref counts only on a fact that Tactful itself supplied."""
    return not fact.by and fact.ref == ref


def _grounds(fact: Fact | None) -> str:
    if fact and fact.by:
        return f"Reported by {fact.by}."
    return _GROUNDS.get(fact.ref if fact else "", "You turned it on.")


def _why_unknown(fact: Fact | None) -> str:
    if fact is None:
        return "No calendar is connected, and you haven't asked to count as free without one."
    return f"{fact.by} doesn't know." if fact.by else "A calendar of yours hasn't been read."
