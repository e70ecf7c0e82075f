from collections.abc import Sequence
from datetime import datetime

from personal.former_names import keep_former_names
from personal.models import ModelReceipt, Source


def record_model_receipt(
    *, source: Source, subject: str, ids: Sequence[str], digest: str, now: datetime
) -> None:
    """Record that text is going out, if it goes to a model. Part of the act that hands it out."""
    if source.is_model:
        ModelReceipt.objects.create(
            person=source.person, source=source, subject=subject, ids=list(ids), digest=digest, sent_at=now
        )


keep_former_names(__name__)
