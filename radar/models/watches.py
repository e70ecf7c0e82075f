from functools import cached_property

from django.db import models
from django.db.models import Q

from personal.models import Person
from personal.models.integrity import Revised, Revisions
from personal.rules import scopes
from radar.rules.qualification import Conditions, TrackedClaim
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
