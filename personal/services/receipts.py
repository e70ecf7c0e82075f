from collections.abc import Sequence
from datetime import datetime

from personal.models import ModelReceipt, Source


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
