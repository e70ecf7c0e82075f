from collections.abc import Collection
from datetime import datetime

from django.db import transaction
from django.db.models import Count, Max, Min

from personal.models import Permission, Person, Plan, PrunedUse, Source
from personal.queries.numbers import new_plan_number
from personal.queries.plans import InForce, in_force
from personal.services.deletion import delete_rows
from personal.services.locks import lock_and_authorize
from personal.services.receipts import record_model_receipt
from personal.services.revisions import bulk_save


@transaction.atomic
def make_plan(*, source: Source, scope: str | None = None, now: datetime) -> tuple[Plan, InForce]:
    """Read under the person's lock, so a plan never holds a belief whose revocation was acknowledged."""
    lock_and_authorize(source, Permission.PLAN)
    rules = in_force(source.person, source.scope_for(scope), now)
    plan = _store(source.person, source, rules, now)
    record_model_receipt(
        source=source, subject=plan.public_id, ids=plan.rule_ids, digest=plan.digest, now=now
    )
    return plan, rules


def plan_for_radar(*, person: Person, rules: InForce, now: datetime) -> Plan:
    """The radar's own plan of these rules, reused while it is current. The caller holds the lock."""
    latest = person.plans.filter(source=None, scope=rules.scope).order_by("-pk").first()
    if latest and latest.digest == rules.digest:
        return latest
    return _store(person, None, rules, now)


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


def _store(person: Person, source: Source | None, rules: InForce, now: datetime) -> Plan:
    plan = Plan.objects.create(
        person=person,
        source=source,
        number=new_plan_number(person, now),
        scope=rules.scope,
        rule_ids=[line.id for line in rules.lines],
        digest=rules.digest,
        created_at=now,
    )
    plan.beliefs.add(*rules.beliefs)
    plan.declarations.add(*rules.declarations)
    return plan
