from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from personal.forms import PairForm, UndoForm
from personal.models import Belief
from personal.queries.meaning import meaning_is_on, people_to_encode, runtime_installed
from personal.queries.records import entries, record_called
from personal.queries.tidying import PAIRS_LISTED, UNUSED_FOR, pairs_to_settle, unused_beliefs
from personal.services.tidying import keep_both, keep_one
from personal.views.base import PersonRequest, back, cleaned, page_of


@require_safe
def tidy_up(request: PersonRequest) -> HttpResponse:
    person, now = request.user, timezone.now()
    page = page_of(request, unused_beliefs(person, now))
    context = {
        "pairs": pairs_to_settle(person, now),
        "pairs_listed": PAIRS_LISTED,
        "page": page,
        "unused": entries(list(page), now),
        "unused_days": UNUSED_FOR.days,
        "by_meaning": meaning_is_on(),
        "runtime_installed": runtime_installed(),
        "still_reading": people_to_encode(now).filter(pk=person.pk).exists(),
    }
    return render(request, "personal/tidy.html", context)


@require_POST
def settle_pair(request: PersonRequest) -> HttpResponse:
    request.turn_back_to = "tidy-up"  # type: ignore[attr-defined]
    form, person, now = cleaned(PairForm(request.POST)), request.user, timezone.now()
    one, other = record_called(person, form["one"]), record_called(person, form["other"])
    if form["keep"] == "both":
        keep_both(one=one, other=other, by=person, now=now)
        messages.success(request, f"Kept both {one} and {other}. They won't be raised again.")
    else:
        kept, ended = (one, other) if form["keep"] == "one" else (other, one)
        keep_one(kept=kept, ended=ended, by=person, now=now)
        undo = UndoForm.items_for([ended]) if isinstance(ended, Belief) else ""
        messages.success(request, f"Kept {kept}, and ended {ended}.", extra_tags=undo)
    return back(request, "tidy-up")
