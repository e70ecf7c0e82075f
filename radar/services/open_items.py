"""The limit on how many of one source's items may be waiting or due."""

from collections.abc import Sequence

from django.conf import settings

from personal.models import Source
from personal.rules.refusal import TooManyOpen
from radar.models import Item, Tray

OPEN = (Tray.WAITING, Tray.DUE)


def open_limit() -> int | None:
    """None if it is off. A setting that can't be read raises ValueError."""
    given = settings.MAX_OPEN_ITEMS.strip().lower()
    if given == "off":
        return None
    if (limit := int(given.replace(",", ""))) < 1:
        raise ValueError(given)
    return limit


def count_open(items: Sequence[Item]) -> int:
    return sum(item.marks.tray in OPEN for item in items)


def check_limit(source: Source, last_id: int) -> None:
    """Refuse, and so undo, what a source has just added if that leaves it over the limit.

    Counting for each item would slow every sender. Ids only rise, so a source has added at most as many items
    as the id has risen since its last count, and isn't counted again until that could be too many.
    """
    limit = open_limit()
    if limit is None or last_id + source.open_items_offset <= limit:
        return
    count = source.person.marks.filter(tray__in=OPEN, item__source=source).count()
    if count > limit:
        raise TooManyOpen(limit)
    row, source.open_items_offset = Source.objects.filter(pk=source.pk), count - last_id
    row.update(open_items_offset=source.open_items_offset)
    if count <= limit // 2:
        # The flood is over, so another would be news.
        row.filter(flood=Source.Flood.TOLD).update(flood="")
