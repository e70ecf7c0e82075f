"""What the radar does when `personal` tells it something. Each runs inside the sender's transaction."""

from datetime import datetime
from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from personal import signals
from personal.models import Permission, Person, Source
from personal.rules.scopes import EVERYTHING
from personal.services.revisions import write_revisions
from radar.models import Decision, Schedule, Tray, Watch
from radar.queries.context import lasting_facts
from radar.queries.inbox import AT_HAND
from radar.queries.items import in_trays
from radar.services.context import changing_facts
from radar.services.decisions import call_off, quarantine_damaged
from radar.services.events import end_boundaries, lock_and_catch_up


@receiver(post_save, sender=Person)
def start_person(instance: Person, created: bool, raw: bool, **signal: Any) -> None:
    """Everyone starts with a watch that takes everything, so a plain message needs no set-up."""
    if created and not raw:
        Schedule.objects.create(person=instance)
        everything = Watch(person=instance, scope=EVERYTHING)
        write_revisions([everything], trigger="written", by="tactful", now=instance.date_joined)


@receiver(signals.password_changed)
def end_pushes(person: Person, **signal: Any) -> None:
    person.channels.exclude(session=None).delete()


@receiver(signals.source_changed)
def follow_source(source: Source, by: Person, now: datetime, **signal: Any) -> None:
    with changing_facts(source.person, by=by, now=now):
        if not source.may(Permission.CONTEXT):
            lasting_facts(source.person, now).filter(source=source).update(until=now)
        if source.revoked_at:
            sent = in_trays(source.person, *AT_HAND).filter(source=source)
            call_off(list(sent), trigger=Decision.Trigger.PERMISSION_REVOKED, by=by, now=now)


@receiver(signals.boundary_ended)
def release_from_boundary(person: Person, now: datetime, **signal: Any) -> None:
    judge = lock_and_catch_up(person, now)
    held = quarantine_damaged(
        in_trays(person, Tray.AVAILABLE).filter(decision__muted_by=Decision.Muted.BOUNDARY)
    )
    freed = [item for item in held if judge.boundary_until(item.scope) != item.marks.boundary_until]
    end_boundaries(judge, freed, person)
