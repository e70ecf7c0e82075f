"""What is stored about a person, and which of it they no longer want kept."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet

from personal.models import Person, Plan
from radar.models import Bridge, Item, Retention, Tray

FINISHED = (Tray.DONE, Tray.WITHHELD, Tray.WITHDRAWN, Tray.LAPSED)
# An item's age runs from its arrival, or from the latest of these.
_LAST_TOUCHED = (
    *("erased_at", "decision__revised_at", "marks__presented_at", "marks__done_at"),
    *("marks__replied_at", "marks__cleared_at", "marks__replaced_at"),
)


def retention_of(person: Person) -> Retention:
    return Retention.objects.filter(person=person).first() or Retention(person=person)


def retentions_due(now: datetime) -> QuerySet[Retention]:
    return Retention.objects.filter(prune_at__lte=now)


def items_to_prune(retention: Retention, now: datetime) -> QuerySet[Item]:
    """Finished long enough ago, with nothing left for the clock or the person to do."""
    if retention.item_days is None:
        return Item.objects.none()
    cutoff = now - timedelta(days=retention.item_days)
    return Item.objects.filter(
        *(Q(**{f"{name}__lt": cutoff}) | Q(**{name: None}) for name in _LAST_TOUCHED),
        ~Exists(Bridge.objects.filter(item=OuterRef("pk"), standing=Bridge.Standing.PROPOSED)),
        person=retention.person_id,
        received_at__lt=cutoff,
        marks__tray__in=FINISHED,
        marks__wake_at=None,
    )


def plans_to_prune(retention: Retention, now: datetime) -> QuerySet[Plan]:
    """Old plans whose source has since asked again in that scope. Decisions cite the radar's, which stay."""
    if retention.plan_days is None:
        return Plan.objects.none()
    later = Plan.objects.filter(
        person=retention.person_id, source=OuterRef("source"), scope=OuterRef("scope"), pk__gt=OuterRef("pk")
    )
    return Plan.objects.filter(
        Exists(later),
        person=retention.person_id,
        source__isnull=False,
        created_at__lt=now - timedelta(days=retention.plan_days),
    )


@dataclass(frozen=True)
class Stored:
    label: str
    count: int
    since: datetime | None


def stored_about(person: Person) -> list[Stored]:
    kinds: list[tuple[str, QuerySet[Any], str]] = [
        ("Items", person.items.all(), "received_at"),
        ("Plans given to agents", person.plans.exclude(source=None), "created_at"),
        ("Rules", person.declarations.all(), "declared_at"),
        ("Beliefs", person.beliefs.all(), "proposed_at"),
        ("Observations", person.observations.all(), "observed_at"),
        ("Records of what you were shown", person.human_receipts.all(), "presented_at"),
        ("Records of what models were sent", person.model_receipts.all(), "sent_at"),
        ("Nudges", person.nudges.all(), "sent_at"),
    ]
    return [Stored(label, **rows.aggregate(count=Count("pk"), since=Min(at))) for label, rows, at in kinds]
