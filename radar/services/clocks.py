from datetime import datetime

from django.db import transaction

from radar.models import Heartbeat


@transaction.atomic
def record_heartbeat(*, clock: str, now: datetime) -> None:
    if not Heartbeat.objects.filter(clock=clock).update(at=now):
        Heartbeat.objects.filter(at__lt=now - Heartbeat.LASTS).delete()
        Heartbeat.objects.create(clock=clock, at=now)


def try_to_write(*, now: datetime) -> None:
    """Meet whatever keeps a clock from writing, by writing a heartbeat that is too old to count."""
    record_heartbeat(clock="health-check", now=now - 2 * Heartbeat.LASTS)


@transaction.atomic
def remove_heartbeat(*, clock: str) -> None:
    Heartbeat.objects.filter(clock=clock).delete()
