from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from personal.forms import BATCH_SIZE, BatchForm, UndoForm, showing_refusals
from personal.models import Belief
from personal.queries.beliefs import awaiting_review
from personal.queries.integrity import damaged_records
from personal.queries.records import entries, granted, why_left_out
from personal.queries.review import cards, offers, similar_to, turned_down_like
from personal.services.adoption import keep_proposals, reject_proposals
from personal.services.authority import undo_refusals
from personal.views.base import PersonRequest, back, cleaned, page_of, posted

CARDS_LISTED = 10
IN_FORCE_LISTED = 12
DAMAGE_LISTED = 20


@require_safe
def review(request: PersonRequest) -> HttpResponse:
    """Sources' proposals come with evidence to weigh, so each has a card. Imported ones come as a list."""
    person, now = request.user, timezone.now()
    waiting = awaiting_review(person).order_by("number")
    page = page_of(request, waiting.exclude(source=None), CARDS_LISTED)
    imported = Paginator(waiting.filter(source=None), BATCH_SIZE).page(1)
    authorised = granted(person, now)[: IN_FORCE_LISTED + 1]
    latest = entries(authorised[:IN_FORCE_LISTED], now)
    context = {
        "page": page,
        "cards": cards(person, list(page), now),
        "imported": imported,
        **_batch(request, list(imported), BatchForm()),
        "in_force": [entry for entry in latest if not entry.left_out],
        "without_effect": [entry for entry in latest if entry.left_out and entry.record.intact],
        "more_in_force": len(authorised) > len(latest),
        "damaged": damaged_records(person, DAMAGE_LISTED),
    }
    return render(request, "review.html", context)


def together(request: PersonRequest) -> HttpResponse:
    """Every waiting proposal as one list, whose ticked rows are kept, rejected or only previewed."""
    form, act = BatchForm(posted(request)), request.POST.get("act")
    if form.is_valid() and act in ("keep", "reject"):
        with showing_refusals(form):
            _settle(request, act, **form.cleaned_data)
            return back(request, "review")
    waiting = awaiting_review(request.user).order_by("number")
    page = page_of(request, waiting.filter(source=None) if "imported" in request.GET else waiting, BATCH_SIZE)
    return render(request, "personal/together.html", {"page": page, **_batch(request, list(page), form)})


def _settle(request: PersonRequest, act: str, ticked: list[int], scope: str) -> None:
    if act == "keep":
        kept = len(keep_proposals(by=request.user, numbers=ticked, scope=scope, now=timezone.now()))
        messages.success(request, f"Kept {kept} as {pluralize(kept, 'a rule,rules')} of your own.")
    else:
        rejected = reject_proposals(by=request.user, numbers=ticked, now=timezone.now())
        said = f"Rejected {len(rejected)} proposal{pluralize(len(rejected))}."
        messages.success(request, said, extra_tags=UndoForm.items_for(rejected))


@require_POST
def undo(request: PersonRequest) -> HttpResponse:
    request.turn_back_to = "review"  # type: ignore[attr-defined]
    now, seen = timezone.now(), cleaned(UndoForm(request.POST))["items"]
    first, *others = undo_refusals(by=request.user, seen=seen, now=now)
    if others:
        said = f"Brought back {len(seen)} proposals."
    elif first.standing == Belief.Standing.PROPOSED:
        said = f"{first} waits for your review again."
    else:
        said = f"{first} is approved again. {why_left_out(first, now)}"
    messages.success(request, said.strip())
    return back(request, "review")


def _batch(request: PersonRequest, beliefs: Sequence[Belief], form: BatchForm) -> dict[str, Any]:
    if not beliefs:
        return {"form": form}
    now, typed = timezone.now(), form.cleaned_data if form.is_bound else {}
    # Buttons of the form tick all or none, so that this needs no script and keeps the typed scope.
    everything = request.POST.get("preview") == "all"
    numbers = set() if request.POST.get("preview") == "none" else set(typed.get("ticked", []))
    ticked = [
        each for each in beliefs if (everything or each.number in numbers) and not each.needs_own_review
    ]
    return {
        "form": form,
        "now": now,
        "rows": list(
            zip(
                beliefs,
                similar_to(request.user, beliefs, now),
                turned_down_like(request.user, beliefs),
                strict=True,
            )
        ),
        "ticked": {belief.number for belief in ticked},
        "offers": offers(request.user, [each.as_statement(now, typed.get("scope", "")) for each in ticked]),
    }
