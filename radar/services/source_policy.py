"""The person's setting for one source: as it asks, never hold for a digest, or list only."""

from datetime import datetime

from django.db import transaction

from personal.models import Source
from personal.services.sources import save_policy
from radar.models import Decision, Tray
from radar.queries.items import in_trays
from radar.services.decisions import quarantine_damaged, revise
from radar.services.events import lock_and_catch_up


@transaction.atomic
def set_source_policy(*, source: Source, policy: Source.Policy, now: datetime) -> None:
    """It also goes for the items that no page has shown. One that is due is taken back only by list only."""
    judge = lock_and_catch_up(source.person, now)
    if not save_policy(source=source, policy=policy):
        return
    due = [Tray.DUE] if policy == Source.Policy.LIST_ONLY else []
    affected = quarantine_damaged(
        in_trays(source.person, Tray.WAITING, Tray.AVAILABLE, *due).filter(
            source=source,
            decision__status=Decision.Status.PENDING,
            decision__muted_by__in=["", Decision.Muted.LIST_ONLY],
        )
    )
    for item in affected:
        judge.follow_source_policy(item)
    revise(affected, trigger=Decision.Trigger.POLICY_CHANGED, by=source.person, now=now)
