"""The settings page for the channels that nudges go to."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from personal.forms import NameForm, showing_refusals
from personal.views.base import PersonRequest, back, cleaned, posted
from radar.integrations.addresses import MAX_URL, is_this_machine
from radar.queries.nudges import channels_of, nudge_link
from radar.services import channels


class CountsOnlyForm(forms.Form):
    counts_only = forms.BooleanField(
        required=False,
        label="Send counts only, never titles",
        help_text="For a service, or a lock screen, that others can read.",
    )


class ChannelForm(CountsOnlyForm):
    field_order = ["url", "name"]

    name = forms.CharField(max_length=channels.MAX_NAME, required=False, help_text="Optional, such as Phone.")
    url = forms.CharField(
        label="Apprise URL",
        max_length=MAX_URL,
        help_text="It usually holds a secret, so it isn't shown again in full.",
        widget=forms.TextInput(
            {"autocapitalize": "none", "autocomplete": "off", "spellcheck": "false", "inputmode": "url"}
        ),
    )


@sensitive_post_parameters("url")
def channel_list(request: PersonRequest) -> HttpResponse:
    form = ChannelForm(posted(request))
    if form.is_valid():
        with showing_refusals(form):
            channel = channels.add_channel(by=request.user, **form.cleaned_data, now=timezone.now())
            messages.success(request, f"Added {channel}. Send a test to see that it reaches you.")
            return redirect("channels")
    context = {
        "form": form,
        "channels": channels_of(request.user),
        "link": nudge_link(),
        "link_is_local": is_this_machine(nudge_link()),
    }
    return render(request, "radar/settings_channels.html", context)


@require_POST
def send_test(request: PersonRequest, pk: int) -> HttpResponse:
    channel = get_object_or_404(request.user.channels, pk=pk)
    channels.send_test(channel=channel, by=request.user, now=timezone.now())
    messages.success(request, f"{channel} accepted the test. See that it has arrived.")
    return back(request, "channels")


@require_POST
def set_counts_only(request: PersonRequest, pk: int) -> HttpResponse:
    channel = get_object_or_404(request.user.channels, pk=pk)
    counts_only = cleaned(CountsOnlyForm(request.POST))["counts_only"]
    channels.set_counts_only(channel=channel, by=request.user, counts_only=counts_only)
    messages.success(request, f"{channel} now gets {'counts only' if counts_only else 'titles too'}.")
    return back(request, "channels")


@require_POST
def rename(request: PersonRequest, pk: int) -> HttpResponse:
    channel = get_object_or_404(request.user.channels, pk=pk)
    request.turn_back_to = "channels"  # type: ignore[attr-defined]
    channels.rename_channel(channel=channel, by=request.user, **cleaned(NameForm(request.POST)))
    messages.success(request, f"It is now called {channel}.")
    return redirect("channels")


@require_POST
def remove(request: PersonRequest, pk: int) -> HttpResponse:
    channel = get_object_or_404(request.user.channels, pk=pk)
    channels.remove_channel(channel=channel, by=request.user)
    messages.success(request, f"Removed {channel}.")
    return back(request, "channels")
