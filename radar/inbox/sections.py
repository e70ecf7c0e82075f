"""How the cards of one inbox page are arranged.

Grouping never changes which cards a page holds, or where the next page starts.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from django.urls import reverse

from personal.models import Source
from radar.inbox.lists import CALLED_OFF, DUE_SOON, NUDGED, QUESTIONS, TO_READ, Fold, InboxList, Tally
from radar.inbox.presenting import Shown
from radar.rules.timing import Mode

# What is overdue or called off stays in its own list, where it can't bury a live question.
_LIVE = (NUDGED, QUESTIONS, DUE_SOON, TO_READ)


@dataclass(frozen=True)
class Group:
    """Cards that stand together: one run's, those of a source that one press can finish, or any others."""

    cards: list[Shown]
    is_run: bool = False
    finished_with: Source | None = None


@dataclass
class Section:
    """One page of one of the inbox's lists."""

    which: InboxList
    tally: Tally
    cards: list[Shown]
    more: bool
    floods: list[int]
    folds: list[Fold] = field(default_factory=list)
    # The one source whose cards it holds, if the person opened a fold.
    source: int | None = None
    groups: list[Group] = field(default_factory=list)
    # How many of its cards stand in an earlier list, with the rest of their run.
    moved_up: int = 0

    @property
    def count(self) -> int:
        return self.tally.by_source[self.source] if self.source else self.tally.count

    @property
    def next_url(self) -> str:
        query = {"list": self.which.name, "after": self.cards[-1].item.public_id}
        if self.floods:
            query["floods"] = "-".join(map(str, self.floods))
        if self.source:
            query["source"] = str(self.source)
        return reverse("inbox", query=query)


def arrange(sections: Sequence[Section]) -> list[Section]:
    """A run's cards join its most pressing one. A list that is left with nothing to show is dropped."""
    runs: dict[tuple[int, str], tuple[Section, list[Shown]]] = {}
    stacks: dict[InboxList, list[list[Shown]]] = {section.which: [] for section in sections}
    for section in sections:
        for card in section.cards:
            home, stack = section, list[Shown]()
            if card.item.thread and section.which in _LIVE:
                home, stack = runs.setdefault((card.item.source_id, card.item.thread), (home, stack))
            if not stack:
                stacks[section.which].append(stack)
            stack.append(card)
            section.moved_up += home is not section
    for section in sections:
        section.groups = _groups(section.which, stacks[section.which])
    return [each for each in sections if each.groups or each.folds or each.more or not each.moved_up]


def _groups(which: InboxList, stacks: list[list[Shown]]) -> list[Group]:
    groups: list[Group] = []
    for are_runs, together in groupby(stacks, lambda stack: len(stack) > 1):
        if are_runs:
            groups += [Group(stack, is_run=True) for stack in together]
            continue
        for source, alone in groupby(together, lambda stack: _finished_with(which, stack[0])):
            cards = [card for (card,) in alone]
            groups.append(Group(cards, finished_with=source if len(cards) > 1 else None))
    return groups


def _finished_with(which: InboxList, card: Shown) -> Source | None:
    item = card.item
    from_digest = item.decision.mode == Mode.DIGEST and (
        which in (DUE_SOON, TO_READ) or (which is NUDGED and not item.is_question)
    )
    return item.source if (from_digest or which is CALLED_OFF) and item.decision.intact else None
