"""Writing revisions and receipts, for both apps."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import Model
from simple_history.utils import bulk_create_with_history, bulk_update_with_history

from personal.models import ModelReceipt, Person, Source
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


def continue_from_last_revision(record: Revised) -> None:
    """Take the number and checksum from the history, so that a damaged row can still be erased."""
    if last := record.history.order_by("revision").last():
        record.revision, record.checksum = last.revision, last.checksum


def record_model_receipt(
    *, source: Source, subject: str, ids: Sequence[str], digest: str, now: datetime
) -> None:
    """Record that text is going to a model, unless that one has had it before. The caller holds the lock."""
    earlier = ModelReceipt.objects.filter(
        person=source.person_id, subject=subject, source=source, digest=digest
    )
    if source.is_model and not earlier.exists():
        ModelReceipt.objects.create(
            person=source.person, source=source, subject=subject, ids=list(ids), digest=digest, sent_at=now
        )
