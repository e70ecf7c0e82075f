"""The health check, and the heartbeat by which any server can tell that a clock is running."""

from datetime import datetime, timedelta

from django.contrib.auth.decorators import login_not_required
from django.db import Error, transaction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from personal.core.database import FileReplaced, damage_mark, disk_is_at_fault, is_damage
from radar.items.catching_up import people_to_catch_up
from radar.models import Heartbeat, Schedule

# A clock that is working is late by a second or two at most.
OVERDUE_AFTER = timedelta(seconds=15)
DAMAGED = "the database is damaged"


@login_not_required
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        fault = DAMAGED if damage_mark().exists() else _fault(timezone.now())
    except FileReplaced:
        fault = "the database's file was replaced or deleted"
    except Error as error:
        fault = "the disk is full or failing" if disk_is_at_fault(error) else "the database is locked or away"
        fault = DAMAGED if is_damage(error) else fault
    return HttpResponse(f"{fault or 'ok'}\n", content_type="text/plain", status=503 if fault else 200)


def _fault(now: datetime) -> str:
    running = a_clock_is_running(now)
    if running and not a_release_is_overdue(now):
        return ""
    try_to_write(now=now)
    return "a release is overdue" if running else "no clock is running"


def a_clock_is_running(now: datetime) -> bool:
    return Heartbeat.objects.filter(at__gt=now - Heartbeat.LASTS).exists()


def a_release_is_overdue(now: datetime) -> bool:
    """Somebody should have been caught up a while ago, and no step through their backlog has been taken."""
    since = now - OVERDUE_AFTER
    behind = Schedule.objects.filter(person__in=people_to_catch_up(since))
    return behind.exclude(backlog_at__gt=since).exists()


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
