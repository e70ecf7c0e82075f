from django.db import models

from personal.models.integrity import AppendOnly
from personal.models.people import Person
from personal.models.sources import Source


class ModelReceipt(AppendOnly):
    """A model was sent this text. It doesn't show that the model used it, or that a person saw it."""

    shows_presentation = False

    person = models.ForeignKey(Person, models.CASCADE, related_name="model_receipts", db_index=False)
    source = models.ForeignKey(Source, models.RESTRICT, related_name="receipts")
    # What was asked for: an item's id, a plan's id, or "observations".
    subject = models.CharField(max_length=32)
    ids = models.JSONField()
    digest = models.CharField(max_length=64)
    sent_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["person", "subject"], name="model_receipt_by_subject")]

    def __str__(self) -> str:
        return f"{self.subject} to {self.source}"
