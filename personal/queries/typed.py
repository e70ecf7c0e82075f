"""Checking a quotation against what the person typed."""

from collections import Counter, defaultdict
from datetime import datetime

from django.db.models import Q, QuerySet

from personal.models import Observation, Person, Source, TypedSentence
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
