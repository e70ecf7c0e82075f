from django.db import models


class FormSubmission(models.Model):
    """A form that was sent lately and how it ended, so that sending it again changes nothing.

    It holds nothing that was typed. See `personal.views.repeats`.
    """

    key = models.CharField(max_length=64, primary_key=True)
    # A hash that tells one browser's forms from another's.
    browser = models.CharField(max_length=64)
    in_place = models.BooleanField()
    received_at = models.DateTimeField()
    expires_at = models.DateTimeField(db_index=True)
    # Empty while the act is under way.
    outcome = models.JSONField(null=True, blank=True)
    # Each as its level, words and tags. They may quote a record, so every erasure sets this to NULL.
    messages = models.JSONField(null=True, blank=True, default=list)

    def __str__(self) -> str:
        return f"Form sent at {self.received_at}"
