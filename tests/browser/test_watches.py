import pytest
from playwright.sync_api import expect

from tests.browser.driving import follow, sign_in


@pytest.mark.slow
def test_a_watch_withholds_an_item_until_it_is_loosened(page, server):
    agent = server.add_source("agent")
    sign_in(page, server, then="/watches/")
    follow(page.get_by_role("link", name="Add a watch"))
    expect(page.get_by_label("Must mention all of")).to_be_hidden()
    page.get_by_label("Scope").fill("Papers")
    page.get_by_text("Conditions", exact=True).click()
    page.get_by_label("peer reviewed").check()
    page.get_by_label("Must mention all of").fill("raft")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved your watch on papers")).to_be_visible()

    item = agent.post(
        "items/", scope="papers", title="On Paxos", text="It is simple.", evidence_standing="preprint"
    )
    page.goto(f"{server.url}/inbox/withheld/")
    expect(page.get_by_role("article")).to_contain_text("your watch accepts only peer reviewed")
    expect(page.get_by_role("article")).to_contain_text("It doesn't mention “raft”")
    page.get_by_role("button", name="Reopen").click()
    expect(page.get_by_text("It can't be reopened.")).to_be_visible()

    page.goto(f"{server.url}/watches/")
    page.get_by_role("link", name="papers", exact=True).click()
    page.get_by_label("preprint").check()
    page.get_by_label("Must mention all of").fill("")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved your watch on papers")).to_be_visible()
    page.goto(f"{server.url}/inbox/withheld/")
    page.get_by_role("button", name="Reopen").click()

    expect(page.get_by_text("Reopened.")).to_be_visible()
    reopened = agent.get(f"items/{item['id']}/")
    assert (reopened["status"], reopened["mode"], reopened["presented"]) == ("PENDING", "AVAILABLE", False)
