from typing import Any

from django.db import migrations, models

from personal.rules.search import searchable

ITEMS_A_READ = 200


def fill_search_text(apps: Any, schema_editor: Any) -> None:
    items = apps.get_model("radar", "Item").objects.using(schema_editor.connection.alias)
    unerased, last = items.filter(erased_at=None).order_by("pk").only("title", "text"), 0
    while batch := list(unerased.filter(pk__gt=last)[:ITEMS_A_READ]):
        for item in batch:
            item.search_text = searchable(item.title, item.text)
        items.bulk_update(batch, ["search_text"])
        last = batch[-1].pk


class Migration(migrations.Migration):
    dependencies = [
        ("radar", "0005_mark_replaced_items"),
    ]

    operations = [
        migrations.AddField(
            model_name="contextfact",
            name="ended_meetings",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="item",
            name="search_text",
            field=models.TextField(blank=True, editable=False),
        ),
        migrations.AddField(
            model_name="marks",
            name="came_despite",
            field=models.CharField(blank=True, max_length=16),
        ),
        migrations.AddField(
            model_name="marks",
            name="late_since",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="decision",
            name="muted_by",
            field=models.CharField(
                blank=True,
                choices=[
                    ("reopened", "you reopened it"),
                    ("unresolved", "relation not established"),
                    ("source", "sent as non-interruptive"),
                    ("boundary", "held back by your boundary"),
                    ("list_only", "its source is set to list only"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="decisionrevision",
            name="muted_by",
            field=models.CharField(
                blank=True,
                choices=[
                    ("reopened", "you reopened it"),
                    ("unresolved", "relation not established"),
                    ("source", "sent as non-interruptive"),
                    ("boundary", "held back by your boundary"),
                    ("list_only", "its source is set to list only"),
                ],
                max_length=10,
            ),
        ),
        migrations.RunPython(fill_search_text, migrations.RunPython.noop),
    ]
