from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from personal.accounts.source_views import NameForm
from personal.core.forms import showing_refusals
from personal.core.pages import PersonRequest, cleaned, posted
from radar.calendars.sync import (
    MAX_NAME,
    add_link,
    add_upload,
    busy_stretches,
    calendars_of,
    remove_calendar,
    rename_calendar,
    set_what_counts,
    sync_calendar,
)
from radar.items.situation import schedule_of
from radar.models import Calendar
from radar.outbound.fetch import PAGE_TIMEOUT
from radar.outbound.polling import LinkOrFileForm

STRETCHES_SHOWN = 4


class CalendarForm(LinkOrFileForm):
    name = forms.CharField(max_length=MAX_NAME, required=False, help_text="Optional, such as Work.")

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["url"].help_text = "Fetched every five minutes. Only the busy times are kept."
        self.fields["file"].label = "Or an .ics file"
        self.fields["file"].help_text = "Up to 20 MB. It is kept whole, and doesn't follow later changes."


class WhatCountsForm(forms.Form):
    tentative_is_busy = forms.BooleanField(label="Count tentative events as meetings", required=False)
    email = forms.EmailField(
        label="Your e-mail address in invitations",
        max_length=254,
        required=False,
        help_text="A meeting that this address has declined leaves you free. Nothing is sent to it.",
    )


@sensitive_post_parameters("url")
def calendar_list(request: PersonRequest) -> HttpResponse:
    form = CalendarForm(posted(request), request.FILES or None)
    if form.is_valid():
        with showing_refusals(form):
            _report(request, _add(request, **form.cleaned_data), "Added")
            return redirect("calendars")
    return _page(request, form)


def _page(
    request: PersonRequest, form: CalendarForm, counts_form: WhatCountsForm | None = None
) -> HttpResponse:
    ahead = busy_stretches(request.user, timezone.now())
    counts = {"tentative_is_busy": schedule_of(request.user).tentative_is_busy, "email": request.user.email}
    context = {
        "calendars": [
            (each, ahead.get(each.pk, [])[:STRETCHES_SHOWN]) for each in calendars_of(request.user)
        ],
        "form": form,
        "what_counts": counts_form or WhatCountsForm(initial=counts),
    }
    return render(request, "radar/calendars/calendars.html", context)


@require_POST
def what_counts(request: PersonRequest) -> HttpResponse:
    form = WhatCountsForm(request.POST)
    if not form.is_valid():
        return _page(request, CalendarForm(), form)
    set_what_counts(by=request.user, **form.cleaned_data)
    messages.success(request, "Saved. Your calendars follow in a moment.")
    return redirect("calendars")


@require_POST
def sync(request: PersonRequest, pk: int) -> HttpResponse:
    sync_calendar(get_object_or_404(calendars_of(request.user), pk=pk), timeout=PAGE_TIMEOUT)
    calendar = get_object_or_404(calendars_of(request.user), pk=pk)
    if calendar.leased_until:
        messages.info(request, f"{calendar} is being read already. Look again in a moment.")
    else:
        _report(request, calendar, "Synced")
    return redirect("calendars")


@require_POST
def rename(request: PersonRequest, pk: int) -> HttpResponse:
    calendar = get_object_or_404(calendars_of(request.user), pk=pk)
    request.turn_back_to = "calendars"  # type: ignore[attr-defined]
    rename_calendar(calendar=calendar, by=request.user, **cleaned(NameForm(request.POST)))
    messages.success(request, f"It is now called {calendar}.")
    return redirect("calendars")


@require_POST
def remove(request: PersonRequest, pk: int) -> HttpResponse:
    calendar = get_object_or_404(calendars_of(request.user), pk=pk)
    remove_calendar(calendar=calendar, by=request.user, now=timezone.now())
    messages.success(request, f"Removed {calendar}.")
    return redirect("calendars")


def _add(request: PersonRequest, *, url: str, file: Any, name: str) -> Calendar:
    if file:
        return add_upload(person=request.user, content=file.read(), name=name or file.name)
    return add_link(person=request.user, url=url, name=name)


def _report(request: PersonRequest, calendar: Calendar, done: str) -> None:
    if calendar.fault:
        messages.error(request, f"{calendar} couldn't be read. {calendar.fault}")
    elif calendar.unread:
        messages.warning(request, f"{done} {calendar}, but part of it can't be read.")
    else:
        messages.success(request, f"{done} {calendar}.")
