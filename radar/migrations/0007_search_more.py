from typing import Any

from django.db import migrations

from radar.rules.search_text import search_text_of

AT_ONCE = 200


def search_replies_and_visible_words(apps: Any, schema_editor: Any) -> None:
    items, last = apps.get_model("radar", "Item").objects, 0
    fields = ("title", "text", "format", "url", "choices", "tags", "search_text", "inbox_state__reply")
    while some := list(
        items.filter(pk__gt=last, erased_at=None)
        .order_by("pk")
        .values_list("pk", *fields, named=True)[:AT_ONCE]
    ):
        last = some[-1].pk
        for item in some:
            if (text := search_text_of(item, item.inbox_state__reply or "")) != item.search_text:
                items.filter(pk=item.pk).update(search_text=text)


class Migration(migrations.Migration):
    dependencies = [("radar", "0006_abbreviate_reasons")]

    operations = [migrations.RunPython(search_replies_and_visible_words, migrations.RunPython.noop)]
