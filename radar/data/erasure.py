from datetime import datetime

from django.db import transaction

from personal.beliefs.evidence import forget_typed
from personal.core.locks import lock
from personal.core.revisions import continue_from_last_revision
from personal.core.scrubbing import scrub_after_commit
from personal.models import Person
from radar.items.catching_up import lock_and_catch_up
from radar.items.decisions import revise, save_inbox_states
from radar.items.queries import item_of, with_ids
from radar.items.situation import labelled_facts
from radar.models import Bridge, Decision, Item


@transaction.atomic
def erase_item(*, by: Person, public_id: str, now: datetime) -> Item:
    """Its words go, with those of its bridges and the reply. A pending one is withdrawn, even if damaged."""
    lock_and_catch_up(by, now, first=with_ids(public_id))
    item = item_of(by, public_id)
    forget_typed(person=by, text=item.inbox_state.reply)
    item.erase_text(item.erased_at or now)
    item.save()
    item.bridges.filter(standing=Bridge.Standing.PROPOSED).delete()
    item.bridges.update(tracked_scope="", argument="")
    item.inbox_state.reply, item.inbox_state.replied_at, item.inbox_state.later_until = "", None, None

    if item.decision.pending:
        continue_from_last_revision(item.decision)
        item.decision.status = Decision.Status.WITHDRAWN
        revise([item], trigger=Decision.Trigger.ERASED, by=by, now=now)
    else:
        save_inbox_states([item])
    scrub_after_commit(now)
    return item


@transaction.atomic
def erase_fact_labels(*, by: Person, now: datetime) -> None:
    """Empty the `ref` of every context fact that a source has posted. The facts still count."""
    lock(by)
    if labelled_facts(by).update(ref=""):
        scrub_after_commit(now)
