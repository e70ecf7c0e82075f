from functools import cached_property

from django.db import models
from django.db.models import Q

from personal.models import Person, Source
from personal.models.integrity import Revised, Revisions
from personal.rules import scopes
from radar.models.items import Item
from radar.rules.qualification import Conditions, Link, TrackedClaim
from radar.rules.resolution import Need

NEEDS = [
    (Need.TRIAGE.value, "To triage: a glance will do"),
    (Need.DECIDE.value, "To decide: at least a brief"),
    (Need.SAFETY_CLAIM.value, "To weigh a safety claim: at least a summary"),
    (Need.IMPLEMENT.value, "To implement: the detail"),
    (Need.JUDGE_PROOF.value, "To judge a proof: the detail"),
]


class Watch(Revised):
    """The person's own statement of what matters in one scope."""

    class Relation(models.TextChoices):
        WEAKENS = "weakens", "weakens it"
        CONTRADICTS = "contradicts", "contradicts it"
        SUPERSEDES = "supersedes", "supersedes it"

    CHECKSUM_FIELDS = {
        "1": (
            *("person_id", "scope", "need", "standings", "published_from", "require", "exclude"),
            *("default_deadline", "claim_text", "claim_scope", "claim_relation", "removed_at"),
            *Revised.CHAIN,
        )
    }

    person = models.ForeignKey(Person, models.CASCADE, related_name="watches")
    scope = models.CharField(max_length=scopes.MAX_LENGTH)
    need = models.CharField(max_length=12, choices=NEEDS, default=Need.TRIAGE.value)
    standings = models.JSONField(default=list, blank=True)
    published_from = models.DateField(null=True, blank=True)
    require = models.JSONField(default=list, blank=True)
    exclude = models.JSONField(default=list, blank=True)
    default_deadline = models.DurationField(null=True, blank=True)
    claim_text = models.CharField(max_length=500, blank=True)
    claim_scope = models.CharField(max_length=500, blank=True)
    claim_relation = models.CharField(max_length=11, blank=True, choices=Relation)
    # A removed watch stays, because revisions name the version that judged them.
    removed_at = models.DateTimeField(null=True, blank=True)

    history = Revisions()

    class Meta:
        verbose_name_plural = "watches"
        constraints = [
            models.UniqueConstraint(
                fields=["person", "scope"], condition=Q(removed_at=None), name="one_watch_a_scope"
            )
        ]

    def __str__(self) -> str:
        return f"watch on {self.scope}"

    @property
    def intact(self) -> bool:
        return self.checksum_holds(self)

    @cached_property
    def conditions(self) -> Conditions:
        return Conditions(
            scope=self.scope,
            standings=self.standings,
            published_from=self.published_from,
            require=self.require,
            exclude=self.exclude,
            claim=TrackedClaim(self.claim_scope, self.claim_relation) if self.claim_text else None,
        )


class Bridge(models.Model):
    """An argued statement of how an item relates to a tracked claim."""

    class Relation(models.TextChoices):
        WEAKENS = "weakens", "weakens"
        CONTRADICTS = "contradicts", "contradicts"
        SUPERSEDES = "supersedes", "supersedes"
        SUPPORTS = "supports", "supports"
        UNRELATED = "unrelated", "is unrelated to"

    class Standing(models.TextChoices):
        # The person's own, or from a system source allowed `bridge`.
        GIVEN = "given"
        PROPOSED = "proposed"
        CONFIRMED = "confirmed"
        REFUSED = "refused"

    MAX_ARGUMENT = 2000

    person = models.ForeignKey(Person, models.CASCADE, related_name="bridges")
    item = models.ForeignKey(Item, models.CASCADE, related_name="bridges")
    # Empty when it is the person's own.
    source = models.ForeignKey(Source, models.RESTRICT, null=True, blank=True, related_name="bridges")
    relation = models.CharField(max_length=11, choices=Relation)
    tracked_scope = models.CharField(max_length=Item.MAX_CLAIM_SCOPE, blank=True)
    argument = models.TextField(blank=True)
    standing = models.CharField(max_length=9, choices=Standing)
    created_at = models.DateTimeField()
    settled_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["person", "id"], condition=Q(standing="proposed"), name="bridge_waiting")
        ]

    def __str__(self) -> str:
        return f"{self.item} {self.get_relation_display()} the tracked claim"

    @property
    def link(self) -> Link:
        return Link(
            relation=self.relation,
            tracked_scope=self.tracked_scope,
            argued=bool(self.argument.strip()),
            counts=self.standing in (self.Standing.GIVEN, self.Standing.CONFIRMED),
            refused=self.standing == self.Standing.REFUSED,
        )
