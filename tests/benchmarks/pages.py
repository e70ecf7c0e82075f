"""How long the inbox, History and This week take, with and without years of closed items behind them.

    python -m tests.benchmarks.pages [REVISIONS]

It runs on SQLite, in this process, on the demo's afternoon. One day's items go through the real services and
are then copied in SQL to each earlier day, which takes seconds where the services would take many minutes.
The copies' checksums don't hold, and that changes no query.
"""

import os
import statistics
import sys
import time
from datetime import timedelta

import django

A_DAY = 200
REPEATS = 7
PATHS = [
    *("/inbox/", "/inbox/count/", "/inbox/today/", "/inbox/withheld/", "/week/", "/history/"),
    *("/history/?words=nowhere", "/history/?words=nirgendwö", "/history/?outcome=interrupted"),
    *("/history/?outcome=later", "/history/?source=1", "/history/?scope=nowhere"),
]


def one_closed_day(person, now):
    """Three revisions for each item that is held, shown and done, and one for each that is withheld."""
    from config.demo.script import Sender, scripted_time
    from radar.inbox.acts import mark_done
    from radar.inbox.presenting import Shown, record_presentation
    from radar.items.queries import items_of
    from radar.models import HumanReceipt
    from radar.rules.context import Key
    from radar.schedule import context

    with scripted_time(now):
        context.declare(by=person, key=Key.FOCUS_MODE, value="blockers_only", until=None, now=now)
        sent = [
            {"text": f"Build {n} passed. " * 30, "acts_within": "20m"}
            | ({} if n % 10 else {"valid_until": "2020-01-01"})
            for n in range(A_DAY)
        ]
        Sender(person, "builds", "system").post("items/batch", items=sent)
        context.end_declaration(by=person, key=Key.FOCUS_MODE, now=now)
    day = items_of(person).filter(source__name="builds")
    shown = [Shown(item, "SOURCE") for item in day.filter(inbox_state__tray="due")]
    record_presentation(person=person, shown=shown, page=HumanReceipt.Page.INBOX, now=now)
    mark_done(by=person, public_ids=[each.item.public_id for each in shown], now=now)
    return day.earliest("pk").pk


def copy_to_earlier_days(first, revisions):
    from django.db import connection, transaction

    from radar.models import Decision, InboxState, Item

    history = Decision.history.model
    days = revisions // history.objects.filter(item_id__gte=first).count() + 1
    # Older items have lower ids, as they would have had.
    earlier = {
        "public_id": "public_id || day",
        "history_id": "NULL",
        **{name: f"{name} - day * 1000" for name in ("id", "item_id")},
        **{name: f"datetime({name}, -day || ' days')" for name in ("received_at", "revised_at")},
    }
    with transaction.atomic(), connection.cursor() as cursor:
        for model, key in (
            (Item, "id"),
            (Decision, "item_id"),
            (InboxState, "item_id"),
            (history, "item_id"),
        ):
            table, columns = model._meta.db_table, [field.column for field in model._meta.concrete_fields]
            names = ", ".join(f'"{name}"' for name in columns)
            values = ", ".join(earlier.get(name, f'"{name}"') for name in columns)
            cursor.execute(
                f"WITH RECURSIVE days(day) AS (SELECT {days} UNION SELECT day - 1 FROM days WHERE day > 1) "
                f"INSERT INTO {table} ({names}) SELECT {values} FROM days CROSS JOIN {table} "
                f"WHERE {key} >= {first}"
            )
    return f"{Item.objects.count():,} items, {history.objects.count():,} revisions"


def milliseconds(visitor, path):
    def once():
        start = time.perf_counter()
        visitor.open(path)
        return 1000 * (time.perf_counter() - start)

    return statistics.median(once() for _ in range(REPEATS))


def main(revisions=1_000_000):
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.demo.settings"
    django.setup()
    from django.utils import timezone

    from config.database import prepare_database
    from config.demo.afternoon import seed_afternoon
    from config.demo.script import Visitor

    prepare_database(create=True)
    now = timezone.now() - timedelta(seconds=1)
    person = seed_afternoon(password="a long enough password", meeting_ended=True, now=now).person
    first, visitor = one_closed_day(person, now), Visitor(person)
    before = [milliseconds(visitor, path) for path in PATHS]
    print(f"Median of {REPEATS}, in ms: one day, then {copy_to_earlier_days(first, int(revisions))}")
    for path, one_day in zip(PATHS, before, strict=True):
        print(f"{path:32} {one_day:6.0f} {milliseconds(visitor, path):6.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
