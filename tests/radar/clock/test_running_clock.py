"""The real server and its clock, with a calendar and a feed on this machine."""

import pytest

from tests.radar.calendars.ical_files import calendar
from tests.radar.files import entry, opml, rss
from tests.server import wait_for


def post(session, path, files=None, **data):
    assert session.post(path, data, files=files, allow_redirects=False, timeout=60).status_code == 302


def test_a_calendar_that_hangs_delays_neither_a_release_nor_a_feed(server, site):
    agent = server.add_source("agent", "system", "--allow", "submit,read,context")
    page, session = f"{server.url}/settings/calendars/", server.signed_in()
    site.serve(calendar(), path="/slow")
    post(session, page, url=site.url("/slow"))
    site.hang(path="/slow")
    try:
        post(session, f"{page}what-counts/", email="ada@example.org")
        wait_for(lambda: len(site.requests) == 2, "the clock to fetch the calendar")

        agent.report_meeting(minutes=5)
        held = agent.post("items/", text="Ready for review.", acts_within="10m")
        assert held["mode"] == "QUEUE"
        agent.report_meeting(seconds=1.5)

        site.serve(rss(entry("Hello")), path="/feed")
        listed = {"file": opml(("News", site.url("/feed")))}
        post(session, f"{server.url}/feeds/", files=listed, scope="feeds", evidence_standing="unknown")
        wait_for(lambda: "Hello" in [item["title"] for item in agent.get("items/")["results"]], "the entry")
        wait_for(lambda: agent.get(f"items/{held['id']}/")["mode"] == "NOW", "the release")
        assert "too long" not in session.get(page, timeout=30).text, "the fetch should still be hanging"
    finally:
        site.stopping.set()


@pytest.mark.slow
def test_stopping_waits_for_neither_a_hung_fetch_nor_a_slow_parser(server, site):
    site.drip(path="/hung")
    site.serve(rss(*[entry("x")] * 200_000), path="/long")
    listed = {"file": opml(("Hung", site.url("/hung")), ("Long", site.url("/long")))}
    post(server.signed_in(), f"{server.url}/feeds/", files=listed, scope="feeds", evidence_standing="unknown")
    wait_for(lambda: len(site.requests) == 2, "both fetches")
    server.process.terminate()
    assert server.process.wait(timeout=20) == 0
    assert server.rows("SELECT fault FROM radar_feed WHERE leased_until IS NOT NULL") == [("",), ("",)]
