import logging
from collections.abc import Callable
from http import HTTPStatus

from django.contrib import messages
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.views.defaults import page_not_found
from django_htmx.http import HTMX_STOP_POLLING, reswap, retarget

from personal.core.database import disk_is_at_fault
from personal.core.pages import back, is_htmx
from personal.models import Person
from personal.rules.refusal import NotFound, Refusal

logger = logging.getLogger(__name__)


class PageMiddleware:
    """Pages are in the person's time zone, are never stored, and turn a refused act into a message."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            zone = request.user.zone if isinstance(request.user, Person) else None
        except (OperationalError, InterfaceError) as error:
            return unavailable(error)
        with timezone.override(zone):
            response = self.get_response(request)
        if is_htmx(request) and zone is None and response.status_code == HTTPStatus.FOUND:
            # htmx would follow the redirect, and put the sign-in page where a count or a card belongs.
            response = notice("You are signed out, so this page has stopped.", status=HTMX_STOP_POLLING)
        add_never_cache_headers(response)
        return response

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, NotFound):
            return page_not_found(request, exception)
        if isinstance(exception, Refusal) and request.method == "POST":
            if is_htmx(request):
                return notice(exception.detail)
            messages.error(request, exception.detail)
            return back(request, getattr(request, "turn_back_to", "inbox"))
        if isinstance(exception, OperationalError | InterfaceError):
            return unavailable(exception)
        return None


def notice(words: str, status: int = 200) -> HttpResponse:
    """A line for the foot of the open page, instead of the fragment that it asked for."""
    context = {"words": words, "signed_out": status == HTMX_STOP_POLLING}
    response = HttpResponse(render_to_string("_notice.html", context), status=status)
    return reswap(retarget(response, "#notice"), "innerHTML")


def is_notice(response: HttpResponse) -> bool:
    return response.get("HX-Retarget") == "#notice"


def unavailable(error: Exception) -> HttpResponse:
    logger.error("The database refused a page: %s", error)
    page = render_to_string("503.html", {"disk": disk_is_at_fault(error)})
    return HttpResponse(page, status=503, headers={"Retry-After": "5", "Cache-Control": "no-store"})
