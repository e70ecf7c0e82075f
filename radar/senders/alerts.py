"""A monitor's alerts as items. A fingerprint names an alert, and with a start time one firing of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from django.db import transaction
from django.db.models import Value
from django.db.models.functions import Concat, Left, StrIndex

from personal.core.locks import lock_and_authorize
from personal.models import Permission, Source
from personal.rules.refusal import Refusal
from personal.rules.times import read_time, write_time
from radar.items.catching_up import catch_up
from radar.items.queries import items_without_text, latest_by_key
from radar.items.submitting import Submitted, clear_items, submit_items, withdraw_item
from radar.models import Item
from radar.models.marks import AT_HAND
from radar.rules.submissions import Submission


def key_of(fingerprint: str, started: datetime | None) -> str:
    return f"{fingerprint}@{write_time(started)}" if started else fingerprint


def firing_of(key: str) -> tuple[str, datetime | None]:
    """The fingerprint and the start that a key was made of."""
    fingerprint, _, started = key.rpartition("@")
    try:
        return (fingerprint, read_time(started, UTC, "key")) if fingerprint else (key, None)
    except Refusal:
        return key, None


@dataclass(frozen=True)
class Alert:
    """One firing of a monitor's alert, named by its submission's key."""

    submission: Submission
    resolved: bool
    # Without the time at which it started, a key can't tell a repeat from the next firing.
    dated: bool
    ended: datetime | None = None

    def over_before(self, now: datetime) -> datetime | None:
        """Every firing of this alert that started before then is over.

        A resolution needn't name the start that its firing had: the alert may have fired again unreported,
        and Grafana may give the end as the start.
        """
        _, started = firing_of(self.submission.key)
        if not self.resolved:
            return started
        return max(filter(None, [started, self.ended]), default=now)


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


def open_firings(source: Source, started_before: Mapping[str, datetime]) -> list[Item]:
    """The open items of each fingerprint that started before its time, or at no stated time."""
    # Starting from the trays keeps the cost apart from how many alerts there have ever been.
    still_open = Item.objects.filter(
        marks__person=source.person, marks__tray__in=AT_HAND, marks__cleared_at=None, marks__replaced_at=None
    )
    likely = still_open.alias(head=Left("key", StrIndex(Concat("key", Value("@")), Value("@")) - 1)).filter(
        head__in={fingerprint.partition("@")[0] for fingerprint in started_before}
    )
    found = []
    for pk, source_id, key in likely.values_list("pk", "source_id", "key"):
        fingerprint, started = firing_of(key)
        before = started_before.get(fingerprint)
        if source_id == source.pk and before and (started is None or started < before):
            found.append(pk)
    return list(items_without_text().in_bulk(found).values())
