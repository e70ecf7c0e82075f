from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery


def mark_replaced(apps: Any, schema_editor: Any) -> None:
    """A question that a newer item had already replaced must take no answer after the upgrade."""
    items, marks = apps.get_model("radar", "Item").objects, apps.get_model("radar", "Marks").objects
    newer = items.exclude(key="").filter(
        source=OuterRef("source"), key=OuterRef("key"), pk__gt=OuterRef("pk")
    )
    replaced_at = Subquery(newer.order_by("pk").values("received_at")[:1])
    own = items.filter(pk=OuterRef("pk")).annotate(replaced_at=replaced_at).values("replaced_at")
    marks.exclude(item__key="").update(replaced_at=Subquery(own))


class Migration(migrations.Migration):
    dependencies = [("radar", "0004_answers_and_replaced_items")]

    operations = [migrations.RunPython(mark_replaced, migrations.RunPython.noop)]
