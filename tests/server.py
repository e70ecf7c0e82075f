"""The real `tactful` command, with a data folder (and on PostgreSQL a database) of its own."""

import os
import re
import secrets
import shutil
import socket
import sqlite3
import subprocess
import sysconfig
import time
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import requests

from tests.factories import PASSWORD
from tests.needs import lacking


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, what, seconds=30):
    """Poll until `condition` gives something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


class Installation:
    def __init__(self, folder, database_url=""):
        self.data_dir, self.log = folder / "data", folder / "server.log"
        self.program = [str(Path(sysconfig.get_path("scripts")) / "tactful")]
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        dropped = ("DJANGO_SETTINGS_MODULE", "PYTHONDONTWRITEBYTECODE")
        self.env = {name: value for name, value in os.environ.items() if name not in dropped}
        self.env.update(
            TACTFUL_DATA_DIR=str(self.data_dir), DATABASE_URL=database_url, TACTFUL_PASSWORD=PASSWORD
        )
        self.process = None

    def run(self, *arguments, check=True, **options):
        command = [*self.program, *map(str, arguments)]
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=120, **options)
        assert not check or done.returncode == 0, done.stderr
        return done

    def add_person(self, name="ada", *options):
        self.run("person", "add", name, "--free-without-calendar", "--skip-checks", *options)

    def add_source(self, name, kind="model", *options, person="ada"):
        added = self.run("source", "add", name, "--person", person, "--kind", kind, "--skip-checks", *options)
        return Sender(self.url, added.stdout.strip())

    def signed_in(self, name="ada"):
        """A browser's session, whose POSTs pass the CSRF check. It has opened no page that presents items."""
        session, login = requests.Session(), f"{self.url}/login/"
        session.get(login, timeout=30)
        form = {
            "username": name,
            "password": PASSWORD,
            "csrfmiddlewaretoken": session.cookies["tactful_csrf"],
        }
        assert session.post(login, form, allow_redirects=False, timeout=30).status_code == 302
        session.headers["X-CSRFToken"] = session.cookies["tactful_csrf"]
        return session

    def rows(self, query):
        """Straight from the database, since a request would do the clock's work for it."""
        url = self.env["DATABASE_URL"]
        connection = psycopg.connect(url) if url else sqlite3.connect(self.data_dir / "tactful.sqlite3")
        with closing(connection), connection:
            return connection.execute(query).fetchall()

    def start(self, *options):
        with self.log.open("a") as log:
            command = [*self.program, "serve", "--port", str(self.port), *options]
            self.process = subprocess.Popen(command, env=self.env, stdout=log, stderr=log)
        wait_for(self._answers, "the server", seconds=90)
        return self

    def peak_memory(self):
        """The most that the server has held so far, in MB. Only Linux tells."""
        status = Path(f"/proc/{self.process.pid}/status")
        if not status.exists():
            lacking("Linux, to read another process's memory")
        return int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) / 1024

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            self.process.wait(timeout=60)

    def _answers(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            requests.get(f"{self.url}/healthz", timeout=10)
        except requests.ConnectionError:
            return False
        return True


class Sender:
    """A source calling a running server."""

    def __init__(self, url, token):
        self.url, self.token = url, token
        self.session = requests.Session()
        self.session.headers["Authorization"] = f"Bearer {token}"

    def get(self, path):
        return self._json(self.session.get(f"{self.url}/api/v1/{path}", timeout=30))

    def post(self, path, **body):
        return self._json(self.session.post(f"{self.url}/api/v1/{path}", json=body, timeout=30))

    def report_meeting(self, **time_left):
        """Returns its end. Report a long one, and cut it short when the test is ready for it to end."""
        ends = datetime.now(UTC) + timedelta(**time_left)
        meeting = {"key": "calendar_state", "value": "in_meeting", "ref": "test", "until": ends.isoformat()}
        self.post("context/", facts=[meeting])
        return ends

    def _json(self, response):
        assert response.ok, response.text
        return response.json()


@contextmanager
def installation(folder, copy_of=None):
    """Empty, or with a copy of the data of another that isn't running. Copying is quicker than migrating."""
    with fresh_database(template=copy_of and copy_of.env["DATABASE_URL"]) as url:
        installed = Installation(folder, url)
        if copy_of:
            shutil.copytree(copy_of.data_dir, installed.data_dir)
        try:
            yield installed
        finally:
            installed.stop()


@contextmanager
def fresh_database(template=None):
    """A new database's URL where the tests run on PostgreSQL, and otherwise none, for SQLite."""
    if not (url := os.environ.get("TEST_DATABASE_URL")):
        yield ""
        return
    name = f"tactful_{secrets.token_hex(6)}"
    source = urlsplit(template).path.removeprefix("/") if template else "DEFAULT"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {source}")
    try:
        yield urlsplit(url)._replace(path=f"/{name}").geturl()
    finally:
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
