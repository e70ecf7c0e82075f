from datetime import datetime, timedelta

from django.db.models import Q

from personal.models import Person
from radar.models import Heartbeat, Marks, Schedule

# A clock that is working is late by a second or two at most.
OVERDUE_AFTER = timedelta(seconds=15)


def people_to_catch_up(now: datetime, person: Person | None = None) -> list[int]:
    """The ids of those for whom something should have happened by now."""
    whose = {"person": person} if person else {}
    behind = Q(wake_at__lte=now) | Q(backlog_at__isnull=False)
    schedules = Schedule.objects.filter(behind, **whose).values_list("person_id", flat=True)
    marks = Marks.objects.filter(wake_at__lte=now, **whose).values_list("person_id", flat=True)
    # Without ALL, SQLite may walk a whole index to merge the two in order.
    return sorted(set(schedules.union(marks, all=True)))


def first_to_wake(person_id: int, now: datetime) -> list[int]:
    """The id of one of the person's items whose time has come, if there is any."""
    return list(Marks.objects.filter(person_id=person_id, wake_at__lte=now).values_list("pk", flat=True)[:1])


def a_clock_is_running(now: datetime) -> bool:
    return Heartbeat.objects.filter(at__gt=now - Heartbeat.LASTS).exists()


def a_release_is_overdue(now: datetime) -> bool:
    """Somebody should have been caught up a while ago, and no step through their backlog has been taken."""
    since = now - OVERDUE_AFTER
    behind = Schedule.objects.filter(person__in=people_to_catch_up(since))
    return behind.exclude(backlog_at__gt=since).exists()
