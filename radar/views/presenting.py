"""The two pages that present an item's text, and so write human receipts, go through here."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import wraps
from typing import Any

from django.http import HttpResponse, HttpResponseBadRequest
from django.utils import timezone
from django.views.decorators.http import require_safe

from personal.views.base import PersonRequest, is_htmx
from radar.models import HumanReceipt
from radar.services.events import advance
from radar.services.receipts import Shown, record_presentation

ATTEMPTS = 5

Presentation = tuple[HttpResponse, Sequence[Shown]]


def presents(page: HumanReceipt.Page) -> Callable[[Callable[..., Presentation]], Callable[..., HttpResponse]]:
    """Render first, so a page that fails writes nothing. Then write receipts for just what is on it."""

    def decorate(make_page: Callable[..., Presentation]) -> Callable[..., HttpResponse]:
        @require_safe
        @wraps(make_page)
        def view(request: PersonRequest, **arguments: Any) -> HttpResponse:
            if is_htmx(request):
                # A script could ask while nobody is there, or keep only a part of the answer.
                return HttpResponseBadRequest("Open this as a page.", content_type="text/plain")
            if is_speculative(request):
                # The browser throws an error away, and asks again when the person really comes.
                return _try_again()
            for _ in range(ATTEMPTS):
                response, shown = make_page(request, up_to_date(request), **arguments)
                if request.method == "HEAD" or not shown:
                    return response
                if record_presentation(person=request.user, shown=shown, page=page, now=timezone.now()):
                    return response
            return _try_again()

        return view

    return decorate


def up_to_date(request: PersonRequest) -> datetime:
    """The present, once everything that should have happened by then has."""
    now = timezone.now()
    advance(person=request.user, now=now)
    return now


def is_speculative(request: PersonRequest) -> bool:
    purposes = " ".join(
        request.headers.get(name, "") for name in ("Sec-Purpose", "Purpose", "X-Moz", "X-Purpose")
    )
    return any(word in purposes.lower() for word in ("prefetch", "prerender", "preview"))


def _try_again() -> HttpResponse:
    response = HttpResponse("Load this page again.", status=503, content_type="text/plain")
    response._has_been_logged = True  # type: ignore[attr-defined]
    return response
