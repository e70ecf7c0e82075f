"""The person removes a record's words for good. What stays is a tombstone: ids, scopes, times and digests."""

from datetime import datetime

from django.db import transaction

from personal import signals
from personal.former_names import keep_former_names
from personal.models import Belief, Declaration, Observation, Person
from personal.models.integrity import Revised
from personal.rules.refusal import NotFound
from personal.services.authority import lock_and_check_act
from personal.services.blocks import block_belief
from personal.services.locks import lock
from personal.services.revisions import write_revisions
from personal.services.scrubbing import scrub_after_commit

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
    belief.erase_text(now)
    continue_from_last_revision(belief)
    write_revisions([belief], trigger=ERASED, by=by, now=now)
    scrub_after_commit(now)


@transaction.atomic
def erase_observation(*, observation: Observation, by: Person, now: datetime) -> None:
    """Beliefs that cite it are judged without it from now on."""
    if _has_words(observation, by):
        observation.erase_text(now)
        observation.set_checksum()
        observation.save()
        scrub_after_commit(now)


@transaction.atomic
def erase_declaration(*, declaration: Declaration, by: Person, now: datetime) -> None:
    """This ends it. Earlier and later versions of the rule are records of their own."""
    if _has_words(declaration, by):
        declaration.erase_text(now)
        continue_from_last_revision(declaration)
        write_revisions([declaration], trigger=ERASED, by=by, now=now)
        if declaration.kind == Declaration.Kind.BOUNDARY:
            signals.boundary_ended.send(sender=Declaration, person=by, now=now)
        scrub_after_commit(now)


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


keep_former_names(__name__)
