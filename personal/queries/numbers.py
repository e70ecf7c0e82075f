from datetime import datetime, timedelta

from django.db.models import Model

from personal.models import Person, Plan


def next_number(model: type[Model], person: Person) -> int:
    """The next number among one person's records of a kind. Without their lock, another act may take it."""
    numbered = model._default_manager.filter(person=person, number__isnull=False)
    return max(numbered.order_by("-number").values_list("number", flat=True)[:1], default=0) + 1


def new_plan_number(person: Person, now: datetime) -> int:
    """The account's age in milliseconds. The caller holds the lock.

    Agents keep a plan's id and ask later whether it is current. A count of rows would give that id to
    another plan after a restore or after pruning, but neither of those turns the clock back.
    """
    number = abs(now - person.date_joined) // timedelta(milliseconds=1) + 1
    return next_number(Plan, person) if person.plans.filter(number=number).exists() else number
