"""A real server, a calendar on another, and a real ntfy."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from config.demo.script import calendar_file
from radar.rules.intervals import Interval
from tests.loopback import http_server, ntfy_server
from tests.server import wait_for


def serve_meeting(calendars, **time_left):
    now = datetime.now(UTC).replace(microsecond=0)
    ends = now + timedelta(**time_left)
    calendars.serve(calendar_file([Interval(now - timedelta(hours=1), ends)]))
    return ends


def form_poster(server):
    browser = server.signed_in()

    def post(path, **fields):
        response = browser.post(server.url + path, fields, allow_redirects=False, timeout=60)
        assert response.status_code == 302, response.text

    return post


@pytest.mark.slow
def test_five_items_in_a_meeting_are_one_message_when_it_ends(server):
    with ntfy_server() as ntfy, http_server() as calendars:
        agent, post = server.add_source("agent"), form_poster(server)
        post("/settings/nudges/", url=ntfy.channel("ada"))
        serve_meeting(calendars, minutes=5)
        post("/settings/calendars/", url=calendars.url("/work.ics"))

        # Too close a deadline for a digest to serve, whatever the hour.
        sent = [agent.post("items/", text=f"Item {n}", acts_within="20m") for n in range(5)]
        assert [(item["mode"], item["due"]) for item in sent] == [("QUEUE", False)] * 5

        # The meeting is cut short, and saving these settings has the clock read the calendar again.
        ends = serve_meeting(calendars, seconds=4)
        post("/settings/calendars/what-counts/", email="ada@example.org")

        wait_for(lambda: ntfy.messages("ada"), "the nudge", seconds=60)
        # The job looks every second, so a nudge for each item would be under way by now.
        time.sleep(2)
        read = [agent.get(f"items/{item['id']}/") for item in sent]
        server.stop()
        (message,) = ntfy.messages("ada")

    assert message["time"] >= ends.timestamp()
    assert message["title"] == "5 items for you"
    *labels, link = message["message"].split("\n")
    assert labels == [f"Item {n}" for n in range(5)]
    assert link.startswith(f"{server.url}/inbox/?since=")
    assert [(item["status"], item["due"], item["presented"], item["receipts"]["human"]) for item in read] == [
        ("PENDING", True, False, [])
    ] * 5
