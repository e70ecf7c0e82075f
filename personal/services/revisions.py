"""The one function that writes revisions, for both apps."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import Model
from simple_history.utils import bulk_create_with_history, bulk_update_with_history

from personal.models import Person, Source
from personal.models.integrity import Revised

# Who acted: the person, a source, or a part of Tactful by name.
Actor = Person | Source | str


@transaction.atomic(savepoint=False)
def write_revisions(records: Sequence[Revised], *, trigger: str, by: Actor, now: datetime) -> None:
    """Save each record as its next revision, with a checksum and a history row. The caller holds the lock."""
    for record in records:
        record.revision += 1
        record.trigger = trigger
        record.actor = by if isinstance(by, str) else by.actor
        record.revised_at = now
        record.previous_checksum = record.checksum
        record.set_checksum()

    history = {"default_user": by if isinstance(by, Person) else None, "default_date": now}
    new = [record for record in records if record._state.adding]
    stored = [record for record in records if not record._state.adding]
    if new:
        bulk_create_with_history(new, type(new[0]), **history)
    if stored:
        bulk_save(stored)
        # With no fields named, this writes only the history rows.
        bulk_update_with_history(stored, type(stored[0]), fields=[], **history)


def bulk_save(rows: Sequence[Model]) -> None:
    """Insert or overwrite whole rows of one model. `bulk_update` is far slower, with a CASE for each cell."""
    if rows:
        model = type(rows[0])
        fields = [field.name for field in model._meta.concrete_fields if not field.primary_key]
        model._default_manager.bulk_create(
            rows, update_conflicts=True, unique_fields=["pk"], update_fields=fields
        )
