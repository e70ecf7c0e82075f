from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from personal.forms import showing_refusals
from personal.views.base import PersonRequest, posted
from radar.forms.watches import WatchForm
from radar.models import Watch
from radar.queries.watches import watches_of
from radar.services import watches


@require_safe
def watch_list(request: PersonRequest) -> HttpResponse:
    return render(request, "radar/watches.html", {"watches": watches_of(request.user)})


def watch_page(request: PersonRequest, pk: int | None = None) -> HttpResponse:
    if pk and request.method == "GET" and _was_removed(request, pk):
        messages.info(request, "That watch has been removed.")
        return redirect("watches")
    watch = get_object_or_404(watches_of(request.user), pk=pk) if pk else Watch(person=request.user)
    form = WatchForm(posted(request), instance=watch)
    if form.is_valid():
        with showing_refusals(form):
            watches.save_watch(
                watch=form.instance, by=request.user, seen=form.cleaned_data["seen"], now=timezone.now()
            )
            messages.success(request, f"Saved your {watch}. It judges items from now on.")
            return redirect("watches")
        if watch.pk and form.non_field_errors():
            form.accept_latest_revision()
    return render(request, "radar/watch.html", {"form": form, "watch": watch})


@require_POST
def remove_watch(request: PersonRequest, pk: int) -> HttpResponse:
    watch = get_object_or_404(watches_of(request.user), pk=pk)
    watches.remove_watch(watch=watch, by=request.user, now=timezone.now())
    messages.success(request, f"Removed your {watch}.")
    return redirect("watches")


def _was_removed(request: PersonRequest, pk: int) -> bool:
    return Watch.objects.filter(person=request.user, pk=pk, removed_at__isnull=False).exists()
