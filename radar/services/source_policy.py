"""The person's setting for one source: as it asks, never hold for a digest, or list only."""

from datetime import datetime

from django.db import transaction

from personal.models import Source
from personal.services.sources import save_policy
from radar.models import Decision, Sweep, Tray
from radar.services.events import lock_and_catch_up
from radar.services.sweeps import start_sweep


@transaction.atomic
def set_source_policy(*, source: Source, policy: Source.Policy, now: datetime) -> None:
    """It also goes for the items that no page has shown. One that is due is taken back only by list only."""
    judge = lock_and_catch_up(source.person, now)
    if not save_policy(source=source, policy=policy):
        return
    due = [Tray.DUE] if policy == Source.Policy.LIST_ONLY else []
    trays, trigger = [Tray.WAITING, Tray.AVAILABLE, *due], Decision.Trigger.POLICY_CHANGED
    start_sweep(judge, Sweep.Kind.POLICY, trays, trigger=trigger, by=source.person, source=source)
