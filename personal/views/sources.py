from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from personal.forms import SourceForm, showing_refusals
from personal.models import Source
from personal.models.sources import hash_token, token_from
from personal.queries.sources import token_sources
from personal.services import sources
from personal.views.base import PersonRequest, posted
from personal.views.repeats import new_secret, secret_for_page

# Enough to follow a belief from evidence to a plan, in a scope where it misleads no agent's real work.
TRIAL = {"name": "trial", "scope": "trial", "permissions": ["observe", "propose", "plan"]}


def source_list(request: PersonRequest) -> HttpResponse:
    added = token_sources(request.user)
    live, revoked = added.filter(revoked_at=None), added.exclude(revoked_at=None).order_by("-revoked_at")
    return render(request, "sources.html", {"sources": live, "revoked": revoked})


def add_source(request: PersonRequest, kind: str) -> HttpResponse:
    form = SourceForm(posted(request), kind=kind, initial=TRIAL if "trial" in request.GET else None)
    if form.is_valid():
        with showing_refusals(form):
            source, _ = sources.add_source(
                person=request.user,
                kind=kind,
                **form.cleaned_data,
                secret=new_secret(request),
                now=timezone.now(),
            )
            return redirect("source-token", source.pk)
    return render(request, "personal/source_new.html", {"form": form, "kind": kind})


def source_page(request: PersonRequest, pk: int) -> HttpResponse:
    source = get_object_or_404(token_sources(request.user), pk=pk)
    if source.revoked_at:
        # As when Back is pressed after revoking it.
        messages.info(request, f"{source.name} has been revoked.")
        return redirect("sources")
    initial = {"name": source.name, "scope": source.scope, "permissions": source.permissions}
    form = SourceForm(posted(request), kind=source.kind, initial=initial)
    if form.is_valid():
        with showing_refusals(form):
            sources.change_source(source=source, **form.cleaned_data, now=timezone.now())
            messages.success(request, f"Saved {source.name}.")
            return redirect("sources")
        source.refresh_from_db()
    return render(request, "source.html", {"form": form, **_for_recipes(source, "TOKEN")})


@require_safe
def heard_from(request: PersonRequest, pk: int) -> HttpResponse:
    """Polled while the source's page is open. A 204 leaves the page alone, and so a screen reader too."""
    source = get_object_or_404(token_sources(request.user), pk=pk)
    if request.GET.get("shown") == source.connection_state and not source.revoked_at:
        return HttpResponse(status=204)
    return render(request, "personal/_heard.html", {"source": source})


@require_POST
def replace_token(request: PersonRequest, pk: int) -> HttpResponse:
    sources.replace_token(source=_live_source(request, pk), secret=new_secret(request))
    return redirect("source-token", pk)


@require_safe
def token_page(request: PersonRequest, pk: int) -> HttpResponse:
    """Only the browser that asked for the token can work it out, and not for long."""
    source, token = _live_source(request, pk), token_from(secret_for_page(request))
    if source.token_hash != hash_token(token):
        messages.info(request, "Its token can't be shown again. If you didn't copy it, replace it below.")
        return redirect("source", pk)
    return render(request, "personal/source_token.html", _for_recipes(source, token))


@require_POST
def revoke_source(request: PersonRequest, pk: int) -> HttpResponse:
    source = _live_source(request, pk)
    sources.revoke_source(source=source, now=timezone.now())
    messages.success(
        request, f"Revoked {source.name}. Its token no longer works, and its pending items are withdrawn."
    )
    return redirect("sources")


def _live_source(request: PersonRequest, pk: int) -> Source:
    return get_object_or_404(token_sources(request.user), pk=pk, revoked_at=None)


def _for_recipes(source: Source, token: str) -> dict[str, Any]:
    base_url = settings.BASE_URL
    return {"source": source, "token": token, "base_url": base_url, "base": urlsplit(base_url)}
