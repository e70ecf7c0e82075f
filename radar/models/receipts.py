from django.db import models

from personal.models import Person
from personal.models.integrity import AppendOnly
from radar.models.items import Item


class HumanReceipt(AppendOnly):
    """A page sent this text to the person's browser. It doesn't show that they noticed it."""

    class Page(models.TextChoices):
        INBOX = "inbox", "the inbox"
        ITEM = "item", "its own page"
        RUN = "run", "the page of its run"

    shows_presentation = True

    person = models.ForeignKey(Person, models.CASCADE, related_name="human_receipts")
    item = models.ForeignKey(Item, models.CASCADE, related_name="human_receipts", db_index=False)
    # The revision that the page was made from; presenting a pending one writes the next.
    revision = models.PositiveIntegerField()
    resolution = models.CharField(max_length=7)
    digest = models.CharField(max_length=64)
    page = models.CharField(max_length=5, choices=Page)
    presented_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "digest"], name="human_receipt_once_a_text")]

    def __str__(self) -> str:
        return f"Item {self.item} presented"


class Feedback(models.Model):
    """What the person said of an item. Each answer stands alone, and is unknown until given."""

    class Answer(models.TextChoices):
        YES = "yes"
        NO = "no"
        UNKNOWN = "unknown"

    QUESTIONS = ("noticed", "used", "helpful")

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True)
    noticed = models.CharField(max_length=7, choices=Answer, default=Answer.UNKNOWN)
    used = models.CharField(max_length=7, choices=Answer, default=Answer.UNKNOWN)
    helpful = models.CharField(max_length=7, choices=Answer, default=Answer.UNKNOWN)
    # Empty if it was given before this was recorded.
    given_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name_plural = "feedback"

    def __str__(self) -> str:
        return f"Feedback on {self.item}"
