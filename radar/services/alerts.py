from collections.abc import Sequence
from datetime import datetime

from django.db import transaction

from personal.models import Permission, Source
from personal.services.locks import lock_and_authorize
from radar.queries.alerts import open_firings
from radar.queries.items import latest_by_key
from radar.rules.alerts import Alert, firing_of
from radar.services.events import catch_up
from radar.services.items import Submitted, clear_items, submit_items, withdraw_item


@transaction.atomic
def take_alerts(*, source: Source, alerts: Sequence[Alert], now: datetime) -> list[Submitted]:
    """One item for each firing, withdrawn once its alert is resolved or fires anew.

    One that is first heard of as resolved is stored and withdrawn together: it never asks for attention, it
    can be found, and a late copy of its firing is a retry.
    """
    taken: list[Submitted] = []
    for once_a_key in (True, False):
        if some := [alert for alert in alerts if (alert.dated or alert.resolved) == once_a_key]:
            submissions = [alert.submission for alert in some]
            results = submit_items(source=source, submissions=submissions, once_a_key=once_a_key, now=now)
            resolved = {each.item for alert, each in zip(some, results, strict=True) if alert.resolved}
            clear_items(list(resolved), by=source, now=now)
            taken += results
    clear_items(open_firings(source, _over_before(alerts, now)), by=source, now=now)
    return taken


@transaction.atomic
def clear_resolved(*, source: Source, alerts: Sequence[Alert], now: datetime) -> None:
    """Only withdraw the firings that these alerts resolve. That stores nothing, so no limit refuses it."""
    lock_and_authorize(source, Permission.SUBMIT)
    catch_up(source.person, now)
    resolved = [alert for alert in alerts if alert.resolved]
    clear_items(open_firings(source, _over_before(resolved, now)), by=source, now=now)


def clear_notice(*, source: Source, key: str, now: datetime) -> None:
    """Withdraw the item that tells of a group's missing alerts, if there is one."""
    notice = latest_by_key(source, {key}).get(key)
    if notice and not notice.marks.cleared_at:
        withdraw_item(source=source, public_id=notice.public_id, now=now)


def _over_before(alerts: Sequence[Alert], now: datetime) -> dict[str, datetime]:
    """By fingerprint, the latest time before which every firing is over."""
    times = [(alert.over_before(now), firing_of(alert.submission.key)[0]) for alert in alerts]
    return {fingerprint: time for time, fingerprint in sorted((t, f) for t, f in times if t)}
