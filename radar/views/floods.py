"""What the person does about a source that has reached the limit on open items."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.views.decorators.http import require_POST

from personal.models import Source
from personal.queries.sources import token_sources
from personal.services.sources import acknowledge_flood, revoke_source
from personal.views.base import PersonRequest, back
from radar.services.source_policy import set_source_policy


@require_POST
def settle_flood(request: PersonRequest, pk: int) -> HttpResponse:
    source, now = get_object_or_404(token_sources(request.user), pk=pk, revoked_at=None), timezone.now()
    match request.POST.get("act"):
        case "mute":
            set_source_policy(source=source, policy=Source.Policy.LIST_ONLY, now=now)
            messages.success(request, f"Muted {source.name}. Its items are only listed, and never nudge you.")
        case "revoke":
            revoke_source(source=source, now=now)
            messages.success(request, f"Revoked {source.name}. Its pending items are withdrawn.")
    acknowledge_flood(source=source)
    return back(request)
