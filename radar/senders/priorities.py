"""What ntfy's messages and Alertmanager's alerts share: five priorities, and parts that don't fit an item."""

from dataclasses import replace
from datetime import UTC
from typing import Any

from radar.items.requests import WEB_LINK, NewItem
from radar.models import Item
from radar.rules.submissions import Submission

DEFAULT_PRIORITY = 3

_ITEM_FIELDS: dict[int, dict[str, Any]] = {
    5: {"acts_within": "15m", "delay_exceeds_interruption": True},
    4: {"acts_within": "1h"},
    3: {},
    2: {},
    1: {"non_interruptive": True},
}

# Built once, since a group may hold thousands of alerts. No time is read, so the zone doesn't matter.
_serializer = NewItem(context={"zone": UTC})


def submission_of(*, priority: int, url: str, **fields: Any) -> Submission:
    """Validate as the REST API does, but drop an unusable link (`mailto:`) instead of refusing the item."""
    fields |= _ITEM_FIELDS[priority] | {"url": url if is_link(url) else None}
    submission: Submission = _serializer.to_internal_value(fields)
    return replace(submission, takes_default_deadline=priority >= DEFAULT_PRIORITY)


def is_link(url: str) -> bool:
    return len(url) <= Item.MAX_URL and bool(WEB_LINK.fullmatch(url))
