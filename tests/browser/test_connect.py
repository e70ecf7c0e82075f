"""Every way in, set up by pasting what the pages show, against one running server."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.agents import call, mcp_client
from tests.browser.driving import follow, sign_in
from tests.loopback import http_server
from tests.senders import alertmanager, paste, recipes_on
from tests.server import Sender, wait_for

FEED = """<rss version="2.0"><channel><title>Releases</title>
<item><guid>1</guid><title>Version 2 is out</title><description>It is faster.</description></item>
</channel></rss>"""


def add_source(page, server, kind, *permissions):
    page.goto(f"{server.url}/sources/new/{kind}/")
    page.get_by_label("Name", exact=True).fill(kind)
    for permission in permissions:
        page.get_by_label(f"({permission})").check()
    follow(page.get_by_role("button", name="Add it"))
    expect(page.get_by_text("Waiting for its first request")).to_be_visible()
    return Sender(server.url, page.locator("#token").inner_text()), recipes_on(page.content())


def over_mcp(recipe, tool, **arguments):
    configured = json.loads(recipe)["mcpServers"]["tactful"]

    async def session():
        async with mcp_client(configured["url"], configured["headers"]) as client:
            return await call(client, tool, **arguments)

    # Playwright has an event loop running in this thread.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, session()).result()


def follow_feed(page, server, url):
    """From an OPML file, so that it is the clock that fetches it."""
    opml = f'<opml version="2.0"><body><outline type="rss" text="Releases" xmlUrl="{url}"/></body></opml>'
    page.goto(f"{server.url}/feeds/")
    file = {"name": "feeds.opml", "mimeType": "text/xml", "buffer": opml.encode()}
    page.get_by_label("OPML").set_input_files(file)
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_text("Added 1 feed")).to_be_visible()


@pytest.mark.slow
def test_each_sender_lands_an_item_and_the_agent_reads_its_reply(page, server, tmp_path):
    sign_in(page, server)
    system, recipes = add_source(page, server, "system", "read", "observe", "context")
    assert json.loads(paste(recipes["check"], "curl"))["name"] == "system"
    expect(page.get_by_text("Connected. system was heard from")).to_be_visible()

    paste(recipes["curl"], "curl")
    paste(recipes["ntfy"], "ntfy")
    paste(recipes["apprise"])
    system.post("observations/", behaviour="Wrote to an agent", evidence='Show the "whole" diff')

    agent, for_agent = add_source(page, server, "model")
    mcp = for_agent["mcp"]
    question = over_mcp(mcp, "radar_submit", text="Ship it?", choices=["Go ahead", "Hold"], acts_within="20m")
    expect(page.get_by_text("Connected. model was heard from")).to_be_visible()
    assert over_mcp(mcp, "personal_observations")["results"][0]["evidence"] == 'Show the "whole" diff'
    assert json.loads(paste(for_agent["propose"], "curl"))["standing"] == "proposed"
    assert json.loads(paste(for_agent["plan"], "curl"))["rules"] == []

    with http_server() as site, alertmanager(recipes["alertmanager"], tmp_path) as monitor:
        site.serve(FEED)
        follow_feed(page, server, site.url("/feed"))
        monitor.tell({"labels": {"alertname": "DiskFull"}})
        wait_for(lambda: len(system.get("items/?limit=7")["results"]) >= 6, "the alert and the feed's entry")

    items = [system.get(f"items/{item['id']}/") for item in system.get("items/")["results"]]
    assert sorted(item["title"] or item["text"] for item in items) == [
        *("DiskFull", "Hello from Apprise", "Hello from curl", "Hello from ntfy"),
        *("Ship it?", "Version 2 is out"),
    ]

    assert over_mcp(mcp, "radar_status", id=question["id"])["reply"] is None
    page.goto(f"{server.url}/inbox/")
    with page.expect_response(f"**/items/{question['id']}/reply/"):
        page.get_by_role("button", name="Go ahead").click()
    assert over_mcp(mcp, "radar_status", id=question["id"])["reply"] == "Go ahead"

    paste(recipes["context"], "curl")
    assert agent.post("items/", text="During the call.", acts_within="20m")["mode"] == "QUEUE"

    log = server.log.read_text()
    assert not [word for word in (system.token, agent.token, "Traceback") if word in log]
