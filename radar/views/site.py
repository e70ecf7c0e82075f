"""What belongs to no one page: the root address, the health check and the header's counts."""

from datetime import datetime
from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from personal.models import Person
from personal.queries.beliefs import awaiting_review
from personal.queries.faults import disk_is_at_fault
from radar.integrations.ntfy.views import PublishJson
from radar.queries.clock import a_clock_is_running, a_release_is_overdue
from radar.queries.inbox import new_count
from radar.queries.watches import bridges_to_review
from radar.services.clocks import try_to_write

_publish = PublishJson.as_view()


@csrf_exempt
@login_not_required
def root(request: HttpRequest) -> HttpResponseBase:
    """A browser goes on to the inbox. Apprise posts ntfy's JSON here, since its URLs can't hold a path."""
    return _publish(request) if request.method in ("POST", "PUT") else redirect("inbox")


@login_not_required
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        fault = _fault(timezone.now())
    except Error as error:
        fault = "the disk is full or failing" if disk_is_at_fault(error) else "the database is locked or away"
    return HttpResponse(f"{fault or 'ok'}\n", content_type="text/plain", status=503 if fault else 200)


def _fault(now: datetime) -> str:
    running = a_clock_is_running(now)
    if running and not a_release_is_overdue(now):
        return ""
    try_to_write(now=now)
    return "a release is overdue" if running else "no clock is running"


def counts(request: HttpRequest) -> dict[str, Any]:
    """The numbers in the header. They are functions, so a page without a header pays nothing."""
    person = getattr(request, "user", None)
    if not isinstance(person, Person):
        return {}
    return {
        "new_count": cache(lambda: new_count(person)),
        "review_count": cache(lambda: awaiting_review(person).count() + bridges_to_review(person).count()),
    }
