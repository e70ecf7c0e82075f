"""Erased words leave the database's files, with a server running on them."""

import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from personal.core import scrubbing
from personal.core.scrubbing import unfinished_scrubs
from radar.clock import SCRUBS
from radar.data import retention
from radar.items.situation import situation_at
from tests.clients import Api, Pages
from tests.config.databases import sqlite_file
from tests.factories import PASSWORD, PersonFactory
from tests.populated import populate, tables_holding, wordy_item

WORD = "zanzibar"
LATER = "Copies may stay"

on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="looks into SQLite's files")


def files_holding(folder, word=WORD):
    return [path.name for path in folder.iterdir() if word.encode() in path.read_bytes()]


@pytest.fixture
def folder(tmp_path, django_db_blocker, time):
    with django_db_blocker.unblock(), sqlite_file(tmp_path / "tactful.sqlite3"):
        yield tmp_path


@pytest.fixture
def ada(folder):
    return Pages(PersonFactory(name="ada"))


@pytest.fixture
def erase(ada):
    item = Api(person=ada.person).submit(**wordy_item(WORD))
    return lambda: ada.act(f"/items/{item['id']}/erase/")


def let_the_clock_run(time, clock):
    for scrub in SCRUBS.due(time.go(clock)):
        SCRUBS.run(scrub)


@on_sqlite
def test_a_copy_in_the_unused_part_of_a_page_goes_too(folder, erase):
    """SQLite leaves these when it moves rows between pages, in spite of secure_delete."""
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA secure_delete = OFF")
        cursor.execute("UPDATE personal_source SET name = %s", [WORD * 10])
        cursor.execute("UPDATE personal_source SET name = 'agent'")
        cursor.execute("PRAGMA secure_delete = ON")
    assert LATER not in erase()
    assert files_holding(folder) == []


@on_sqlite
def test_a_reader_delays_it_the_person_is_told_and_the_clock_finishes_it(folder, ada, erase, time):
    with closing(sqlite3.connect(folder / "tactful.sqlite3")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM radar_item")
        assert LATER in erase()
        let_the_clock_run(time, "14:41")
        assert files_holding(folder)
        assert "hasn't finished clearing" in ada.text("/settings/your-data/")

        reader.rollback()
        let_the_clock_run(time, "14:42")
        assert files_holding(folder) == []
    assert "hold no erased words" in ada.text("/settings/your-data/")


@on_sqlite
def test_a_large_file_is_left_to_the_clock(folder, erase, time, monkeypatch):
    monkeypatch.setattr(scrubbing, "REWRITE_AT_ONCE_BYTES", 0)
    assert LATER in erase()
    let_the_clock_run(time, "14:49")
    assert unfinished_scrubs().exists()
    let_the_clock_run(time, "14:50")
    assert not unfinished_scrubs().exists()
    assert files_holding(folder) == []


@on_sqlite
@pytest.mark.parametrize(("heard_until", "done_by"), [("15:00", ("15:20", 15)), (None, ("14:40", 16))])
def test_a_long_rewrite_waits_for_a_quiet_moment_but_for_a_day_at_most(
    ada, erase, time, monkeypatch, heard_until, done_by
):
    monkeypatch.setattr(scrubbing, "REWRITE_AT_ONCE_BYTES", 0)
    erase()
    ada.person.sources.update(last_seen_at=time.at(heard_until) if heard_until else time.at(*done_by))
    let_the_clock_run(time, "15:05")
    assert unfinished_scrubs().exists()
    scrubbing.finish_scrubs(now=time.go(*done_by))
    assert not unfinished_scrubs().exists()


@on_sqlite
def test_a_deleted_account_leaves_nothing_in_the_files(folder, ada):
    leaving = PersonFactory(name=WORD)
    populate(leaving)
    assert files_holding(folder)
    assert LATER not in Pages(leaving).post("/settings/your-data/", {"password": PASSWORD}, follow=True).text
    assert files_holding(folder) == []


@on_sqlite
def test_the_words_leave_the_data_folder_of_a_running_server(server):
    agent, browser = server.add_source("agent"), server.signed_in()
    page = f"/items/{agent.post('items/', **wordy_item(WORD))['id']}/"
    agent.post("items/batch/", items=[{"text": f"Another item, number {n}."} for n in range(200)])
    assert files_holding(server.data_dir)

    assert "Its words are erased." in browser.post(f"{server.url}{page}erase/").text

    assert files_holding(server.data_dir) == []
    assert files_holding(server.data_dir, "number 199")
    server.run("verify")


@pytest.mark.skipif(connection.vendor != "postgresql", reason="looks into PostgreSQL's statistics")
def test_the_clock_clears_postgresqls_samples(transactional_db, person, pages, agent):
    def sampled():
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT count(*) FROM pg_stats WHERE histogram_bounds::text LIKE %s", [f"%{WORD}%"]
            )
            return cursor.fetchone()[0]

    item = agent.submit(WORD)
    agent.submit("Another item.")
    connection.cursor().execute("ANALYZE radar_item")
    assert sampled()

    assert LATER in pages.act(f"/items/{item['id']}/erase/")
    scrubbing.finish_scrubs(now=timezone.now() + timedelta(minutes=10))

    assert not sampled()
    assert not unfinished_scrubs().exists()


@on_sqlite
def test_pruned_words_leave_the_files_with_one_rewrite_for_all_the_steps(folder, ada, time, monkeypatch):
    agent = Api(person=ada.person)
    for _ in range(3):
        agent.submit(f"More on {WORD}. " * 500, valid_until="2020-01-01")
    ada.act("/settings/your-data/retention/", item_days=30)
    monkeypatch.setattr(retention, "RECORDS_A_STEP", 1)
    now = timezone.now() + timedelta(days=31)

    with CaptureQueriesContext(connection) as queries:
        retention.prune(person=ada.person, now=now)
    statements = [query["sql"] for query in queries]
    assert "hasn't finished clearing" in ada.text("/settings/your-data/")
    with CaptureQueriesContext(connection) as queries:
        scrubbing.finish_scrubs(now=now + scrubbing.GATHER_FOR)

    assert "VACUUM" not in statements
    assert [query["sql"] for query in queries].count("VACUUM") == 1
    assert not unfinished_scrubs().exists()
    assert files_holding(folder) == []


@on_sqlite
def test_a_facts_label_stays_out_of_revisions_and_can_be_erased(folder, ada):
    monitor, erase = Api(person=ada.person, trusted=True), "/settings/your-data/erase-labels/"
    monitor.created(
        "context/", {"facts": [{"key": "calendar_state", "value": "in_meeting", "ref": f"<{WORD}>"}]}
    )
    monitor.submit(acts_within="3h")
    assert tables_holding(WORD) == ["radar_contextfact"]
    assert monitor.client.post(erase).url.startswith("/login/")
    Pages(PersonFactory()).act(erase)
    assert f"&lt;{WORD}&gt;" in ada.text("/settings/your-data/")

    ada.act(erase)

    assert files_holding(folder) == []
    assert erase not in ada.forms("/settings/your-data/")
    assert situation_at(ada.person, timezone.now()).costly_because == "calendar_state"
