"""Every write takes its person's row lock, so one person's acts happen one after another."""

from datetime import datetime
from typing import Any

from django.db import connection
from django.db.models import Model

from personal.models import Permission, Person, Source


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


def current_access(source_id: int) -> list[tuple[str, Any, datetime | None]]:
    """A source's scope, permissions and time of revocation, read afresh. Empty if it was deleted."""
    return list(Source.objects.filter(pk=source_id).values_list("scope", "permissions", "revoked_at"))


def next_number(model: type[Model], person: Person) -> int:
    """The next number among one person's records of a kind. Without their lock, another act may take it."""
    numbered = model._default_manager.filter(person=person, number__isnull=False)
    return max(numbered.order_by("-number").values_list("number", flat=True)[:1], default=0) + 1
