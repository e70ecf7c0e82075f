"""What ntfy's messages and Alertmanager's alerts share: five priorities, and a link that may be unusable."""

from dataclasses import replace
from datetime import UTC
from typing import Any

from personal.rules.refusal import Refusal
from radar.api.requests import NewItem
from radar.rules.submissions import Submission

DEFAULT_PRIORITY = 3

_MEANINGS: dict[int, dict[str, Any]] = {
    5: {"acts_within": "15m", "delay_exceeds_interruption": True},
    4: {"acts_within": "1h"},
    3: {},
    2: {},
    1: {"non_interruptive": True},
}

# One for all, since a group may hold thousands of alerts. No time is read, so the zone doesn't matter.
_shape = NewItem(context={"zone": UTC})


def submission_of(*, priority: int, **fields: Any) -> Submission:
    """Read as the REST API reads an item, except that a link such as `mailto:` costs only the link."""
    try:
        submission: Submission = _shape.to_internal_value(fields | _MEANINGS[priority])
    except Refusal as refusal:
        if refusal.field != "url":
            raise
        submission = _shape.to_internal_value(fields | _MEANINGS[priority] | {"url": None})
    return replace(submission, takes_default_deadline=priority >= DEFAULT_PRIORITY)
