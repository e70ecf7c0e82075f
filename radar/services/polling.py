"""What calendars and feeds share: claim one, read it outside any transaction, then settle how that went."""

from datetime import datetime, timedelta

from django.db import transaction

from personal.services.locks import lock
from radar.models import Calendar, Feed
from radar.queries.subscriptions import unleased
from radar.rules.polling import LEASE, UNSTATED, Retry, next_try


@transaction.atomic
def claim(*, polled: Calendar | Feed, now: datetime) -> bool:
    """Take the lease, unless another poll has it or has ended since this row was read."""
    rows = type(polled).objects.filter(unleased(now), pk=polled.pk, poll_at=polled.poll_at)
    if not rows.update(leased_until=now + LEASE):
        return False
    polled.refresh_from_db()
    return True


def lock_and_check_lease(polled: Calendar | Feed) -> bool:
    """Lock its person. A poll's result is dropped if it was removed meanwhile, or claimed by another."""
    lock(polled.person)
    return type(polled).objects.filter(pk=polled.pk, leased_until=polled.leased_until).exists()


def record_success(polled: Calendar | Feed, *, again_at: datetime) -> None:
    polled.failures, polled.fault = 0, ""
    _release(polled, again_at)


def record_failure(
    polled: Calendar | Feed, *, fault: str, every: timedelta, now: datetime, retry: Retry = UNSTATED
) -> None:
    polled.failures, polled.fault = polled.failures + 1, fault
    _release(polled, next_try(every, polled.failures, retry, now))


def _release(polled: Calendar | Feed, again_at: datetime | None) -> None:
    polled.poll_at, polled.leased_until = again_at, None
    polled.save()
