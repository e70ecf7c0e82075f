"""Time and peak memory of backup, export, erasure, pruning, the move to PostgreSQL and deleting an account.

    python -m tests.benchmarks.your_data [ITEMS]

The data is in SQLite. The move is measured if TEST_DATABASE_URL names a PostgreSQL server.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import django

FILL = """
from radar.rules.submissions import Submission
from radar.items.submitting import submit_items
batch = [Submission(text="word " * 40, non_interruptive=True)] * 500
for _ in range({batches}):
    submit_items(source=Source.objects.get(), submissions=batch, now=timezone.now())
"""
ERASE = """
from radar.data.erasure import erase_item
erase_item(by=Person.objects.get(), public_id=Item.objects.first().public_id, now=timezone.now())
"""
SCRUB = """
from personal.core.scrubbing import GATHER_FOR, finish_scrubs
finish_scrubs(now=timezone.now() + GATHER_FOR)
"""
PRUNE = """
from datetime import timedelta
from radar.data.retention import retentions_due
from radar.data.retention import prune, set_retention
person, later = Person.objects.get(), timezone.now() + timedelta(days=31)
InboxState.objects.filter(pk__lte={count}).update(tray="done", done_at=timezone.now())
set_retention(by=person, item_days=30, plan_days=30, now=timezone.now())
while retentions_due(later).exists():
    prune(person=person, now=later)
assert Pruning.objects.get().count == {count}
"""
DELETE = """
from personal.accounts.departure import delete_account
delete_account(person=Person.objects.get(), now=timezone.now())
"""


def script(code):
    return "shell", "-c", f"from django.utils import timezone\n{code}"


def measure(what, tactful, *arguments):
    start, command = time.perf_counter(), [*tactful.program, *map(str, arguments)]
    process = subprocess.Popen(command, env=tactful.env, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    assert status == 0, what
    seconds, processor = time.perf_counter() - start, used.ru_utime + used.ru_stime
    print(
        f"{what:26}{seconds:6.1f} s{processor:6.1f} s of processor{used.ru_maxrss / 1024:6.0f} MB", flush=True
    )


def main(items=100_000):
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.server import Installation, installation

    with tempfile.TemporaryDirectory() as name:
        tactful, copy = Installation(Path(name)), Path(name) / "tactful.backup"
        tactful.add_person()
        tactful.add_source("agent")
        measure("starting a command", tactful, *script(""))
        measure(f"sending {items:,} items", tactful, *script(FILL.format(batches=items // 500)))
        measure("backup", tactful, "backup", copy)
        print(f"The backup has {copy.stat().st_size / 1e6:.0f} MB.")
        measure("export", tactful, "export", "--person", "ada")
        measure("erasing an item", tactful, *script(ERASE))
        measure("rewriting the file", tactful, *script(SCRUB))
        measure("pruning a tenth of them", tactful, *script(PRUNE.format(count=items // 10)))
        measure("deleting the account", tactful, *script(DELETE))
        if os.environ.get("TEST_DATABASE_URL"):
            with installation(Path(name) / "moved") as moved:
                moved.run("migrate")
                measure("transfer to PostgreSQL", moved, "transfer", copy)
                measure("verify there", moved, "verify")
                measure("export there", moved, "export", "--person", "ada")
                measure("deleting the account there", moved, *script(DELETE))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
