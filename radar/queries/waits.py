"""Which of the requests that wait for an answer must go on waiting."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q

from radar.models import Item
from radar.queries.items import CLOSED


@dataclass(frozen=True)
class Wait:
    """A request that waits for an item to be answered."""

    item_id: int
    token_hash: str
    seconds: float
    while_away: bool


def ended_waits(waits: Collection[Wait], now: datetime) -> list[Wait]:
    """One query for any number. It only says whom to wake: each then looks at its item under the lock."""
    still_open = Item.objects.filter(
        Q(acts_by=None) | Q(acts_by__gt=now),
        Q(valid_until=None) | Q(valid_until__gt=now),
        pk__in={wait.item_id for wait in waits},
        marks__cleared_at=None,
        source__revoked_at=None,
    ).exclude(marks__tray__in=CLOSED)
    rows = still_open.values_list("pk", "source__token_hash", "person__schedule__away")
    away = {(pk, token_hash): is_away for pk, token_hash, is_away in rows}

    def has_ended(wait: Wait) -> bool:
        key = wait.item_id, wait.token_hash
        return key not in away or (wait.while_away and not away[key])

    return list(filter(has_ended, waits))
