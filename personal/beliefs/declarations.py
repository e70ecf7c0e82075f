"""The person's own rules. Only their signed-in forms call these."""

from datetime import datetime

from django.db import transaction

from personal import signals
from personal.core.locks import lock, next_number
from personal.core.revisions import write_revisions
from personal.models import Declaration, Person
from personal.rules.precedence import one_line
from personal.rules.refusal import Conflict, NotFound
from personal.rules.statements import Statement


@transaction.atomic
def declare(*, by: Person, statement: Statement, now: datetime) -> Declaration:
    lock(by)
    rule = draft(by, statement, next_number(Declaration, by), now)
    write_revisions([rule], trigger="declared", by=by, now=now)
    return rule


@transaction.atomic
def edit_declaration(
    *, declaration: Declaration, by: Person, statement: Statement, now: datetime
) -> Declaration:
    """Write its successor, and end it."""
    lock(by)
    successor = draft(by, statement, next_number(Declaration, by), now)
    successor.replaces, successor.adopted_from_id = declaration, declaration.adopted_from_id
    # First, so that items which both versions of a boundary hold are never let go in between.
    write_revisions([successor], trigger="declared", by=by, now=now)
    end(declaration, "replaced", by, now)
    return successor


@transaction.atomic
def retire_declaration(*, declaration: Declaration, by: Person, now: datetime) -> None:
    lock(by)
    end(declaration, "retired", by, now)


def draft(by: Person, statement: Statement, number: int, now: datetime) -> Declaration:
    """Checked, and ready for its first revision."""
    statement.check(now)
    rule = Declaration(
        person=by,
        number=number,
        kind=statement.kind,
        text=one_line(statement.text),
        scope=statement.scope,
        depth=statement.depth,
        ends_at=statement.ends_at,
        declared_at=now,
    )
    rule.digest = rule.compute_digest()
    return rule


def end(declaration: Declaration, trigger: str, by: Person, now: datetime) -> None:
    """The caller holds the lock. Rules are never edited, so a page is stale only if the rule has ended."""
    if declaration.person_id != by.pk:
        raise NotFound("rule")
    declaration.refresh_from_db()
    if declaration.retired_at or declaration.erased_at:
        raise Conflict("STALE_PAGE", f"{declaration} was already {declaration.trigger}, so nothing was done.")
    declaration.retired_at = now
    write_revisions([declaration], trigger=trigger, by=by, now=now)
    if declaration.kind == Declaration.Kind.BOUNDARY:
        signals.boundary_ended.send(Declaration, person=by, now=now)
