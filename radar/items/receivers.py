"""What the radar does when `personal` tells it something. Each runs inside the sender's transaction."""

from datetime import datetime
from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from personal import signals
from personal.core.revisions import write_revisions
from personal.models import Permission, Person, Source
from personal.rules.scopes import EVERYTHING
from radar.items.catching_up import facts_changed, lock_and_catch_up
from radar.items.situation import lasting_facts
from radar.items.sweeps import start_sweep
from radar.models import Decision, Schedule, Sweep, Tray, Watch

Kind, Trigger = Sweep.Kind, Decision.Trigger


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
    judge = lock_and_catch_up(source.person, now)
    if not source.may(Permission.CONTEXT):
        lasting_facts(source.person, now).filter(source=source).update(until=now)
    if source.revoked_at:
        trays = [Tray.AVAILABLE, Tray.WAITING, Tray.LATER, Tray.DUE, Tray.MISSED, Tray.SHOWN]
        start_sweep(judge, Kind.REVOCATION, trays, trigger=Trigger.PERMISSION_REVOKED, by=by, source=source)
    facts_changed(source.person, by=by, now=now)


@receiver(signals.boundary_ended)
def release_from_boundary(person: Person, now: datetime, **signal: Any) -> None:
    judge = lock_and_catch_up(person, now)
    start_sweep(judge, Kind.BOUNDARY, [Tray.AVAILABLE], trigger=Trigger.BOUNDARY_ENDED, by=person)
