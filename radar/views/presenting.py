"""The two pages that present an item's text, and so write human receipts, go through here."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import wraps
from typing import Any

from django.db import OperationalError
from django.http import HttpResponse, HttpResponseBadRequest
from django.utils import timezone
from django.views.decorators.http import require_safe

from personal.queries.faults import disk_is_at_fault
from personal.views.base import PersonRequest, is_htmx
from radar.models import HumanReceipt
from radar.queries.items import with_ids
from radar.services.events import advance_one_step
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
                now = up_to_date(request, arguments.get("public_id"))
                response, shown = make_page(request, now, **arguments)
                if request.method == "HEAD" or not shown:
                    return response
                if record_presentation(person=request.user, shown=shown, page=page, now=timezone.now()):
                    return response
            return _try_again()

        return view

    return decorate


def up_to_date(request: PersonRequest, public_id: str | None = None) -> datetime:
    """The present, once everything that should have happened by then has, or at least to this item.

    If anything is left, the page says so.
    """
    now = timezone.now()
    try:
        if advance_one_step(person=request.user, now=now, first=with_ids(public_id) if public_id else None):
            request.behind = "backlog"
    except OperationalError as error:
        # What is stored can still be read. A page that needs a receipt fails when it comes to write that.
        if not disk_is_at_fault(error):
            raise
        request.behind = "disk"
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
