"""Every write takes its person's row lock, so one person's acts happen one after another."""

from django.db import connection

from personal.models import Permission, Person, Source
from personal.queries.sources import current_access


def lock(person: Person, *, wait: bool = True) -> bool:
    """Hold the person until the transaction ends. Without `wait`, say whether that was possible."""
    if not connection.features.has_select_for_update:
        # SQLite's IMMEDIATE transactions already admit one writer at a time.
        return True
    row = Person.objects.select_for_update(no_key=True, skip_locked=not wait).filter(pk=person.pk)
    return bool(row.values_list("pk"))


def lock_and_authorize(source: Source, *any_of: Permission) -> None:
    """Lock the source's person and check a fresh copy of the source, which may just have been revoked."""
    lock(source.person)
    deleted: tuple[str, list[str], None] = (source.scope, [], None)
    source.scope, source.permissions, source.revoked_at = next(iter(current_access(source.pk)), deleted)
    source.require(*any_of)
