"""Which items a sweep has yet to reach."""

from datetime import datetime

from django.db.models import Q, QuerySet

from personal.models import Person, Source
from radar.models import Decision, Item, Sweep, Tray
from radar.queries.items import items_without_text

Kind, Muted, Trigger = Sweep.Kind, Decision.Muted, Decision.Trigger


def borne_on(sweep: Sweep, now: datetime) -> QuerySet[Item]:
    """The items that this change bears on, in whichever tray."""
    found = items_without_text().filter(marks__person=sweep.person_id)
    if sweep.kind == Kind.REVOCATION:
        return found.filter(source=sweep.source_id)
    found = found.filter(source__revoked_at=None)
    if sweep.kind == Kind.BOUNDARY:
        return found.filter(decision__muted_by=Muted.BOUNDARY)
    # One whose time has come is woken instead. Timing it again could put it off to the next digest.
    found = found.exclude(marks__wake_at__lte=now)
    if sweep.source:
        muted = [""] if sweep.source.policy == Source.Policy.LIST_ONLY else ["", Muted.LIST_ONLY]
        pending = found.filter(decision__status=Decision.Status.PENDING)
        return pending.filter(source=sweep.source, decision__muted_by__in=muted)
    held = Q(marks__released_at=None) & ~Q(marks__held_by="") & ~Q(decision__muted_by=Muted.REOPENED)
    return found.filter(Q(marks__tray=Tray.WAITING) | held)


def next_for(sweep: Sweep, now: datetime) -> QuerySet[Item]:
    """What is left of the tray that it has got to, nearest deadline first."""
    found = borne_on(sweep, now).filter(marks__tray=sweep.trays[0], marks__deadline__isnull=False)
    if last := sweep.last_deadline:
        after = Q(marks__deadline__gt=last) | Q(marks__pk__gt=sweep.last_item)
        found = found.filter(after, marks__deadline__gte=last)
    return found.order_by("marks__deadline", "marks__pk")


def being_taken_back(person: Person | int) -> Q:
    """Unseen items that are due only until a sweep reaches them: their source was revoked or muted."""
    silenced = Q(kind=Kind.REVOCATION) | Q(source__policy=Source.Policy.LIST_ONLY)
    sources = Sweep.objects.filter(silenced, person=person).values("source")
    return Q(source__in=sources, marks__tray=Tray.DUE, marks__presented_at=None)
