"""Deleting any number of rows in bounded memory, for pruning and for leaving."""

from itertools import islice
from typing import Any

from django.db.models import QuerySet

ROWS_A_DELETE = 500


def delete_rows(rows: QuerySet[Any]) -> None:
    """Delete them and what cascades from them. History doesn't cascade, so delete that first.

    `delete` loads the rows whose cascades it follows, so it gets a few at a time, without their text.
    Newest go first, since a rule can't go before the version that replaced it.
    """
    keys = rows.order_by("-pk").values_list("pk", flat=True).iterator()
    while some := list(islice(keys, ROWS_A_DELETE)):
        rows.model._base_manager.filter(pk__in=some).only("pk").delete()
