"""From a file of memories to a report of what went in. The page and the command share it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from django.db import transaction
from django.template.defaultfilters import pluralize
from django.utils.text import Truncator

from personal.beliefs.assessment import awaiting_review
from personal.beliefs.proposals import Precedents, check_words
from personal.core.locks import lock, next_number
from personal.core.revisions import write_revisions
from personal.importing.documents import Reading
from personal.importing.entries import Document, Memory, Note, Skipped, Unreadable
from personal.importing.memories import read_memories
from personal.models import Belief, Person
from personal.models.beliefs import citation_digest
from personal.rules.checksums import fingerprint
from personal.rules.guard import check_hidden_text
from personal.rules.guard.wording import SUBJECTS
from personal.rules.precedence import MAX_DOCUMENT
from personal.rules.refusal import Conflict, Refusal
from personal.rules.scopes import clean_scope

QUOTED = 200

# A refusal's own detail is advice to a model. Here the reader is the person.
_OWN_RULE = "which Tactful takes only from you. If agents should know, write it as a rule of your own."
_REASONS = {
    **{code: f"It concerns {subject}, {_OWN_RULE}" for code, subject in SUBJECTS.items()},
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
    beliefs: list[Belief]
    repeats: int
    refused: list[RefusedLine]
    skipped: list[Skipped]
    notes: list[str]
    has_document: bool

    @property
    def added(self) -> int:
        return len(self.beliefs)

    def __str__(self) -> str:
        documents = sum(each.is_document for each in self.beliefs)
        counts = [f"{documents} document{pluralize(documents)}"] if documents else []
        if (lines := self.added - documents) or not documents:
            counts.append(f"{lines} memor{pluralize(lines, 'y,ies')}")
        skipped = f"; {len(self.skipped)} skipped" if self.skipped else ""
        return (
            f"Imported {' and '.join(counts)} as {pluralize(self.added, 'a proposal,proposals')}; "
            f"{self.repeats} already here; {len(self.refused)} refused{skipped}."
        )


def import_file(
    *,
    person: Person,
    data: bytes,
    scope: str,
    reading: Reading = Reading.AS_FITS,
    instead_of: Collection[int] = (),
    now: datetime,
) -> Report:
    """`instead_of` numbers the proposals that reading the same file in the other way gave."""
    scope, parts = clean_scope(scope), read_memories(data, reading)
    entries = [part for part in parts if isinstance(part, Memory | Unreadable)]
    skipped = [replace(part, text=_quoted(part.text)) for part in parts if isinstance(part, Skipped)]
    if not entries:
        detail = "No memories were found. Give a list, a Markdown file, or an assistant's export in JSON."
        if skipped:
            detail += f" {len(skipped)} skipped, starting at {skipped[0].where}: {skipped[0].reason}"
        raise Refusal("NOTHING_FOUND", detail, "file")
    memories = [entry for entry in entries if isinstance(entry, Memory)]
    has_document = any(isinstance(each, Document) for each in memories)
    if has_document and len(entries) == 1:
        _check_document(entries[0].text)
    outcomes = iter(
        import_memories(person=person, memories=memories, scope=scope, instead_of=instead_of, now=now)
    )

    added, refused = [], []
    for entry in entries:
        outcome = Refusal("UNREADABLE", entry.reason) if isinstance(entry, Unreadable) else next(outcomes)
        if isinstance(outcome, Belief):
            added.append(outcome)
        if isinstance(outcome, Refusal):
            reason = _REASONS.get(outcome.code, outcome.detail)
            refused.append(RefusedLine(entry.where, _quoted(entry.text), outcome.code, reason))
    notes = [part.text for part in parts if isinstance(part, Note)]
    return Report(added, len(entries) - len(added) - len(refused), refused, skipped, notes, has_document)


def _quoted(text: str) -> str:
    """With escapes for what can't be seen, which could otherwise steer a terminal or reorder a page."""
    start = Truncator(text[: QUOTED + 1]).chars(QUOTED)
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in start)


def import_memories(
    *, person: Person, memories: Sequence[Memory], scope: str, instead_of: Collection[int] = (), now: datetime
) -> list[Outcome]:
    """One outcome for each text. The guard runs before the transaction, and keeps no writer waiting."""
    drafts = [_draft(person, each, scope, now) for each in memories]
    with transaction.atomic():
        lock(person)
        if instead_of:
            _set_aside(person, instead_of, now)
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


def _set_aside(person: Person, numbers: Collection[int], now: datetime) -> None:
    waiting = [
        each for each in awaiting_review(person).filter(source=None, number__in=numbers) if each.intact
    ]
    if len(waiting) != len(numbers):
        raise Conflict("STALE_PAGE", "Some of that import has been settled since, so nothing was done.")
    for belief in waiting:
        belief.standing = Belief.Standing.REJECTED
    write_revisions(waiting, trigger=Belief.READ_AGAIN, by=person, now=now)


def _check_document(text: str) -> None:
    """The guard only marks a document's lines, on its card, since the person reads all of it there."""
    if len(text) > MAX_DOCUMENT:
        detail = (
            f"It has {len(text):,} characters, and a document may have {MAX_DOCUMENT:,}. Leave out what "
            "isn't about you, or cut it at its headings and import each part under the scope that needs it."
        )
        raise Refusal("LIMIT_EXCEEDED", detail, "file")
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            check_hidden_text(line, "file")
        except Refusal as refusal:
            raise Refusal(refusal.code, f"In line {number} of its text: {refusal.detail}", "file") from None


def _draft(person: Person, memory: Memory, scope: str, now: datetime) -> Belief | Refusal:
    text = memory.text
    try:
        if isinstance(memory, Document):
            _check_document(text)
        else:
            check_words(text, is_imported=True)
    except Refusal as refusal:
        return refusal
    belief = Belief(
        person=person,
        kind=Belief.Kind.PREFERENCE,
        proposition=text,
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
