from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from personal.models import Person, Source
from personal.views.base import PersonRequest, page_of
from radar.models import HumanReceipt, Item, Tray
from radar.queries.context import situation_at
from radar.queries.inbox import aside_of, missed_by, most_pressing, new_count, newest_in, tray_counts
from radar.queries.status import status_of
from radar.queries.strip import strip_of
from radar.rules.circumstances import Situation
from radar.rules.later import moments
from radar.rules.timing import Mode
from radar.services.receipts import Shown
from radar.views.presenting import Presentation, presents, up_to_date

CARDS = 20
# Withheld items pile up for years. History reaches the older ones.
WITHHELD_LISTED = 1000


class Section:
    """Cards under one heading: those that stand alone, then the digest's where a source has several."""

    def __init__(self, items: Iterable[Item]) -> None:
        self.cards = [Shown(item, item.decision.resolution) for item in items]
        # A damaged item's card holds no text.
        self.shown = [card for card in self.cards if card.item.decision.intact]
        by_source: dict[Source, list[Shown]] = defaultdict(list)
        for card in self.shown:
            if card.item.decision.mode == Mode.DIGEST and card.item.marks.tray != Tray.MISSED:
                by_source[card.item.source].append(card)
        self.digest = [(source, cards) for source, cards in by_source.items() if len(cards) > 1]
        grouped = {card for _, cards in self.digest for card in cards}
        self.alone = [card for card in self.cards if card not in grouped]

    def __len__(self) -> int:
        return len(self.cards)


@presents(HumanReceipt.Page.INBOX)
def inbox(request: PersonRequest, now: datetime) -> Presentation:
    person = request.user
    counts, situation = tray_counts(person), situation_at(person, now)
    page = page_of(request, newest_in(person, Tray.SHOWN) if counts[Tray.SHOWN] else [], CARDS)
    sections = {
        "due": Section(most_pressing(person)[:CARDS] if counts[Tray.DUE] else []),
        "missed": Section(missed_by(person)[:CARDS] if counts[Tray.MISSED] else []),
        "earlier": Section(page),
    }
    shown = [card for section in sections.values() for card in section.shown]
    context = {
        **sections,
        **_today(person, situation),
        "page": page,
        "counts": counts,
        "still_due": max(counts[Tray.DUE] - CARDS, 0),
        "new_count": new_count(person) - sum(card.item.marks.asking_since is not None for card in shown),
        "moments": moments(situation),
        "aside": aside_of(person, counts, now),
        "nothing_yet": not shown and not person.items.exists(),
    }
    return render(request, "radar/inbox.html", context), shown


@require_safe
def count(request: PersonRequest) -> HttpResponse:
    """What an open page polls for. It presents nothing, so a page left open doesn't stop nudges."""
    up_to_date(request)
    return render(request, "radar/_new_count.html")


@require_safe
def today(request: PersonRequest) -> HttpResponse:
    """The status line and the strip, which name no item, so that an open inbox keeps time."""
    situation = situation_at(request.user, up_to_date(request))
    return render(request, "radar/_today.html", _today(request.user, situation))


@require_safe
def aside(request: PersonRequest) -> HttpResponse:
    """What waits, by label, so that an open inbox shows an item being held."""
    return render(request, "radar/_aside.html", aside_context(request.user, up_to_date(request)))


def aside_context(person: Person, now: datetime) -> dict[str, Any]:
    return {"aside": aside_of(person, tray_counts(person), now), "situation": situation_at(person, now)}


def _today(person: Person, situation: Situation) -> dict[str, Any]:
    return {"situation": situation, "status": status_of(situation), "strip": strip_of(person, situation)}


@require_safe
def tray(request: PersonRequest, name: str) -> HttpResponse:
    """One tray by label, which is no presentation."""
    situation = situation_at(request.user, up_to_date(request))
    items, context = newest_in(request.user, Tray(name)), {"tray": Tray(name), "situation": situation}
    if name != Tray.WITHHELD:
        return render(request, "radar/tray.html", {**context, "page": page_of(request, items)})
    page = page_of(request, items.select_related("decision__watch")[:WITHHELD_LISTED])
    more = page.paginator.count == WITHHELD_LISTED
    return render(request, "radar/withheld.html", {**context, "page": page, "more": more})
