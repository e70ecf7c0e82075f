"""Plans: what an agent may assume in one scope, and who was told what."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property

from django.db import transaction
from django.db.models import Count, F, Max, Min, Prefetch, Q, QuerySet

from personal.accounts.sources import scopes_with_rules
from personal.beliefs.assessment import Blocks
from personal.core.locks import lock_and_authorize, next_number
from personal.core.ownership import delete_rows
from personal.core.revisions import bulk_save, record_model_receipt
from personal.models import Belief, Declaration, Permission, Person, Plan, PrunedUse, Source
from personal.models.sources import within
from personal.rules import precedence
from personal.rules.refusal import NotFound
from personal.rules.scopes import covering, covers, near_scopes


@dataclass(frozen=True)
class InForce:
    """What a plan for this scope would hold at this moment."""

    scope: str
    declarations: list[Declaration]
    beliefs: list[Belief]
    # For an asker that can take only so many characters, and that has had the first lines already.
    limit: int | None = None
    skip: int = 0

    @cached_property
    def lines(self) -> list[precedence.Line]:
        records: list[Declaration | Belief] = [*self.declarations, *self.beliefs]
        return precedence.in_order((record.line for record in records), first_numbers(self.declarations))

    @cached_property
    def digest(self) -> str:
        return precedence.plan_digest(self.lines)

    @cached_property
    def given(self) -> Sequence[precedence.Line]:
        lines = self.lines[self.skip :]
        if self.limit is None:
            return lines
        # One that asks for the rest always gets somewhere.
        return precedence.fitting(self.scope, lines, self.limit) or lines[: bool(self.skip)]

    @property
    def left_out(self) -> Sequence[precedence.Line]:
        return self.lines[self.skip + len(self.given) :]

    @property
    def text(self) -> str:
        return precedence.plan_text(self.scope, self.given, self.skip, len(self.left_out))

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


def edited_rules(person_id: int) -> QuerySet[Declaration]:
    """The rules that are edits of the ones that they replace.

    An edit keeps its origin. A proposal that was adopted in place of a rule has its own, and is a new rule.
    """
    same_origin = Q(adopted_from=F("replaces__adopted_from"))
    neither_adopted = Q(adopted_from=None, replaces__adopted_from=None)
    return Declaration.objects.filter(same_origin | neither_adopted, person=person_id, replaces__isnull=False)


def first_numbers(rules: Sequence[Declaration]) -> dict[str, int]:
    """For each of one person's rules that is an edit of another, the number of its first version."""
    if not (successors := [rule for rule in rules if rule.replaces_id]):
        return {}
    edits = edited_rules(successors[0].person_id).order_by("number")
    first: dict[int, int] = {}
    for number, earlier in edits.values_list("number", "replaces__number"):
        first[number] = first.get(earlier, earlier)
    return {rule.public_id: first[rule.number] for rule in successors if rule.number in first}


@transaction.atomic
def make_plan(
    *, source: Source, scope: str | None = None, limit: int | None = None, skip: int = 0, now: datetime
) -> tuple[Plan, InForce]:
    """Read under the person's lock, so a plan never holds a belief whose revocation was acknowledged."""
    lock_and_authorize(source, Permission.PLAN)
    rules = replace(in_force(source.person, source.scope_for(scope), now), limit=limit, skip=skip)
    plan, digest = _store(source.person, source, rules, now), precedence.plan_digest(rules.given)
    record_model_receipt(source=source, subject=plan.public_id, ids=plan.rule_ids, digest=digest, now=now)
    return plan, rules


def plan_for_radar(*, person: Person, rules: InForce, now: datetime) -> Plan:
    """The radar's own plan of these rules, reused while it is current. The caller holds the lock."""
    latest = person.plans.filter(source=None, scope=rules.scope).order_by("-pk").first()
    if latest and latest.digest == rules.digest:
        return latest
    return _store(person, None, rules, now)


def _store(person: Person, source: Source | None, rules: InForce, now: datetime) -> Plan:
    plan = Plan.objects.create(
        person=person,
        source=source,
        number=new_plan_number(person, now),
        scope=rules.scope,
        rule_ids=[line.id for line in rules.given],
        digest=rules.digest,
        created_at=now,
    )
    given = set(plan.rule_ids)
    plan.beliefs.add(*(each for each in rules.beliefs if each.public_id in given))
    plan.declarations.add(*(each for each in rules.declarations if each.public_id in given))
    return plan


def new_plan_number(person: Person, now: datetime) -> int:
    """The account's age in milliseconds. The caller holds the lock.

    Agents keep a plan's id and ask later whether it is current. A count of rows would give that id to
    another plan after a restore or after pruning, but neither of those turns the clock back.
    """
    number = abs(now - person.date_joined) // timedelta(milliseconds=1) + 1
    return next_number(Plan, person) if person.plans.filter(number=number).exists() else number


@dataclass(frozen=True)
class Use:
    asker: str
    plan_count: int
    first_at: datetime
    last_at: datetime


def plans_holding(record: Declaration | Belief) -> QuerySet[Plan]:
    """Newest first. For a belief, this includes those that held a rule made from it."""
    if isinstance(record, Declaration):
        plans = record.plans.all()
    else:
        as_rule = Plan.objects.filter(declarations__adopted_from=record)
        plans = Plan.objects.filter(Q(pk__in=record.plans.values("pk")) | Q(pk__in=as_rule.values("pk")))
    return plans.select_related("source").order_by("-number")


def uses_of(record: Declaration | Belief) -> list[Use]:
    """For a belief, this includes the uses of a rule made from it."""
    pruned = record.pruned_uses.all()
    if isinstance(record, Belief):
        pruned |= PrunedUse.objects.filter(declaration__in=record.rules.all())
    return by_asker(plans_holding(record), pruned)


def by_asker(plans: QuerySet[Plan], pruned: QuerySet[PrunedUse]) -> list[Use]:
    """The plans that are stored and those that were pruned, counted together."""
    stored = plans.order_by().values_list("source__name")
    rows = [
        *stored.annotate(Count("pk"), Min("created_at"), Max("created_at")),
        *pruned.values_list("source__name", "plan_count", "first_at", "last_at"),
    ]
    uses: dict[str | None, Use] = {}
    for name, count, first, last in rows:
        use = uses.get(name) or Use(name or "the radar", 0, first, last)
        uses[name] = Use(use.asker, use.plan_count + count, min(use.first_at, first), max(use.last_at, last))
    return sorted(uses.values(), key=lambda use: use.asker)


def affects(belief: Belief) -> QuerySet[Plan]:
    """The plans that used it, newest first."""
    return belief.plans.select_related("source").order_by("-number")


@dataclass(frozen=True)
class Reliance:
    """How many plans held a belief, and who asked for them."""

    plan_count: int
    askers: list[str]


def reliance_on(belief: Belief) -> Reliance:
    uses = by_asker(affects(belief), belief.pruned_uses.all())
    return Reliance(sum(use.plan_count for use in uses), [use.asker for use in uses])


def delete_plans(*, person: Person, keys: Collection[int]) -> None:
    """Sources' plans go with their receipts, but who was told what is kept. The caller holds the lock."""
    plans = Plan.objects.filter(pk__in=keys)
    for relation, column in (("beliefs", "belief_id"), ("declarations", "declaration_id")):
        held = plans.filter(**{f"{relation}__isnull": False}).values_list("source", relation)
        earlier = PrunedUse.objects.filter(
            source__in=plans.values("source"), **{f"{column}__in": plans.values(relation)}
        )
        known = {(use.source_id, getattr(use, column)): use for use in earlier}
        uses = []
        for source, record, count, first, last in held.annotate(
            Count("pk"), Min("created_at"), Max("created_at")
        ):
            use = known.get((source, record)) or PrunedUse(
                source_id=source, plan_count=0, first_at=first, last_at=last, **{column: record}
            )
            use.plan_count += count
            use.first_at, use.last_at = min(use.first_at, first), max(use.last_at, last)
            uses.append(use)
        bulk_save(uses)
    delete_rows(person.model_receipts.filter(subject__in=[plan.public_id for plan in plans.only("number")]))
    delete_rows(plans)
