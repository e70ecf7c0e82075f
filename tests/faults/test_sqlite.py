"""A full disk or a locked database gives a 503, leaves nothing half written, and passes."""

import resource
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import OperationalError

from config.sqlite.base import Queue, next_in_line
from tests.faults.load import every_decision
from tests.needs import lacking
from tests.server import wait_for


@pytest.fixture
def site(tactful):
    """A server on SQLite with one item due, a sender, and the person's browser."""
    if tactful.env["DATABASE_URL"]:
        pytest.skip("looks into SQLite's files")
    tactful.env["DJANGO_SETTINGS_MODULE"] = "tests.faults.impatient_settings"
    sender = tactful.add_source("agent")
    browser = tactful.start().signed_in()
    sender.post("items/", text="Sent in good times.", acts_within="20m")
    return tactful, sender, browser


def refuses_everything(tactful, sender, browser):
    batch = {"items": [{"text": "x" * 5000}] * 100}
    with ThreadPoolExecutor() as pool:
        sent = pool.submit(sender.session.post, f"{tactful.url}/api/v1/items/batch/", json=batch, timeout=60)
        page = browser.get(f"{tactful.url}/inbox/", timeout=60)
    refused = sent.result()
    assert (refused.status_code, refused.json()["code"], refused.headers["Retry-After"]) == (
        503,
        "UNAVAILABLE",
        "5",
    )
    assert page.status_code == 503
    assert "good times" not in page.text, "no text goes out without its receipt"


def recovers(tactful, sender, browser):
    assert [(each["revision"], each["presented"]) for each in every_decision(sender)] == [(1, False)]
    sender.post("items/", text="Sent afterwards.")
    assert "good times" in browser.get(f"{tactful.url}/inbox/", timeout=60).text
    assert tactful.run("verify").stdout == "Every checksum holds.\n"


def test_a_full_disk(site):
    if not hasattr(resource, "prlimit"):
        lacking("Linux, to limit the size of another process's files")
    pid, unlimited = site[0].process.pid, resource.RLIM_INFINITY
    # No file of the server's may now be written past its first pages.
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (8192, unlimited))
    refuses_everything(*site)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    recovers(*site)


@pytest.mark.slow
def test_a_full_disk_is_named_and_pages_that_write_no_receipt_keep_working(site):
    if not hasattr(resource, "prlimit"):
        lacking("Linux, to limit the size of another process's files")
    (tactful, sender, browser), unlimited = site, resource.RLIM_INFINITY
    resource.prlimit(tactful.process.pid, resource.RLIMIT_FSIZE, (8192, unlimited))
    # As it is some minutes later: no heartbeat was written, and there is something to catch up with.
    tactful.rows("DELETE FROM radar_heartbeat")
    tactful.rows("UPDATE radar_schedule SET wake_at = '2020-01-01'")
    tactful.rows("UPDATE personal_source SET last_seen_at = NULL")

    def get(path):
        response = browser.get(tactful.url + path, timeout=30)
        return response.status_code, "disk is full" in response.text

    assert [get("/healthz"), get("/inbox/"), get("/history/")] == [(503, True), (503, True), (200, True)]
    assert {get(path)[0] for path in ("/sources/", "/settings/", "/review/", "/watches/")} == {200}
    assert sender.get("source/")["name"] == "agent"
    refused = sender.session.post(f"{tactful.url}/api/v1/items/", json={"text": "Hello"}, timeout=30)
    assert "disk is full" in refused.json()["detail"]

    resource.prlimit(tactful.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    wait_for(lambda: get("/healthz") == (200, False), "the clock to write again")
    assert get("/history/") == (200, False)


def test_a_process_that_is_waiting_to_write_goes_before_the_one_that_has_just_written(tmp_path):
    with next_in_line(tmp_path, 1), pytest.raises(OperationalError, match="locked"):
        next_in_line(tmp_path, 0.01).__enter__()
    with next_in_line(tmp_path, 0):
        assert not list(tmp_path.iterdir())


def test_a_locked_database(site):
    with closing(sqlite3.connect(site[0].data_dir / "tactful.sqlite3", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        refuses_everything(*site)
    recovers(*site)


def test_writers_take_their_turns_in_order_and_one_that_gives_up_blocks_nobody():
    queue, order = Queue(), []
    first = queue.join(1)
    with pytest.raises(OperationalError, match="locked"):
        queue.join(0.01)

    def write(number):
        place = queue.join(30)
        order.append(number)
        queue.leave(place)

    writers = [threading.Thread(target=write, args=[number]) for number in range(5)]
    for waiting, writer in enumerate(writers, start=2):
        writer.start()
        wait_for(lambda waiting=waiting: len(queue._line) == waiting, "the writer to queue")
    queue.leave(first)
    for writer in writers:
        writer.join()
    assert order == [0, 1, 2, 3, 4]
