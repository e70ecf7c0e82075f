"""Another assistant's memories come in as proposals. Nothing here can give them authority."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction

from personal.models import Belief, Person
from personal.models.beliefs import citation_digest
from personal.queries.numbers import next_number
from personal.queries.precedents import Precedents
from personal.rules.checksums import fingerprint
from personal.rules.precedence import one_line
from personal.rules.refusal import Refusal
from personal.services.locks import lock
from personal.services.proposals import check_words
from personal.services.revisions import write_revisions

BASIS = "Imported from another assistant's memory."

# The belief that a memory became, None if it repeats one, or why it was refused.
Outcome = Belief | Refusal | None


def import_memories(*, person: Person, texts: Sequence[str], scope: str, now: datetime) -> list[Outcome]:
    """One outcome for each text. The guard runs before the transaction, and keeps no writer waiting."""
    drafts = [_draft(person, text, scope, now) for text in texts]
    with transaction.atomic():
        lock(person)
        precedents = Precedents(
            person, [each.fingerprint for each in drafts if isinstance(each, Belief)], now
        )
        new: dict[str, Belief] = {}
        outcomes = [
            _add_if_new(each, precedents, new) if isinstance(each, Belief) else each for each in drafts
        ]
        for number, belief in enumerate(new.values(), start=next_number(Belief, person)):
            belief.number = number
        write_revisions(list(new.values()), trigger="imported", by=person, now=now)
    return outcomes


def _draft(person: Person, text: str, scope: str, now: datetime) -> Belief | Refusal:
    try:
        check_words(text, is_imported=True)
    except Refusal as refusal:
        return refusal
    belief = Belief(
        person=person,
        kind=Belief.Kind.PREFERENCE,
        proposition=one_line(text),
        basis=BASIS,
        fingerprint=fingerprint(text, person.salt),
        citation_digest=citation_digest([]),
        applied_scope=scope,
        confidence=Belief.Confidence.LOW,
        consequence=Belief.Consequence.LOW,
        proposed_at=now,
    )
    belief.digest = belief.compute_digest()
    return belief


def _add_if_new(belief: Belief, precedents: Precedents, new: dict[str, Belief]) -> Outcome:
    try:
        if belief.fingerprint in new or precedents.find_repeat(belief):
            return None
    except Refusal as refusal:
        return refusal
    new[belief.fingerprint] = belief
    return belief
