"""Noting that the person typed something, without keeping the words."""

from datetime import datetime

from django.db import transaction

from personal.models import Permission, Person, Source, TypedSentence
from personal.queries.typed import expired_sentences
from personal.rules.sentences import sentences_of
from personal.services.locks import lock, lock_and_authorize


@transaction.atomic
def report_typed(*, source: Source, scope: str | None = None, text: str, now: datetime) -> int:
    """A host vouches for a prompt. Returns how many different sentences it held."""
    lock_and_authorize(source, Permission.OBSERVE)
    return note_typed(person=source.person, source=source, scope=source.scope_for(scope), text=text, now=now)


def note_typed(*, person: Person, source: Source | None = None, scope: str, text: str, now: datetime) -> int:
    """The caller holds the lock. A sentence that is typed again starts its seven days again."""
    rows = [
        TypedSentence(person=person, source=source, scope=scope, fingerprint=fingerprint, typed_at=now)
        for fingerprint in _fingerprints(text, person)
    ]
    TypedSentence.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=["person", "fingerprint", "scope"],
        update_fields=["source", "typed_at"],
    )
    return len(rows)


def forget_typed(*, person: Person, text: str) -> None:
    """Call this when erasing words, or an agent could bring them back by quoting them."""
    person.typed_sentences.filter(fingerprint__in=_fingerprints(text, person)).delete()


@transaction.atomic
def forget_expired_sentences(*, person: Person, now: datetime) -> None:
    lock(person)
    expired_sentences(now).filter(person=person).delete()


def _fingerprints(text: str, person: Person) -> set[str]:
    return {TypedSentence.fingerprint_of(sentence, person) for sentence in sentences_of(text)}
