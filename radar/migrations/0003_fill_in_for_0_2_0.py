"""What 0.2.0 stores about items that 0.1.0 didn't. None of it is under a checksum."""

from datetime import UTC, datetime
from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from personal.rules.search import searchable

ITEMS_A_READ = 200


def mark_replaced(apps: Any, schema_editor: Any) -> None:
    """A question that a newer item had already replaced must take no answer after the upgrade."""
    items, marks = apps.get_model("radar", "Item").objects, apps.get_model("radar", "Marks").objects
    newer = items.exclude(key="").filter(
        source=OuterRef("source"), key=OuterRef("key"), pk__gt=OuterRef("pk")
    )
    replaced_at = Subquery(newer.order_by("pk").values("received_at")[:1])
    own = items.filter(pk=OuterRef("pk")).annotate(replaced_at=replaced_at).values("replaced_at")
    marks.exclude(item__key="").update(replaced_at=Subquery(own))


def mark_replies_read(apps: Any, schema_editor: Any) -> None:
    """Nothing recorded whether a source had read its answer, and an old yes mustn't serve a new asking."""
    apps.get_model("radar", "Marks").objects.exclude(reply="").update(reply_read_at=timezone.now())


def copy_deadlines(apps: Any, schema_editor: Any) -> None:
    acts_by = apps.get_model("radar", "Item").objects.filter(pk=OuterRef("pk")).values("acts_by")
    at_hand = ("due", "missed", "shown", "waiting", "available", "later")
    apps.get_model("radar", "Marks").objects.filter(tray__in=at_hand).update(
        deadline=Coalesce(Subquery(acts_by), datetime(9000, 1, 1, tzinfo=UTC))
    )


def fill_search_text(apps: Any, schema_editor: Any) -> None:
    items = apps.get_model("radar", "Item").objects
    unerased, last = items.filter(erased_at=None).order_by("pk").only("title", "text"), 0
    while batch := list(unerased.filter(pk__gt=last)[:ITEMS_A_READ]):
        for item in batch:
            item.search_text = searchable(item.title, item.text)
        items.bulk_update(batch, ["search_text"])
        last = batch[-1].pk


class Migration(migrations.Migration):
    dependencies = [("radar", "0002_release_0_2_0")]
    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (mark_replaced, mark_replies_read, copy_deadlines, fill_search_text)
    ]
