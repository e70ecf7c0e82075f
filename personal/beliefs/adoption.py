"""Making beliefs the person's own rules, and settling many proposals at once. Only their forms call these."""

from collections.abc import Collection, Sequence
from datetime import datetime

from django.db import transaction

from personal.beliefs import declarations
from personal.beliefs.assessment import awaiting_review
from personal.beliefs.authority import lock_and_check_act, revoke_belief
from personal.beliefs.records import Record
from personal.core.locks import lock, next_number
from personal.core.revisions import write_revisions
from personal.models import Belief, Declaration, Person
from personal.rules.refusal import Conflict, Refusal
from personal.rules.statements import Statement


@transaction.atomic
def adopt_belief(
    *,
    belief: Belief,
    by: Person,
    statement: Statement | None = None,
    replaces: Record | None = None,
    seen: int | None = None,
    now: datetime,
) -> Declaration:
    """Write a rule of the belief's words, or of `statement` if they were edited, and end what it replaces."""
    lock_and_check_act("adopt", belief, by, seen, now)
    if replaces == belief:
        raise Conflict("NOT_POSSIBLE", f"{belief} can't replace itself, so nothing was done.")
    statement = statement or _as_it_stands(belief, now)
    rule = declarations.draft(by, statement, next_number(Declaration, by), now)
    rule.replaces = replaces if isinstance(replaces, Declaration) else None
    _adopt([belief], [rule], by, now)
    if isinstance(replaces, Declaration):
        declarations.end(replaces, "replaced", by, now)
    elif replaces:
        revoke_belief(belief=replaces, by=by, now=now)
    return rule


@transaction.atomic
def keep_proposals(
    *, by: Person, numbers: Collection[int], scope: str = "", now: datetime
) -> list[Declaration]:
    """Make a rule of each, under `scope` or else in its own. All or nothing."""
    lock(by)
    beliefs = ticked(by, numbers)
    rules = [
        declarations.draft(by, _as_it_stands(belief, now, scope), number, now)
        for number, belief in enumerate(beliefs, start=next_number(Declaration, by))
    ]
    _adopt(beliefs, rules, by, now)
    return rules


@transaction.atomic
def reject_proposals(*, by: Person, numbers: Collection[int], now: datetime) -> list[Belief]:
    lock(by)
    beliefs = ticked(by, numbers)
    for belief in beliefs:
        belief.standing = Belief.Standing.REJECTED
    write_revisions(beliefs, trigger="rejected", by=by, now=now)
    return beliefs


def _as_it_stands(belief: Belief, now: datetime, scope: str = "") -> Statement:
    """An end that has passed can't be kept, and only the person may drop it."""
    if (ends_at := belief.line.ends_at) and ends_at <= now:
        detail = f"{belief} has ended, so nothing was done. Use “Edit first” to give it a new end, or none."
        raise Conflict("NOT_POSSIBLE", detail)
    return belief.as_statement(now, scope)


def _adopt(beliefs: Sequence[Belief], rules: Sequence[Declaration], by: Person, now: datetime) -> None:
    for belief, rule in zip(beliefs, rules, strict=True):
        belief.standing, belief.approved_until = Belief.Standing.ADOPTED, None
        rule.adopted_from = belief
    write_revisions(beliefs, trigger="adopted", by=by, now=now)
    write_revisions(rules, trigger="declared", by=by, now=now)


def ticked(person: Person, numbers: Collection[int]) -> list[Belief]:
    """These proposals, oldest first, if they can all be settled together."""
    if not numbers:
        raise Refusal("INVALID_FIELD", "Tick at least one proposal.")
    beliefs = list(awaiting_review(person).filter(number__in=numbers).order_by("number"))
    if len(beliefs) != len(set(numbers)):
        raise Conflict("STALE_PAGE", "Some of those no longer wait, so nothing was done. These still do.")
    if alone := next((belief for belief in beliefs if belief.needs_own_review), None):
        raise Conflict("NOT_POSSIBLE", f"{alone} must be settled on its own page, so nothing was done.")
    return beliefs
