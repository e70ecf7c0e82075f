from datetime import datetime

from django.db import transaction

from personal.models import Permission, Person, Plan, Source
from personal.queries.numbers import next_number
from personal.queries.plans import InForce, in_force
from personal.services.locks import lock_and_authorize
from personal.services.receipts import record_model_receipt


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


def _store(person: Person, source: Source | None, rules: InForce, now: datetime) -> Plan:
    plan = Plan.objects.create(
        person=person,
        source=source,
        number=next_number(Plan, person),
        scope=rules.scope,
        rule_ids=[line.id for line in rules.lines],
        digest=rules.digest,
        created_at=now,
    )
    plan.beliefs.add(*rules.beliefs)
    plan.declarations.add(*rules.declarations)
    return plan
