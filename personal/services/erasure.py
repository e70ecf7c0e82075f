"""The person removes a record's words for good. What stays is a tombstone: ids, scopes, times and digests."""

from collections.abc import Collection
from datetime import datetime

from django.db import transaction

from personal import signals
from personal.models import Belief, Declaration, Observation, Person
from personal.models.integrity import Revised
from personal.queries.same_words import erasable_with
from personal.rules.refusal import NotFound
from personal.services.authority import lock_and_check_act
from personal.services.blocks import block_belief
from personal.services.locks import lock
from personal.services.revisions import write_revisions
from personal.services.scrubbing import scrub_after_commit
from personal.services.typed import forget_typed

ERASED = "erased"


@transaction.atomic
def erase_belief(
    *, belief: Belief, by: Person, seen: int | None = None, block: bool = False, now: datetime
) -> None:
    """It has no further effect. A block of its words stays, and so does a rule that was made from it."""
    if block:
        block_belief(belief=belief, by=by, seen=seen, now=now)
        seen = belief.revision
    lock_and_check_act("erase", belief, by, seen, now)
    forget_typed(person=by, text=belief.proposition)
    belief.erase_text(now)
    continue_from_last_revision(belief)
    write_revisions([belief], trigger=ERASED, by=by, now=now)
    scrub_after_commit(now)


@transaction.atomic
def erase_observation(*, observation: Observation, by: Person, now: datetime) -> None:
    """Beliefs that cite it are judged without it from now on."""
    if _has_words(observation, by):
        forget_typed(person=by, text=observation.evidence)
        observation.erase_text(now)
        observation.set_checksum()
        observation.save()
        scrub_after_commit(now)


@transaction.atomic
def erase_declaration(*, declaration: Declaration, by: Person, now: datetime) -> None:
    """This ends it. Earlier and later versions of the rule are records of their own."""
    if _has_words(declaration, by):
        forget_typed(person=by, text=declaration.text)
        declaration.erase_text(now)
        continue_from_last_revision(declaration)
        write_revisions([declaration], trigger=ERASED, by=by, now=now)
        if declaration.kind == Declaration.Kind.BOUNDARY:
            signals.boundary_ended.send(sender=Declaration, person=by, now=now)
        scrub_after_commit(now)


@transaction.atomic
def erase_together(
    *,
    record: Belief | Declaration,
    by: Person,
    also: Collection[str],
    seen: int | None = None,
    block: bool = False,
    now: datetime,
) -> tuple[list[str], list[str]]:
    """Erase it, and those of its versions, twins and quotations whose ids are in `also`. All or nothing.

    Returns the ids that were erased, and those that still hold the words.
    """
    lock(by)
    others = erasable_with(record)
    if isinstance(record, Belief):
        erase_belief(belief=record, by=by, seen=seen, block=block, now=now)
    else:
        erase_declaration(declaration=record, by=by, now=now)
    named = [other for other in others if other.public_id in also]
    for other in named:
        if isinstance(other, Belief):
            erase_belief(belief=other, by=by, now=now)
        elif isinstance(other, Declaration):
            erase_declaration(declaration=other, by=by, now=now)
        else:
            erase_observation(observation=other, by=by, now=now)
    return [str(each) for each in (record, *named)], [str(each) for each in others if each not in named]


def continue_from_last_revision(record: Revised) -> None:
    """Take the number and checksum from the history, so that a damaged row can still be erased."""
    if last := record.history.order_by("revision").last():
        record.revision, record.checksum = last.revision, last.checksum


def _has_words(record: Observation | Declaration, by: Person) -> bool:
    """Take the lock and read the record afresh. False if it is erased already."""
    if record.person_id != by.pk:
        raise NotFound(str(record._meta.verbose_name))
    lock(by)
    record.refresh_from_db()
    return not (record.erased_at and record.text_matches_digest())
