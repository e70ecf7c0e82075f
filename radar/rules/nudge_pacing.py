"""How soon one nudge may follow another, and how long an item is held back from one."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from radar.rules.nudges import SPACING, Asking

QUICK_SPACING = timedelta(seconds=10)
# After this many nudges in an hour with nothing opened, a channel slows down. That makes at most 30 an hour.
MAX_UNHEEDED = 10
UNHEEDED_WITHIN = timedelta(hours=1)
SLOW_SPACING = timedelta(minutes=3)

# The wait before one subject interrupts again. It doubles with each interruption that is remembered.
FIRST_INTERVAL = timedelta(minutes=15)
LONGEST_INTERVAL = timedelta(hours=4)
INTERRUPTIONS_REMEMBERED = timedelta(hours=12)

# A stored time further ahead than this was written while the system clock was wrong.
CLOCK_TOLERANCE = timedelta(minutes=1)

# An alert's key ends in the time at which that firing started.
_FIRING = re.compile(r"@\d{4}-\d\d-\d\dT\S+$")


def subject_of(source_id: int, key: str, title: str, opening: str) -> str:
    """What repeats of an alert have in common. A title alone may be one that all of a monitor's share."""
    return repr((source_id, _FIRING.sub("", key)) if key else (source_id, title, opening))


@dataclass(frozen=True, kw_only=True)
class Pace:
    """What a channel has sent lately."""

    now: datetime
    last_sent_at: datetime | None = None
    unheeded: int = 0
    # When each subject interrupted. Empty while the person is free, since nothing interrupts then.
    interruptions: Mapping[str, Sequence[datetime]] = field(default_factory=dict)
    terminal_grace: timedelta = timedelta()

    @property
    def soonest(self) -> datetime:
        """No nudge goes before this, whatever it carries."""
        return self._after(SLOW_SPACING if self.unheeded >= MAX_UNHEEDED else QUICK_SPACING)

    def sends_at(self, item: Asking) -> datetime:
        """When this item is reason enough for a nudge. Until then it may join one that goes anyway."""
        usual = self._after(SPACING)
        # A nudge in the last minute before a deadline is hardly better than one after it.
        would_pass = item.deadline is not None and item.deadline <= usual + SPACING
        pressing = (item.is_question or would_pass) and not item.overdue
        return self.soonest if pressing else max(usual, self.soonest)

    def held_until(self, item: Asking) -> datetime:
        """Before this the item is in no nudge."""
        until = self.now
        if item.in_terminal_since and item.in_terminal_since <= self.now + CLOCK_TOLERANCE:
            until = max(until, item.in_terminal_since + self.terminal_grace)
        if times := self.interruptions.get(item.subject):
            interval = min(FIRST_INTERVAL * (1 << min(len(times) - 1, 10)), LONGEST_INTERVAL)
            until = max(until, max(times) + interval)
        return until

    def _after(self, spacing: timedelta) -> datetime:
        return self.last_sent_at + spacing if self.last_sent_at else self.now
