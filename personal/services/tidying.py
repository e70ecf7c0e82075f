"""The person settles two records on one subject. Only their signed-in forms call these."""

from datetime import datetime

from django.db import transaction

from personal.models import Belief, Declaration, Person
from personal.queries.records import Record
from personal.queries.tidying import origins
from personal.rules.refusal import Conflict, NotFound
from personal.services import declarations
from personal.services.adoption import adopt_belief
from personal.services.authority import approve_belief, narrow_belief, revoke_belief
from personal.services.locks import lock


@transaction.atomic
def keep_both(*, one: Record, other: Record, by: Person, now: datetime) -> None:
    """Don't raise this pair again."""
    _lock_and_check(one, other, by, now)
    first, second = sorted(origins([one, other]).values())
    by.settled_pairs.get_or_create(first=first, second=second, defaults={"settled_at": now})


@transaction.atomic
def keep_one(*, kept: Record, ended: Record, by: Person, now: datetime) -> None:
    """End one of a pair, provided that the other is still there to take its place."""
    _lock_and_check(kept, ended, by, now)
    if isinstance(ended, Declaration):
        declarations.end(ended, "retired", by, now)
    else:
        revoke_belief(belief=ended, by=by, now=now)


@transaction.atomic
def accept_belief(
    *,
    belief: Belief,
    how: str,
    by: Person,
    replaces: Record | None = None,
    keeps: Record | None = None,
    until: datetime | None = None,
    seen: int | None = None,
    now: datetime,
) -> Record:
    """Approve, narrow or adopt it, in place of a record on its subject or beside one. All or nothing."""
    record: Record = belief
    if how == "adopt":
        record = adopt_belief(belief=belief, by=by, replaces=replaces, seen=seen, now=now)
    else:
        grant = {"approve": approve_belief, "narrow": narrow_belief}[how]
        grant(belief=belief, by=by, until=until, seen=seen, now=now)
        if replaces:
            keep_one(kept=belief, ended=replaces, by=by, now=now)
    if keeps:
        keep_both(one=record, other=keeps, by=by, now=now)
    return record


def _lock_and_check(one: Record, other: Record, by: Person, now: datetime) -> None:
    if {one.person_id, other.person_id} != {by.pk}:
        raise NotFound("rule or belief")
    if one == other:
        raise Conflict("NOT_POSSIBLE", f"{one} can't be paired with itself, so nothing was done.")
    lock(by)
    for record in (one, other):
        record.refresh_from_db()
        if not record.in_force(now):
            raise Conflict("STALE_PAGE", f"{record} isn't in force, so nothing was done.")
