"""Writing watches. A change applies to items from then on; the person reopens any that were withheld."""

from datetime import datetime

from django.db import transaction

from personal.core.locks import lock
from personal.core.revisions import write_revisions
from personal.models import Person
from personal.rules.refusal import Conflict, NotFound, Refusal
from radar.items.judging import watches_of
from radar.models import Watch


@transaction.atomic
def save_watch(*, watch: Watch, by: Person, seen: int | None = None, now: datetime) -> None:
    """Write a new watch, or the next version of one that was read and changed in memory."""
    _lock_and_check(watch, by, seen or watch.revision)
    if watches_of(by).filter(scope=watch.scope).exclude(pk=watch.pk).exists():
        raise Conflict("SCOPE_TAKEN", f"You already have a watch on {watch.scope}. Edit that one.", "scope")
    if not watch.claim_text:
        watch.claim_scope = watch.claim_relation = ""
    elif not watch.claim_scope:
        raise Refusal("INVALID_FIELD", "Say under which conditions the claim holds.", "claim_scope")
    elif not watch.claim_relation:
        raise Refusal("INVALID_FIELD", "Choose what you are looking for.", "claim_relation")
    write_revisions([watch], trigger="edited" if watch.pk else "written", by=by, now=now)


@transaction.atomic
def remove_watch(*, watch: Watch, by: Person, now: datetime) -> None:
    _lock_and_check(watch, by, watch.revision)
    watch.removed_at = now
    write_revisions([watch], trigger="removed", by=by, now=now)


def _lock_and_check(watch: Watch, by: Person, seen: int) -> None:
    if watch.person_id != by.pk:
        raise NotFound("watch")
    lock(by)
    if watch.pk and not watches_of(by).filter(pk=watch.pk, revision=seen).exists():
        raise Conflict("STALE_PAGE", "This watch changed after the page was loaded, so nothing was saved.")
