from datetime import datetime

from django.db import transaction

from personal.models import Person
from personal.services.erasure import continue_from_last_revision
from personal.services.locks import lock
from personal.services.scrubbing import scrub_after_commit
from personal.services.typed import forget_typed
from radar.models import Bridge, Decision, Item
from radar.queries.context import labelled_facts
from radar.queries.items import item_of, with_ids
from radar.services.decisions import revise, save_marks
from radar.services.events import lock_and_catch_up


@transaction.atomic
def erase_item(*, by: Person, public_id: str, now: datetime) -> Item:
    """Its words go, with those of its bridges and the reply. A pending one is withdrawn, even if damaged."""
    lock_and_catch_up(by, now, first=with_ids(public_id))
    item = item_of(by, public_id)
    forget_typed(person=by, text=item.marks.reply)
    item.erase_text(item.erased_at or now)
    item.save()
    item.bridges.filter(standing=Bridge.Standing.PROPOSED).delete()
    item.bridges.update(tracked_scope="", argument="")
    item.marks.reply, item.marks.replied_at, item.marks.later_until = "", None, None

    if item.decision.pending:
        continue_from_last_revision(item.decision)
        item.decision.status = Decision.Status.WITHDRAWN
        revise([item], trigger=Decision.Trigger.ERASED, by=by, now=now)
    else:
        save_marks([item])
    scrub_after_commit(now)
    return item


@transaction.atomic
def erase_fact_labels(*, by: Person, now: datetime) -> None:
    """Empty the `ref` of every context fact that a source has posted. The facts still count."""
    lock(by)
    if labelled_facts(by).update(ref=""):
        scrub_after_commit(now)
