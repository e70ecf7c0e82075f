from datetime import timedelta

from django.db import models

from personal.models import Person, Source


class Heartbeat(models.Model):
    """A running clock, so that any server can tell whether there is one."""

    EVERY = timedelta(seconds=10)
    LASTS = timedelta(seconds=30)

    clock = models.CharField(max_length=32, primary_key=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Clock {self.clock}"


class Sweep(models.Model):
    """A change that hasn't yet reached all of the items that it bears on.

    Most reach them all in the transaction that makes the change, and are never saved.
    """

    class Kind(models.TextChoices):
        SITUATION = "situation", "The person's day changed"
        BOUNDARY = "boundary", "A boundary was ended"
        POLICY = "policy", "A source's setting changed"
        REVOCATION = "revocation", "A source was revoked"

    person = models.ForeignKey(Person, models.CASCADE, related_name="sweeps")
    kind = models.CharField(max_length=10, choices=Kind)
    source = models.ForeignKey(Source, models.RESTRICT, null=True, blank=True, related_name="sweeps")
    # For the revisions that it writes.
    trigger = models.CharField(max_length=32)
    actor = models.CharField(max_length=200)
    # When the person became free, and when a digest came, if that is what changed.
    freed_at = models.DateTimeField(null=True, blank=True)
    digest_at = models.DateTimeField(null=True, blank=True)

    # The trays still to go through, and the last item reached in the first of them.
    trays = models.JSONField(default=list)
    last_deadline = models.DateTimeField(null=True, blank=True)
    last_item = models.BigIntegerField(default=0)
    # Sweeps take turns, so that a long one doesn't hold up another.
    stepped_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.get_kind_display()
