from django.db import models
from django.db.models import Q

from personal.models import Person, Plan
from personal.models.integrity import Revised, Revisions
from personal.rules.resolutions import Resolution
from radar.models.abbreviations import Abbreviate, Expand
from radar.models.items import Item
from radar.models.watches import Watch
from radar.rules.qualification import NOT_ESTABLISHED
from radar.rules.timing import Mode

ASSUMED_DEADLINE = "deadline-of-a-day"


class Decision(Revised):
    """The radar's answers about one item. The row holds only what a revision holds."""

    class Status(models.TextChoices):
        PENDING = "PENDING", "PENDING"
        DELIVERED = "DELIVERED", "DELIVERED"
        WITHDRAWN = "WITHDRAWN", "WITHDRAWN"
        EXPIRED = "EXPIRED", "EXPIRED"

    class Trigger(models.TextChoices):
        SUBMITTED = "submitted", "It arrived"
        DEADLINE_PASSED = "deadline_passed", "Its deadline passed"
        MEETING_ENDED = "meeting_ended", "Your meeting ended"
        PROTECTION_ENDED = "protection_ended", "You became free"
        CONTEXT_CHANGED = "context_changed", "Your day changed"
        BRIDGE_SETTLED = "bridge_settled", "A bridge was settled"
        BOUNDARY_ENDED = "boundary_ended", "Your boundary ended"
        POLICY_CHANGED = "policy_changed", "You changed when its source's items come"
        PERMISSION_REVOKED = "permission_revoked", "You revoked its source"
        WITHDRAWN = "withdrawn", "Its source withdrew it"
        SUPERSEDED = "superseded", "Its source sent a newer item"
        EVIDENCE_STALE = "evidence_stale", "It went stale"
        DISMISSED = "dismissed", "You closed it unread"
        ERASED = "erased", "You erased it"
        PRESENTED = "presented", "A page presented it"
        REOPENED = "reopened", "You reopened it"

    class Muted(models.TextChoices):
        """What makes an item non-interruptive."""

        REOPENED = "reopened", "you reopened it"
        UNRESOLVED = "unresolved", "relation not established"
        SOURCE = "source", "sent as non-interruptive"
        BOUNDARY = "boundary", "held back by your boundary"
        LIST_ONLY = "list_only", "its source is set to list only"

    CHECKSUM_FIELDS = {
        "1": (
            *("item_id", "item_digest", "status", "resolution", "mode", "deliver_after", "muted_by"),
            *("reasons", "facts", "checks", "policy_version", "watch_id", "watch_revision", "plan_id"),
            *Revised.CHAIN,
        )
    }

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True)
    item_digest = models.CharField(max_length=64, editable=False)
    status = models.CharField(max_length=9, choices=Status)
    # Both are empty when the item was withheld.
    resolution = models.CharField(max_length=7, blank=True, choices=[(r.value, r.value) for r in Resolution])
    mode = models.CharField(max_length=9, blank=True, choices=[(mode.value, mode.value) for mode in Mode])
    deliver_after = models.DateTimeField(null=True, blank=True)
    muted_by = models.CharField(max_length=10, blank=True, choices=Muted)
    reasons = models.JSONField(default=list, encoder=Abbreviate, decoder=Expand)
    facts = models.JSONField(default=list, encoder=Abbreviate, decoder=Expand)
    checks = models.JSONField(default=list)
    policy_version = models.PositiveSmallIntegerField()
    watch = models.ForeignKey(Watch, models.RESTRICT, null=True, blank=True, related_name="decisions")
    watch_revision = models.PositiveIntegerField(null=True, blank=True)
    # The radar's plan, where a depth or a boundary was in force.
    plan = models.ForeignKey(Plan, models.RESTRICT, null=True, blank=True, related_name="decisions")

    history = Revisions()

    class Meta:
        # For the audit's list of pending decisions, which are few among years of others.
        indexes = [models.Index(fields=["status", "item"], name="decision_by_status")]
        constraints = [
            models.CheckConstraint(
                condition=Q(status="WITHDRAWN") | ~Q(resolution="") & ~Q(mode=""),
                name="only_withheld_has_no_answers",
            )
        ]

    def __str__(self) -> str:
        return f"item {self.item.public_id}"

    @property
    def person(self) -> Person:
        return self.item.person

    @property
    def pending(self) -> bool:
        return self.status == self.Status.PENDING

    @property
    def withheld(self) -> bool:
        return not self.resolution

    @property
    def unresolved(self) -> bool:
        return any(reason["ref"] == NOT_ESTABLISHED for reason in self.reasons)

    @property
    def deadline_is_assumed(self) -> bool:
        """Neither the source nor a watch gave one. It has a day only so that it can skip the digest."""
        return any(reason["ref"] == ASSUMED_DEADLINE for reason in self.reasons)

    @property
    def can_be_reopened(self) -> bool:
        closed = self.status in (self.Status.WITHDRAWN, self.Status.EXPIRED)
        return closed and not self.item.erased_at and self.intact

    @property
    def intact(self) -> bool:
        return self.row_intact and self.item.text_matches_digest()

    @property
    def row_intact(self) -> bool:
        """All that can be checked without the item's text."""
        return self.checksum_holds(self) and self.item_digest == self.item.digest


def in_short(revision: Decision) -> str:
    """A decision or one of its history rows, as in `r1 PENDING/BRIEF/QUEUE`."""
    answers = filter(None, [revision.status, revision.resolution, revision.mode])
    return f"r{revision.revision} {'/'.join(answers)}"
