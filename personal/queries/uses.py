"""Who was told a rule or a belief. Counted by agent, so that a busy one can't crowd out the rest."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Max, Min, Q, QuerySet

from personal.models import Belief, Declaration, Plan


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
    by_asker = plans_holding(record).order_by("source__name").values_list("source__name")
    rows = by_asker.annotate(Count("pk"), Min("created_at"), Max("created_at"))
    return [Use(name or "the radar", count, first, last) for name, count, first, last in rows]
