"""A real server on a fresh database, and a client lean enough not to be what is measured."""

import http.client
import json
import shutil
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from config import data_folder
from personal.accounts.sources import add_source
from personal.models import Permission, Person
from radar.schedule.context import changing_facts
from tests.needs import ROOT
from tests.server import Installation

MESSAGE = ("The nightly backup finished with warnings. " * 5)[:200]


class Http:
    """One kept-alive connection to a server on this machine."""

    def __init__(self, port, **headers):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=300)
        self.headers = {name.replace("_", "-"): value for name, value in headers.items()}

    @classmethod
    def with_token(cls, port, token, **headers):
        return cls(port, Authorization=f"Bearer {token}", Content_Type="application/json", **headers)

    def send(self, path, body=None):
        body = json.dumps(body).encode() if isinstance(body, dict) else body
        self.connection.request("GET" if body is None else "POST", path, body, self.headers)
        response = self.connection.getresponse()
        content = response.read()
        assert response.status in (200, 201, 202), (path, response.status, content[:300])
        return content


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(rounds, **works):
    """The median time of each, in ms. They take turns, so that a busy moment falls on all alike."""
    times = {name: [] for name in works}
    for _ in range(rounds + 3):
        for name, work in works.items():
            times[name].append(seconds(work) * 1000)
    return {name: statistics.median(taken[3:]) for name, taken in times.items()}


def row(work, measured, reached=None):
    print(f"| {work} | {measured} | {'' if reached is None else 'yes' if reached else 'no'} |", flush=True)


def peer(name):
    return shutil.which(name, path=ROOT / ".tools" / "bin") or shutil.which(name)


@contextmanager
def process(command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as running:
        try:
            yield running
        finally:
            running.terminate()


@contextmanager
def installed():
    """A new installation on SQLite, which this process can seed through the services. It isn't started."""
    with tempfile.TemporaryDirectory() as folder:
        tactful = Installation(Path(folder))
        tactful.env["DJANGO_SETTINGS_MODULE"] = "tests.benchmarks.speed.settings"
        tactful.env.update(TACTFUL_RATE_LIMIT="off", TACTFUL_MAX_OPEN_ITEMS="off")
        data_folder.make(tactful.data_dir)
        use_database_of(tactful)
        call_command("migrate", run_syncdb=True, verbosity=0)
        try:
            yield tactful
        finally:
            tactful.stop()
            connection.close()


def use_database_of(tactful):
    connection.close()
    connection.settings_dict["NAME"] = tactful.data_dir / "tactful.sqlite3"


def person_with_source(name="ada", kind="system"):
    """Someone who is free without a calendar, and a source of theirs with its token."""
    now = timezone.now()
    person = Person.objects.create(username=name, is_staff=True, is_superuser=True)
    with changing_facts(person, by=person, now=now):
        type(person.schedule).objects.filter(person=person).update(free_without_calendar=True)
    permissions = Permission.values if kind == "system" else None
    return add_source(person=person, name=kind, kind=kind, permissions=permissions, now=now)
