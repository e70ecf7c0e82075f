from datetime import timedelta

from django.db import models
from django.utils.crypto import salted_hmac

from personal.models.people import Person
from personal.models.sources import Source
from personal.rules import scopes
from personal.rules.sentences import comparable


class TypedSentence(models.Model):
    """The person lately typed a sentence with this fingerprint. It lets a quotation be checked."""

    MAX_TEXT = 20_000
    KEPT_FOR = timedelta(days=7)

    person = models.ForeignKey(Person, models.CASCADE, related_name="typed_sentences", db_index=False)
    # The host that reported it. Empty when it was typed on Tactful's own pages.
    source = models.ForeignKey(Source, models.CASCADE, null=True, blank=True, related_name="typed_sentences")
    scope = models.CharField(max_length=scopes.MAX_LENGTH)
    fingerprint = models.CharField(max_length=64, editable=False)
    typed_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["person", "fingerprint", "scope"], name="typed_sentence_once")
        ]

    def __str__(self) -> str:
        return f"Sentence typed at {self.typed_at}"

    @staticmethod
    def fingerprint_of(sentence: str, person: Person) -> str:
        """Keyed with the server's secret, so that the database alone can't confirm a guess."""
        return salted_hmac(f"typed:{person.salt}", comparable(sentence), algorithm="sha256").hexdigest()
