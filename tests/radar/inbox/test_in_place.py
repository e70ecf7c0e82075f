"""An open page updates itself. Nothing that it asks for may present an item."""

import pytest
from django.test import Client

from tests.radar.inbox.looking import HTMX, presented, tray_of


@pytest.fixture
def shown(pages, agent):
    item = agent.submit("Seen words.", title="Seen", acts_within="20m")
    pages.get("/inbox/")
    return item


@pytest.mark.parametrize(
    ("path", "data", "answer"),
    [
        ("/items/{id}/done/", {}, "Done."),
        ("/items/{id}/later/", {"until": "hour"}, "Put off · 1"),
        ("/items/{id}/later/", {"until": "2020-01-01T00:00"}, "That time has passed"),
        ("/items/{id}/reply/", {"reply": "Yes"}, "picked it up yet"),
        ("/items/{id}/feedback/", {"used": "yes"}, 'aria-pressed="true"'),
        ("/inbox/done/", {}, "Done."),
        ("/inbox/undo/", {}, "#aside"),
        ("/status/focus/", {}, "Focus is on"),
        ("/status/do-not-disturb/", {"lasts": "1h"}, "Do not disturb is on until 15:40"),
    ],
)
def test_an_act_answers_with_a_fragment_that_holds_no_items_text(pages, agent, shown, path, data, answer):
    agent.submit("Unseen words.", title="Unseen", acts_within="20m")
    data = {**data, "items": shown["id"], "next": "/inbox/"}

    fragment = pages.post(path.format(**shown), data, headers=HTMX, follow=True).text

    assert answer in fragment
    assert "<html" not in fragment
    assert "een words." not in fragment
    assert presented() == {shown["id"]}


def test_a_refusal_goes_to_the_foot_of_the_page_and_not_over_the_card(pages, shown):
    response = pages.post(f"/items/{shown['id']}/later/", headers=HTMX)
    assert (response["HX-Retarget"], response["HX-Reswap"]) == ("#notice", "innerHTML")


@pytest.mark.parametrize("path", ["/inbox/count/", "/inbox/today/"])
def test_a_poll_names_no_item(pages, agent, path):
    agent.submit("Unseen words.", title="Unseen", acts_within="20m")
    assert "Unseen" not in pages.get(path, headers=HTMX).text
    assert presented() == set()


def test_the_poll_for_what_waits_gives_labels_to_their_owner_alone(pages, outsider, agent):
    agent.submit("Unseen words.", title="For the digest")
    fragment = pages.get("/inbox/aside/", headers=HTMX).text
    assert ("For the digest" in fragment, "Unseen words." in fragment) == (True, False)
    assert "For the digest" not in outsider.get("/inbox/aside/", headers=HTMX).text
    assert presented() == set()


@pytest.mark.parametrize("path", ["/inbox/", "/items/{id}/"])
def test_a_script_cant_fetch_a_page_that_presents(pages, agent, path):
    item = agent.submit(acts_within="20m")
    assert pages.get(path.format(**item), headers=HTMX).status_code == 400
    assert presented() == set()


@pytest.mark.parametrize(("method", "path"), [("get", "/inbox/count/"), ("post", "/items/{id}/done/")])
def test_an_expired_session_stops_the_page_and_says_so(shown, method, path):
    response = getattr(Client(), method)(path.format(**shown), headers=HTMX, follow=True)

    assert (response.status_code, response["HX-Retarget"]) == (286, "#notice")
    assert "You are signed out" in response.text
    assert "<form" not in response.text
    assert tray_of(shown) == "shown"


def test_the_title_counts_what_the_page_doesnt_itself_present(pages, agent):
    first, _ = agent.submit(title="First", acts_within="20m"), agent.submit(acts_within="20m")
    assert "<title>(2) History" in pages.text("/history/")
    assert "<title>(1) First" in pages.text(f"/items/{first['id']}/")
    assert "<title>Inbox" in pages.text("/inbox/")
