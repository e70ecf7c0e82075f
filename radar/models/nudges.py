from django.db import models
from django.db.models import Q

from personal.models import Person
from personal.models.integrity import AppendOnly
from radar.models.items import Item


class Channel(models.Model):
    """Where nudges go. Its outbox is each item that needs attention and that it hasn't announced."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="channels")
    # An Apprise URL, which holds a secret.
    url = models.CharField(max_length=2000)
    service = models.CharField(max_length=80)
    # Empty if it goes by the name of its service.
    name = models.CharField(max_length=80, blank=True)
    counts_only = models.BooleanField("send counts only, never titles", default=False)

    # Set when its outbox, or the person's situation, may have changed since it was last looked at.
    stirred = models.BooleanField(default=True)
    # The lease of a send under way, the minute between nudges, or the back-off after a failure.
    not_before = models.DateTimeField()
    failures = models.PositiveIntegerField(default=0)
    fault = models.TextField(blank=True)
    tested_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [models.Index(fields=["not_before"], condition=Q(stirred=True), name="channel_to_look_at")]

    def __str__(self) -> str:
        return self.name or self.service


class Nudge(AppendOnly):
    """A channel accepted a notification. That is no presentation."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="nudges")
    # The record outlives a removed channel, and is never updated.
    channel = models.ForeignKey(Channel, models.DO_NOTHING, db_constraint=False, related_name="nudges")
    service = models.CharField(max_length=80)
    items = models.ManyToManyField(Item, related_name="nudges")
    # What kept the person busy when it was sent, as a reason's ref. Empty if they were free.
    despite = models.CharField(max_length=16, blank=True)
    sent_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Nudge through {self.service}"
