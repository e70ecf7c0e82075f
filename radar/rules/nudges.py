"""Whether a nudge may go out, what it carries, and how it reads."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from radar.rules.circumstances import Situation

SPACING = timedelta(minutes=1)
# A channel that has come back mustn't sit on an urgent item for long.
LONGEST_BACK_OFF = timedelta(minutes=15)
# Longer than any send. If the sender dies, the nudge goes out again after this: at least once.
LEASE = timedelta(minutes=2)
MAX_LABELS = 10
# Of one source's items in a nudge, those past this many are kept as no more than an id.
MAX_KEPT = 500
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
    # It fell due in time, but its deadline has passed since.
    late: bool = False
    is_question: bool = False
    source: str = ""
    subject: str = ""
    in_terminal_since: datetime | None = None

    @property
    def overdue(self) -> bool:
        return self.missed or self.late

    @property
    def priority(self) -> Priority:
        if self.may_interrupt and not self.overdue:
            return Priority.HIGH
        return Priority.LOW if self.from_digest else Priority.NORMAL


@dataclass(frozen=True)
class Message:
    items: tuple[Asking, ...]
    title: str
    lines: tuple[str, ...]
    # Where a tap on it leads, from the site's root.
    path: str = "/"
    priority: Priority = Priority.NORMAL


class Batch:
    """The items of one nudge. They are added one at a time, so a backlog is never held in memory."""

    def __init__(self) -> None:
        self.ids = array("q")
        self._standings: Counter[str] = Counter()
        self._priorities: set[Priority] = set()
        self._by_source: defaultdict[str, list[Asking]] = defaultdict(list)

    def add(self, item: Asking) -> None:
        self.ids.append(item.id)
        self._standings[_standing(item)] += 1
        self._priorities.add(item.priority)
        kept = self._by_source[item.source]
        kept.append(item)
        if len(kept) >= 2 * MAX_KEPT:
            kept[:] = sorted(kept, key=_most_pressing_first)[:MAX_KEPT]

    def named(self) -> list[Asking]:
        """Those that get a label. Sources take turns, so that a flood can't push another's question out."""
        turns = [
            (item.overdue, turn, _most_pressing_first(item), item)
            for kept in self._by_source.values()
            for turn, item in enumerate(sorted(kept, key=_most_pressing_first)[:MAX_LABELS])
        ]
        turns.sort(key=lambda each: each[:-1])
        return sorted((each[-1] for each in turns[:MAX_LABELS]), key=_most_pressing_first)

    def message(self, labels: Mapping[int, str], *, calendar_unknown: bool, counts_only: bool) -> Message:
        items = sorted((each for kept in self._by_source.values() for each in kept), key=_most_pressing_first)
        title = _counts(self._standings)
        # The fault comes first, since a service with short messages loses the last lines.
        lines = [CALENDAR_FAULT] if calendar_unknown else []
        if not counts_only:
            named = self.named()
            lines += [_marked(each, labels[each.id]) for each in named]
            lines += [f"and {rest} more"] if (rest := len(self.ids) - len(named)) else []
            if len(self.ids) == 1 and items[0].source:
                title = f"1 {'question' if items[0].is_question else 'item'} from {items[0].source}"
        highest = next(each for each in Priority if each in self._priorities)
        return Message(tuple(items), title, tuple(lines), priority=highest)


def may_go(item: Asking, situation: Situation, last_digest_at: datetime | None) -> bool:
    """Whether the person's situation lets a nudge carry this item."""
    if not situation.costly_because:
        return True
    return _cannot_wait(item, situation.next_break) or goes_for_want_of_calendar(
        item, situation, last_digest_at
    )


def goes_for_want_of_calendar(item: Asking, situation: Situation, last_digest_at: datetime | None) -> bool:
    """Without a readable calendar no break is known, so nudges go at the digest times."""
    at_digest = last_digest_at is not None and item.since <= last_digest_at
    return at_digest and situation.costly_because == CALENDAR_UNKNOWN


def back_off(failures: int) -> timedelta:
    return min(SPACING * (1 << min(failures - 1, 10)), LONGEST_BACK_OFF)


def _cannot_wait(item: Asking, next_break: datetime | None) -> bool:
    if item.missed or not item.may_interrupt or item.deadline is None:
        return False
    return next_break is None or item.deadline <= next_break


def _most_pressing_first(item: Asking) -> tuple[bool, bool, bool, bool, datetime, int]:
    when = item.deadline or item.since
    return item.overdue, not item.may_interrupt, not item.is_question, item.deadline is None, when, item.id


def _standing(item: Asking) -> str:
    return "missed" if item.missed else "late" if item.late else "for you"


def _marked(item: Asking, label: str) -> str:
    return f"{_standing(item).capitalize()}: {label}" if item.overdue else label


def _counts(standings: Counter[str]) -> str:
    """Such as "2 items for you, 1 missed"."""
    (count, words), *rest = [
        (standings[each], each) for each in ("for you", "late", "missed") if standings[each]
    ]
    first = f"{count} {'item' if count == 1 else 'items'} {words}"
    return ", ".join([first, *(f"{count} {words}" for count, words in rest)])
