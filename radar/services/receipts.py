"""Human receipts. Only a page view may call this: no model's receipt or nudge stands in for one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction

from personal.models import Person
from personal.rules.resolutions import Resolution
from radar.models import Decision, HumanReceipt, Item, Marks
from radar.queries.items import items
from radar.rules.questions import Question
from radar.services.decisions import quarantine_damaged, revise, save_marks
from radar.services.events import lock_and_catch_up


@dataclass(frozen=True)
class Shown:
    """One text of one item, as a page was made from it."""

    item: Item
    resolution: str

    @classmethod
    def on_card(cls, item: Item) -> "Shown":
        """As short as was decided, except that nobody should have to answer a shortened question."""
        whole = item.is_question or item.decision.withheld
        return cls(item, Resolution.SOURCE if whole else item.decision.resolution)

    @property
    def text(self) -> str:
        return self.item.text_at(self.resolution)

    @property
    def shortened(self) -> bool:
        return self.resolution != Resolution.SOURCE


def record_presentation(
    *, person: Person, shown: Sequence[Shown], page: HumanReceipt.Page, now: datetime
) -> bool:
    """Write the receipts for a page that is ready to send. False means: it is out of date, make it again."""
    return _all_recorded(shown) or _record(person, shown, page, now)


@transaction.atomic
def _record(person: Person, shown: Sequence[Shown], page: HumanReceipt.Page, now: datetime) -> bool:
    lock_and_catch_up(person, now)
    current = items().in_bulk({each.item.pk for each in shown})
    if any(
        each.item.pk not in current or _state(each.item) != _state(current[each.item.pk]) for each in shown
    ):
        return False

    written = _receipts_of(current)
    receipts = {
        (each.item.pk, digest): HumanReceipt(
            person=person,
            item=each.item,
            revision=each.item.decision.revision,
            resolution=each.resolution,
            digest=digest,
            page=page,
            presented_at=now,
        )
        for each in shown
        if (each.item.pk, digest := each.item.digest_at(each.resolution)) not in written
    }
    HumanReceipt.objects.bulk_create(receipts.values())

    news = [item for item in current.values() if _is_news(item)]
    for item in news:
        item.marks.presented_at = item.marks.presented_at or now
        item.marks.asking_since = None
    intact = quarantine_damaged(news)
    if len(intact) < len(news):
        Marks.objects.filter(item__in=news, presented_at=None).update(presented_at=now)
    delivered = [item for item in intact if item.decision.pending]
    save_marks([item for item in intact if not item.decision.pending])
    for item in delivered:
        item.decision.status = Decision.Status.DELIVERED
    revise(delivered, trigger=Decision.Trigger.PRESENTED, by=person, now=now)
    return True


def _all_recorded(shown: Sequence[Shown]) -> bool:
    """A page that only shows again what was shown before has nothing to write, and needs no lock."""
    if any(_is_news(each.item) for each in shown):
        return False
    written = _receipts_of({each.item.pk for each in shown})
    return all((each.item.pk, each.item.digest_at(each.resolution)) in written for each in shown)


def _receipts_of(pks: Collection[int]) -> set[tuple[int, str]]:
    return set(HumanReceipt.objects.filter(item__in=pks).values_list("item_id", "digest"))


def _state(item: Item) -> tuple[int, Question]:
    return item.decision.revision, item.marks.question


def _is_news(item: Item) -> bool:
    return item.decision.pending or item.marks.presented_at is None or item.marks.asking_since is not None
