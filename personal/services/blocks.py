"""The person refuses a proposition in advance. Only their signed-in forms call these."""

from datetime import datetime

from django.db import transaction

from personal.models import Belief, Block, Person
from personal.rules.refusal import NotFound
from personal.services.authority import lock_and_check_act
from personal.services.locks import lock
from personal.services.revisions import write_revisions

Standing = Belief.Standing
_REFUSED: dict[str, str] = {Standing.PROPOSED: Standing.REJECTED, Standing.APPROVED: Standing.REVOKED}


@transaction.atomic
def block_belief(*, belief: Belief, by: Person, seen: int | None = None, now: datetime) -> Block:
    """Refuse its words in its scope and below from now on, and reject or revoke it with the same act."""
    lock_and_check_act("block", belief, by, seen, now)
    block, _ = by.blocks.get_or_create(
        fingerprint=belief.fingerprint,
        scope=belief.applied_scope,
        defaults={"belief": belief, "created_at": now},
    )
    belief.standing = _REFUSED.get(belief.standing, belief.standing)
    write_revisions([belief], trigger="blocked", by=by, now=now)
    return block


@transaction.atomic
def unblock(*, block: Block, by: Person, now: datetime) -> None:
    """Let the words be proposed again. The belief that was blocked gains no authority."""
    lock(by)
    if not by.blocks.filter(pk=block.pk).delete()[0]:
        raise NotFound("block")
    belief = by.beliefs.get(pk=block.belief_id)
    # A new revision would give the damaged record a valid checksum.
    if belief.intact:
        write_revisions([belief], trigger=Belief.UNBLOCKED, by=by, now=now)
