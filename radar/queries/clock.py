from datetime import datetime

from personal.former_names import keep_former_names
from personal.models import Person
from radar.models import Heartbeat, Marks, Schedule


def people_to_catch_up(now: datetime, person: Person | None = None) -> list[int]:
    """The ids of those for whom something should have happened by now."""
    whose = {"person": person} if person else {}
    schedules = Schedule.objects.filter(wake_at__lte=now, **whose).values_list("person_id", flat=True)
    marks = Marks.objects.filter(wake_at__lte=now, **whose).values_list("person_id", flat=True)
    # Without ALL, SQLite may walk a whole index to merge the two in order.
    return sorted(set(schedules.union(marks, all=True)))


def first_to_wake(person_id: int, now: datetime) -> list[int]:
    """The id of one of the person's items whose time has come, if there is any."""
    return list(Marks.objects.filter(person_id=person_id, wake_at__lte=now).values_list("pk", flat=True)[:1])


def a_clock_is_running(now: datetime) -> bool:
    return Heartbeat.objects.filter(at__gt=now - Heartbeat.LASTS).exists()


keep_former_names(__name__)
