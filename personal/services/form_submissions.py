"""The record of forms sent lately. Its primary key, and not a person's lock, decides which copy acts."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction

from personal.models.form_submissions import FormSubmission

KEPT_FOR = timedelta(hours=12)
# Long enough for a double click. After that, pressing the same button again is trying again.
KEPT_BRIEFLY = timedelta(seconds=5)


@transaction.atomic
def claim_submission(*, key: str, browser: str, in_place: bool, now: datetime) -> tuple[FormSubmission, bool]:
    """The form's record, and whether this request is the one to act on it."""
    FormSubmission.objects.filter(expires_at__lte=now).delete()
    # A page that stays open can send the same thing twice and mean it, as in Done, Undo, Done.
    earlier = FormSubmission.objects.filter(browser=browser, in_place=True).exclude(key=key)
    earlier.delete()
    fields = {"browser": browser, "in_place": in_place, "received_at": now, "expires_at": now + KEPT_FOR}
    return FormSubmission.objects.get_or_create(key=key, defaults=fields)


@transaction.atomic
def finish_submission(
    *, key: str, outcome: dict[str, Any], messages: Sequence[Any], briefly: bool, now: datetime
) -> None:
    row = FormSubmission.objects.filter(key=key)
    row.update(outcome=outcome, expires_at=now + (KEPT_BRIEFLY if briefly else KEPT_FOR))
    # If something was erased while the act ran, its messages may quote that.
    row.filter(messages__isnull=False).update(messages=messages)


@transaction.atomic
def release_submission(*, key: str) -> None:
    """Nothing was done, so the same form may be sent again."""
    FormSubmission.objects.filter(key=key).delete()


def forget_messages() -> None:
    """Call this in the transaction that erases something."""
    FormSubmission.objects.filter(messages__isnull=False).update(messages=None)
