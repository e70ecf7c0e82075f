from personal.models import Person


def auditors_of(person: Person) -> list[str]:
    """The names of the others who can read this person's records in the admin."""
    others = Person.objects.filter(is_superuser=True, is_staff=True, is_active=True).exclude(pk=person.pk)
    return list(others.order_by("pk").values_list("username", flat=True))
