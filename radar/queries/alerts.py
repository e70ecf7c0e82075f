from collections.abc import Mapping
from datetime import datetime

from django.db.models import Value
from django.db.models.functions import Concat, Left, StrIndex

from personal.models import Source
from radar.models import Item
from radar.models.marks import AT_HAND
from radar.queries.items import items_without_text
from radar.rules.alerts import firing_of


def open_firings(source: Source, started_before: Mapping[str, datetime]) -> list[Item]:
    """The open items of each fingerprint that started before its time, or at no stated time."""
    # Starting from the trays keeps the cost apart from how many alerts there have ever been.
    still_open = Item.objects.filter(
        marks__person=source.person, marks__tray__in=AT_HAND, marks__cleared_at=None, marks__replaced_at=None
    )
    likely = still_open.alias(head=Left("key", StrIndex(Concat("key", Value("@")), Value("@")) - 1)).filter(
        head__in={fingerprint.partition("@")[0] for fingerprint in started_before}
    )
    found = []
    for pk, source_id, key in likely.values_list("pk", "source_id", "key"):
        fingerprint, started = firing_of(key)
        before = started_before.get(fingerprint)
        if source_id == source.pk and before and (started is None or started < before):
            found.append(pk)
    return list(items_without_text().in_bulk(found).values())
