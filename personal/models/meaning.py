"""Which rules and beliefs are on one subject. It only points, and no plan reads it."""

from django.db import models

from personal.models.people import Person


class Embedding(models.Model):
    """The sentence encoder's vector of a rule or a belief. It can betray the words, so it goes with them."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="embeddings")
    is_belief = models.BooleanField()
    number = models.PositiveIntegerField()
    vector = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["person", "is_belief", "number"], name="embedding_once")
        ]

    def __str__(self) -> str:
        return f"Embedding of {'belief' if self.is_belief else 'rule'} {self.number}"


class Neighbour(models.Model):
    """Two embeddings that lie close, stored both ways round so that a page needs no arithmetic."""

    of = models.ForeignKey(Embedding, models.CASCADE, related_name="+", db_index=False)
    other = models.ForeignKey(Embedding, models.CASCADE, related_name="+")
    closeness = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["of", "other"], name="neighbour_once")]

    def __str__(self) -> str:
        return f"{self.other}, close to {self.of}"


class SettledPair(models.Model):
    """The person keeps both. Each is named by the id that it began with, so an edit doesn't unsettle them."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="settled_pairs")
    first = models.CharField(max_length=20)
    second = models.CharField(max_length=20)
    settled_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["person", "first", "second"], name="pair_settled_once")
        ]

    def __str__(self) -> str:
        return f"{self.first} and {self.second}"
