"""Turning on notifications in the browser that asks."""

from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from personal.rules.user_agents import device_name
from personal.views.base import PersonRequest, back, cleaned
from radar.integrations.addresses import MAX_URL
from radar.services.channels import add_device

# In the session of a device on which notifications were turned on.
RENEWED_ON = "renewed_on"

View = Callable[[HttpRequest], HttpResponse]


class SubscriptionForm(forms.Form):
    """Filled in by push.js, from the browser's PushSubscription."""

    endpoint = forms.CharField(max_length=MAX_URL)
    p256dh = forms.CharField(max_length=88)
    auth = forms.CharField(min_length=22, max_length=24)


@require_POST
@sensitive_post_parameters()
def notify_this_device(request: PersonRequest) -> HttpResponse:
    request.turn_back_to = "channels"  # type: ignore[attr-defined]
    keys = cleaned(SubscriptionForm(request.POST))
    add_device(
        by=request.user,
        session_key=request.session.session_key or "",
        endpoint=keys.pop("endpoint"),
        keys=keys,
        name=device_name(request.headers.get("User-Agent", "")),
        now=timezone.now(),
    )
    request.session[RENEWED_ON] = _today()
    messages.success(request, "This device will be notified when something needs you.")
    return back(request, "channels")


def renew_notified_session(get_response: View) -> View:
    """Pushes end with the session, so one that gets them lasts from its last use, not from signing in."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.user.is_authenticated and request.session.get(RENEWED_ON, _today()) != _today():
            request.session[RENEWED_ON] = _today()
        return get_response(request)

    return middleware


def _today() -> str:
    return timezone.now().date().isoformat()
