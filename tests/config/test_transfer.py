"""The target is the tests' database, so this is the move to PostgreSQL when they run there."""

import sqlite3
from contextlib import closing

import pytest
from django.core.management import CommandError, call_command

from personal.models import Person
from tests.config.databases import sqlite_file
from tests.factories import PersonFactory
from tests.populated import all_rows, populate


def records():
    apps = ("personal", "radar", "sessions")
    return {model: rows for model, rows in all_rows().items() if model._meta.app_label in apps}


@pytest.fixture
def old(tmp_path, django_db_blocker, time):
    """A file with a person in it, and the rows that it holds."""
    time.go("14:40:00.123456")
    path = tmp_path / "an old #1?.sqlite3"
    with django_db_blocker.unblock(), sqlite_file(tmp_path / "live.sqlite3"):
        agent, _ = populate(PersonFactory(name="ada"))
        agent.created("items/batch/", {"items": [{"text": "One of many: 日本語 🙂"}] * 450})
        call_command("backup", path)
        return path, records()


def test_every_row_arrives_and_new_ones_follow_on(old, db):
    path, rows = old
    call_command("transfer", path)

    assert records() == rows
    populate(PersonFactory(name="eve"))
    call_command("verify")
    with pytest.raises(CommandError, match="has an account already"):
        call_command("transfer", path)


def test_a_file_that_doesnt_fit_copies_nothing(old, db, tmp_path):
    path, _ = old
    (tmp_path / "notes.txt").write_text("Not a database, whatever its length. " * 10)

    def refused(file, cause):
        with pytest.raises(CommandError, match=cause):
            call_command("transfer", file)
        assert not Person.objects.exists()

    refused(tmp_path / "missing", "no file")
    refused(tmp_path / "notes.txt", "not a database")
    with closing(sqlite3.connect(path, isolation_level=None)) as file:
        file.execute("DROP TABLE radar_marks")
        refused(path, "Nothing was copied")
        file.execute("DELETE FROM django_migrations WHERE app = 'radar'")
        refused(path, "isn't from this version")
