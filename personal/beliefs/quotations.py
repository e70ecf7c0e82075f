"""Noting that the person typed something without keeping the words, and checking a quotation against that."""

from collections import Counter, defaultdict
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet

from personal.core.locks import lock, lock_and_authorize
from personal.models import Observation, Permission, Person, Source, TypedSentence
from personal.models.sources import within
from personal.rules.checksums import evidence_id
from personal.rules.precedence import one_line
from personal.rules.refusal import Refusal
from personal.rules.scopes import covers
from personal.rules.sentences import comparable, sentences_of

_NOT_FOUND = (
    "The person isn't known to have typed this, in this source's scope, in the last seven days. Quote whole "
    "sentences exactly; a single line break doesn't end one. If their host reports no prompts, give basis."
)


def quotations(source: Source, quote: str, wanted_scope: str, now: datetime) -> list[Observation]:
    """An observation for each prompt that the quote draws on. One that is new is left unsaved."""
    sentences = {TypedSentence.fingerprint_of(each, source.person): each for each in sentences_of(quote)}
    typed = source.person.typed_sentences.select_related("source").filter(
        within(source.scope),
        fingerprint__in=sentences,
        typed_at__gt=now - TypedSentence.KEPT_FOR,
        source__revoked_at=None,
    )
    rows = list(typed)
    matches = Counter((row.scope, row.typed_at) for row in rows)
    # Of several places where a sentence was typed, the last in this order supports the proposal best.
    rows.sort(
        key=lambda row: (covers(row.scope, wanted_scope), matches[row.scope, row.typed_at], row.typed_at)
    )
    best = {row.fingerprint: row for row in rows}
    if not sentences or len(best) < len(sentences):
        raise Refusal("QUOTE_NOT_FOUND", _NOT_FOUND, "quote")

    prompts: dict[tuple[Source | None, str, datetime], list[str]] = defaultdict(list)
    for fingerprint, sentence in sentences.items():
        row = best[fingerprint]
        prompts[row.source, row.scope, row.typed_at].append(sentence)
    return [_quotation(source.person, *prompt, quoted) for prompt, quoted in prompts.items()]


def _quotation(
    person: Person, host: Source | None, scope: str, typed_at: datetime, sentences: list[str]
) -> Observation:
    """Quoting the same words again, in whatever case, is no new evidence."""
    words = one_line(" ".join(sentences))
    same = Q(evidence_id=evidence_id(words)) | Q(behaviour=Observation.TYPED, observed_at=typed_at)
    for earlier in person.observations.filter(same, scope=scope):
        if earlier.counts and all(comparable(each) in comparable(earlier.evidence) for each in sentences):
            return earlier
    return Observation(
        person=person,
        source=host,
        scope=scope,
        behaviour=Observation.TYPED,
        evidence=words,
        observed_at=typed_at,
    )


def expired_sentences(now: datetime) -> QuerySet[TypedSentence]:
    return TypedSentence.objects.filter(typed_at__lte=now - TypedSentence.KEPT_FOR)


def people_with_expired_sentences(now: datetime) -> QuerySet[Person]:
    return Person.objects.filter(pk__in=expired_sentences(now).values("person"))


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
