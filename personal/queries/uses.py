"""Who was told a rule or a belief. Counted by agent, so that a busy one can't crowd out the rest."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Max, Min, Q, QuerySet

from personal.models import Belief, Declaration, Plan, PrunedUse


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
