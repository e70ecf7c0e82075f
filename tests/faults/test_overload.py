"""One bad sender, against a real server."""

import socket
from contextlib import ExitStack, suppress

import pytest
import requests

from tests.server import wait_for

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(shared_tactful):
    sender = shared_tactful.add_source("loop", "system", "--allow", "submit,context")
    return shared_tactful.start(), sender


def test_a_backlog_of_long_items_is_released_in_little_memory(site):
    tactful, sender = site
    sender.report_meeting(minutes=10)
    for _ in range(60):
        sender.post("items/batch/", items=[{"text": "word " * 20_000, "acts_within": "20m"}] * 10)
    before = tactful.peak_memory()

    sender.report_meeting(seconds=1)
    due = "SELECT count(*) FROM radar_marks WHERE tray = 'due'"
    wait_for(lambda: tactful.rows(due) == [(600,)], "the release")
    assert tactful.peak_memory() - before < 25, "their text alone is 60 MB"


def test_with_200_uploads_stalled_everything_else_answers(site):
    tactful, sender = site
    browser, before = tactful.signed_in(), tactful.peak_memory()
    start = (
        f"POST /api/v1/items/ HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {sender.token}\r\n"
        f"Content-Length: 5000000\r\n\r\n{' ' * 1_500_000}"
    ).encode()
    with ExitStack() as stack:
        for _ in range(200):
            stalled = stack.enter_context(socket.create_connection(("127.0.0.1", tactful.port), timeout=10))
            with suppress(ConnectionError):
                stalled.sendall(start)
        assert requests.get(f"{tactful.url}/healthz", timeout=5).text == "ok\n"
        assert browser.get(f"{tactful.url}/sources/", timeout=5).ok
        assert sender.post("items/", text="Still there?")["id"]
    assert tactful.peak_memory() - before < 120, "300 MB was sent"
