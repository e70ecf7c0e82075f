"""From a file of memories to a report of what went in. The page and the command share it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from django.db import transaction
from django.template.defaultfilters import pluralize
from django.utils.text import Truncator

from personal.beliefs.proposals import Precedents, check_words
from personal.core.locks import lock, next_number
from personal.core.revisions import write_revisions
from personal.importing.entries import Memory, Note, Skipped, Unreadable
from personal.importing.memories import read_memories
from personal.models import Belief, Person
from personal.models.beliefs import citation_digest
from personal.rules.checksums import fingerprint
from personal.rules.refusal import Refusal
from personal.rules.scopes import clean_scope
from personal.rules.text import one_line

QUOTED = 200

# A refusal's own detail is advice to a model. Here the reader is the person.
_OWN_RULE = "which Tactful takes only from you. If agents should know, write it as a rule of your own."
_REASONS = {
    "INNER_STATE": f"It says how you feel, {_OWN_RULE}",
    "PERSON_TYPE": f"It says what sort of person you are, {_OWN_RULE}",
    "SENSITIVE_ATTRIBUTE": (
        f"It concerns your health, religion, politics, sexuality, ethnicity or finances, {_OWN_RULE}"
    ),
    "BLOCKED": "You blocked it or turned it down before.",
}

BASIS = "Imported from another assistant's memory."

# The belief that a memory became, None if it repeats one, or why it was refused.
Outcome = Belief | Refusal | None


@dataclass(frozen=True)
class RefusedLine:
    where: str
    text: str
    code: str
    reason: str


@dataclass(frozen=True)
class Report:
    added: int
    repeats: int
    refused: list[RefusedLine]
    skipped: list[Skipped]
    notes: list[str]

    def __str__(self) -> str:
        skipped = f"; {len(self.skipped)} skipped" if self.skipped else ""
        return (
            f"Imported {self.added} memor{pluralize(self.added, 'y as a proposal,ies as proposals')}; "
            f"{self.repeats} already here; {len(self.refused)} refused{skipped}."
        )


def import_file(*, person: Person, data: bytes, scope: str, now: datetime) -> Report:
    scope, parts = clean_scope(scope), read_memories(data)
    entries = [part for part in parts if isinstance(part, Memory | Unreadable)]
    skipped = [replace(part, text=_quoted(part.text)) for part in parts if isinstance(part, Skipped)]
    if not entries:
        detail = "No memories were found. Give a list, a Markdown file, or an assistant's export in JSON."
        if skipped:
            detail += f" {len(skipped)} skipped, starting at {skipped[0].where}: {skipped[0].reason}"
        raise Refusal("NOTHING_FOUND", detail, "file")
    texts = [entry.text for entry in entries if isinstance(entry, Memory)]
    outcomes = iter(import_memories(person=person, texts=texts, scope=scope, now=now))

    added, refused = 0, []
    for entry in entries:
        outcome = Refusal("UNREADABLE", entry.reason) if isinstance(entry, Unreadable) else next(outcomes)
        added += isinstance(outcome, Belief)
        if isinstance(outcome, Refusal):
            reason = _REASONS.get(outcome.code, outcome.detail)
            refused.append(RefusedLine(entry.where, _quoted(entry.text), outcome.code, reason))
    notes = [part.text for part in parts if isinstance(part, Note)]
    return Report(added, len(entries) - added - len(refused), refused, skipped, notes)


def _quoted(text: str) -> str:
    """With escapes for what can't be seen, which could otherwise steer a terminal or reorder a page."""
    start = Truncator(text[: QUOTED + 1]).chars(QUOTED)
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in start)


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
