"""How long a 0.1.0 database of 100,000 items takes to upgrade: `python -m tests.benchmarks.upgrade`.

0.1.0's own code, from the git history, makes the database. Run it under `.ci/with-postgres` for PostgreSQL.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import django

RELEASE = "5c65d86"
ITEMS = 100_000
FILL = f"""
from datetime import timedelta
from django.utils import timezone
from personal.models import Source
from radar.rules.submissions import Submission
from radar.services.items import submit_items
source, text = Source.objects.get(), ("The nightly backup finished with warnings. " * 5)[:200]
for start in range(0, {ITEMS}, 500):
    keys = (f"job-{{number}}" if number % 2 else "" for number in range(start, start + 500))
    batch = [Submission(text=text, key=key, acts_within=timedelta(hours=2)) for key in keys]
    submit_items(source=source, submissions=batch, now=timezone.now())
"""
TABLES = ("radar_item", "radar_decision", "radar_decisionrevision", "radar_marks")


def main(folder):
    from tests.needs import ROOT
    from tests.server import installation

    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    with installation(folder) as tactful:
        today, tactful.program = tactful.program, [sys.executable, str(folder / "manage.py")]
        tactful.add_person()
        tactful.add_source("script", "system")
        subprocess.run([*tactful.program, "shell", "-v0", "-c", FILL], env=tactful.env, check=True)
        assert tactful.rows("SELECT name FROM django_migrations WHERE app = 'radar'") == [("0001_initial",)]

        start = time.perf_counter()
        subprocess.run([*today, "migrate", "-v0"], env=tactful.env, check=True)
        print(f"{ITEMS:,} items were upgraded in {time.perf_counter() - start:.0f} s.", flush=True)
        assert [tactful.rows(f"SELECT COUNT(*) FROM {table}") for table in TABLES] == [[(ITEMS,)]] * 4
        subprocess.run([*today, "verify"], env=tactful.env, check=True)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
