from collections import defaultdict
from datetime import datetime
from typing import Any

from django.db import migrations

from personal.rules.checksums import digest

AT_ONCE = 500


def share_lists(apps: Any, schema_editor: Any) -> None:
    plans, rule_lists = (apps.get_model("personal", name).objects for name in ("Plan", "RuleList"))
    shared, holders = {}, defaultdict(list)
    for pk, person, ids in plans.values_list("pk", "person", "rule_ids").iterator(AT_ONCE):
        if (key := (person, digest(ids))) not in shared:
            shared[key] = rule_lists.create(person_id=person, digest=key[1], ids=ids).pk
        holders[shared[key]].append(pk)
    for rule_list, keys in holders.items():
        for start in range(0, len(keys), AT_ONCE):
            plans.filter(pk__in=keys[start : start + AT_ONCE]).update(rule_list=rule_list)


def count_uses(apps: Any, schema_editor: Any) -> None:
    plans, pruned, use = (apps.get_model("personal", name) for name in ("Plan", "PrunedUse", "Use"))
    uses: dict[tuple[int, int | None, str], list[Any]] = {}

    def add(
        person: int, source: int | None, record: str, count: int, first: datetime, last: datetime
    ) -> None:
        row = uses.get((person, source, record)) or [0, first, last]
        uses[person, source, record] = [row[0] + count, min(row[1], first), max(row[2], last)]

    for person, source, ids, at in plans.objects.values_list(
        "person", "source", "rule_ids", "created_at"
    ).iterator(AT_ONCE):
        for record in ids:
            add(person, source, record, 1, at, at)
    for each in pruned.objects.select_related("source", "belief", "declaration"):
        record = f"inf-{each.belief.number:03}" if each.belief else f"rule-{each.declaration.number:03}"
        add(each.source.person_id, each.source_id, record, each.plan_count, each.first_at, each.last_at)
    use.objects.bulk_create(
        use(person_id=person, source_id=source, record=record, plan_count=count, first_at=first, last_at=last)
        for (person, source, record), (count, first, last) in uses.items()
    )


class Migration(migrations.Migration):
    dependencies = [("personal", "0004_release_0_3_0")]

    operations = [migrations.RunPython(share_lists), migrations.RunPython(count_uses)]
