"""Short names under which the commonest reasons and facts are stored. In full, they are most of a database.

Only the database sees them: a checksum, a page and an export get each entry whole. An entry that isn't listed
is stored in full, so wording is free to change. Stored rows depend on these, so add to them but change none.
"""

import json
from typing import Any

_REASONS = """
watch | qualification | declared_policy | It meets your watch on everything.
need:triage | resolution | declared_policy | Your watch needs at least GLANCE.
no-rendering | resolution | computed_rule | No fitting shorter version was sent, so the whole text is shown.
deadline-of-a-day | deadline | computed_rule | It was sent with no deadline, so it has a day.
skips-digest | policy | source_fact | Its source can't wait for a digest.
after-break | urgency | computed_rule | Its deadline leaves time for a break, but not for the next digest.
before-break | urgency | computed_rule | No break was known to come before its deadline.
digest-in-time | urgency | computed_rule | The next digest comes in time for its deadline.
no-deadline | urgency | source_fact | It has no deadline.
calendar_state | interruption_cost | declared_context | You were free.
calendar_state/free | interruption_cost | observed_context | You were free.
calendar_state/meeting | interruption_cost | observed_context | You were in a meeting.
do_not_disturb | interruption_cost | declared_context | Do not disturb was on.
focus_mode | interruption_cost | declared_context | Focus was on.
cost-low | timing | computed_rule | Interrupting cost little, so it was released.
low-urgency-high-cost | timing | computed_rule | It isn't pressing, so it waits for a digest.
medium-urgency-high-cost | timing | computed_rule | It can wait for the break, so it does.
non-interruptive | timing | declared_policy | It never asks for attention: it is there when you look.
"""

_WHOLE = {
    name: {"dimension": dimension, "origin": origin, "ref": name.partition("/")[0], "text": text}
    for name, dimension, origin, text in (line.split(" | ") for line in _REASONS.strip().split("\n"))
}
_NAMES = {tuple(sorted(reason.items())): name for name, reason in _WHOLE.items()}
# A fact holds times, so it is stored as its values in this order.
_FACT = ("key", "value", "origin", "ref", "at")


def _short(entry: Any) -> Any:
    if not isinstance(entry, dict) or not all(isinstance(value, str) for value in entry.values()):
        return entry
    if entry.keys() == set(_FACT):
        return [entry[name] for name in _FACT]
    return _NAMES.get(tuple(sorted(entry.items())), entry)


def _whole(entry: Any) -> Any:
    if isinstance(entry, list) and len(entry) == len(_FACT):
        return dict(zip(_FACT, entry, strict=True))
    return dict(_WHOLE[entry]) if isinstance(entry, str) and entry in _WHOLE else entry


class Abbreviate(json.JSONEncoder):
    def encode(self, o: Any) -> str:
        return super().encode(list(map(_short, o)) if isinstance(o, list) else o)


class Expand(json.JSONDecoder):
    def decode(self, s: str, *args: Any) -> Any:
        stored = super().decode(s, *args)
        return list(map(_whole, stored)) if isinstance(stored, list) else stored
