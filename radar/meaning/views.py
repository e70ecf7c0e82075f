from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from personal.beliefs.similar import meaning_is_on
from personal.core.pages import PersonRequest
from radar.meaning.jobs import turn_on


@require_POST
def fetch_model(request: PersonRequest) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied
    request.turn_back_to = "tidy-up"  # type: ignore[attr-defined]
    if not meaning_is_on():
        turn_on()
    messages.success(request, "Rules are now compared by meaning.")
    return redirect("tidy-up")
