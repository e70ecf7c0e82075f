from datetime import datetime

from django.db import models
from django.db.models import Q
from django.urls import reverse

from personal.models.beliefs import Belief
from personal.models.integrity import ErasableText, FlaggedWhenEdited, Revised, Revisions, index_of_edits
from personal.models.people import Person
from personal.rules import precedence, scopes
from personal.rules import precedence as statements


class Declaration(Revised, ErasableText, FlaggedWhenEdited):
    """A rule in the person's own words. Editing one writes its successor."""

    class Kind(models.TextChoices):
        REQUIREMENT = "requirement", "Requirement"
        BOUNDARY = "boundary", "Boundary"
        OVERRIDE = "override", "Override"
        STANDING = "standing", "Standing rule"

    MAX_TEXT = statements.MAX_TEXT

    TEXT_FIELDS = ("text",)
    CHECKSUM_FIELDS = {
        "1": (
            *("person_id", "number", "kind", "digest", "scope", "depth", "ends_at"),
            *("replaces_id", "adopted_from_id", "retired_at", "erased_at", *Revised.CHAIN),
        )
    }

    person = models.ForeignKey(Person, models.CASCADE, related_name="declarations")
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=11, choices=Kind)
    text = models.CharField(max_length=MAX_TEXT, blank=True)
    scope = models.CharField(max_length=scopes.MAX_LENGTH)
    depth = models.CharField(max_length=7, blank=True)
    ends_at = models.DateTimeField(null=True, blank=True)
    replaces = models.ForeignKey("self", models.RESTRICT, null=True, blank=True, related_name="successors")
    adopted_from = models.ForeignKey(Belief, models.RESTRICT, null=True, blank=True, related_name="rules")
    declared_at = models.DateTimeField()
    retired_at = models.DateTimeField(null=True, blank=True)

    history = Revisions(excluded_fields=[*TEXT_FIELDS, "salt", "declared_at", "edited_outside"])

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["person", "number"], name="declaration_number_once"),
            models.CheckConstraint(
                condition=~Q(kind__in=["boundary", "override"], ends_at=None), name="declaration_has_its_end"
            ),
        ]
        indexes = [
            models.Index(fields=["person", "scope"], name="declaration_by_scope"),
            index_of_edits("declaration_edited_outside"),
        ]

    def __str__(self) -> str:
        return self.public_id

    def get_absolute_url(self) -> str:
        return reverse("rule", args=[self.number])

    def erase_text(self, now: datetime) -> None:
        super().erase_text(now)
        self.person.embeddings.filter(is_belief=False, number=self.number).delete()

    @property
    def public_id(self) -> str:
        return statements.rule_id(self.number)

    @property
    def intact(self) -> bool:
        return self.checksum_holds(self) and self.text_matches_digest()

    def in_force(self, now: datetime) -> bool:
        ended = self.retired_at or self.erased_at or (self.ends_at is not None and self.ends_at <= now)
        return not ended and self.intact

    @property
    def statement(self) -> statements.Statement:
        return statements.Statement(
            text=self.text, scope=self.scope, kind=self.kind, depth=self.depth, ends_at=self.ends_at
        )

    @property
    def line(self) -> precedence.Line:
        return precedence.Line(
            id=self.public_id,
            number=self.number,
            kind=self.kind,
            scope=self.scope,
            text=self.text,
            text_digest=self.digest,
            depth=self.depth,
            ends_at=self.ends_at,
        )
