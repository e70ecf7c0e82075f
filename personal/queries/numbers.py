from django.db.models import Model

from personal.models import Person


def next_number(model: type[Model], person: Person) -> int:
    """The next number among one person's records of a kind. Without their lock, another act may take it."""
    numbered = model._default_manager.filter(person=person, number__isnull=False)
    return max(numbered.order_by("-number").values_list("number", flat=True)[:1], default=0) + 1
