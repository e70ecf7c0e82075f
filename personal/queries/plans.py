from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db.models import Prefetch, Q

from personal.models import Belief, Declaration, Permission, Person, Plan, Source
from personal.models.sources import within
from personal.queries.blocks import Blocks
from personal.queries.sources import scopes_with_rules
from personal.queries.versions import first_numbers
from personal.rules import precedence
from personal.rules.refusal import NotFound
from personal.rules.scopes import covering, covers, near_scopes


@dataclass(frozen=True)
class InForce:
    """What a plan for this scope would hold at this moment."""

    scope: str
    declarations: list[Declaration]
    beliefs: list[Belief]

    @cached_property
    def lines(self) -> list[precedence.Line]:
        records: list[Declaration | Belief] = [*self.declarations, *self.beliefs]
        return precedence.in_order((record.line for record in records), first_numbers(self.declarations))

    @cached_property
    def digest(self) -> str:
        return precedence.plan_digest(self.lines)

    @property
    def text(self) -> str:
        return precedence.plan_text(self.scope, self.lines)

    def text_with_hint(self, near: list[str] | None) -> str:
        """`near` is what `scopes_meant` gave."""
        return self.text if near is None else f"{self.text}\n{precedence.unused_scope_note(self.scope, near)}"


def in_force(person: Person, scope: str, now: datetime) -> InForce:
    scopes = covering(scope)
    declarations = Declaration.objects.filter(person=person, scope__in=scopes, retired_at=None)
    beliefs = person.beliefs.filter(standing=Belief.Standing.APPROVED, applied_scope__in=scopes)
    # Filling `cited` directly saves making a query set for each belief.
    beliefs = beliefs.prefetch_related(Prefetch("evidence", to_attr="cited"))  # type: ignore[no-redef]
    effective = [belief for belief in beliefs if belief.in_force(now)]
    if effective:
        # A belief that applies more widely than a block holds everywhere but under that block.
        blocks = Blocks(person.pk)
        effective = [belief for belief in effective if not blocks.cover(belief, scope)]
    return InForce(
        scope=scope,
        declarations=[declaration for declaration in declarations if declaration.in_force(now)],
        beliefs=effective,
    )


def scopes_meant(person: Person, asker_scope: str, rules: InForce) -> list[str] | None:
    """For a plan in a scope that nothing uses, the scopes that may have been meant. Otherwise None.

    Evidence doesn't count as a use, or a token could change what a plan's text says.
    """
    if rules.scope == asker_scope or any(line.scope == rules.scope for line in rules.lines):
        return None
    in_use = scopes_with_rules(person, asker_scope)
    return None if any(covers(rules.scope, each) for each in in_use) else near_scopes(rules.scope, in_use)


def scopes_that_steer_the_radar(person: Person, now: datetime) -> set[str]:
    """Where a depth or a boundary may be in force. Elsewhere the radar needs no plan."""
    declarations = Declaration.objects.filter(
        ~Q(depth="") | Q(kind=Declaration.Kind.BOUNDARY, ends_at__gt=now), person=person, retired_at=None
    )
    beliefs = Belief.objects.filter(~Q(depth=""), person=person, standing=Belief.Standing.APPROVED)
    return {*declarations.values_list("scope", flat=True), *beliefs.values_list("applied_scope", flat=True)}


@dataclass(frozen=True)
class PlanStatus:
    plan: Plan
    current: bool
    no_longer_in_force: list[str]


def plan_status(plan: Plan, now: datetime) -> PlanStatus:
    fresh = in_force(plan.person, plan.scope, now)
    ids = {line.id for line in fresh.lines}
    return PlanStatus(plan, plan.digest == fresh.digest, [each for each in plan.rule_ids if each not in ids])


def plan_of(source: Source, number: int) -> Plan:
    source.require(Permission.PLAN)
    if plan := source.person.plans.filter(within(source.scope), source=source, number=number).first():
        return plan
    raise NotFound("plan of this source")
