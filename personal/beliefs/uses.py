"""Who was told a rule or a belief. Counted by agent, so that a busy one can't crowd out the rest."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Max, Min, Q, QuerySet

from personal.core.ownership import delete_rows
from personal.core.revisions import bulk_save
from personal.models import Belief, Declaration, Person, Plan, PrunedUse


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
