"""A source's page says when its requests are being refused."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.clients import Api
from tests.populated import tables_holding


def page_of(pages, sender):
    return pages.text(f"/sources/{sender.source.pk}/")


def test_a_refusal_shows_in_place_of_connected_until_a_request_is_accepted(pages, agent, time):
    agent.post("items/", {})
    page = page_of(pages, agent)
    assert "Connected" not in page
    assert "was refused at 14:40. It left out a field that is required (MISSING_FIELD, field text)" in page

    time.go("14:41")
    agent.submit()
    assert "Connected" in page_of(pages, agent)
    assert "An earlier request" in page_of(pages, agent)
    assert "was refused" not in pages.post(f"/sources/{agent.source.pk}/token/", follow=True).text


@pytest.mark.parametrize("path", ["/api/v1/items/", "/ntfy/backups", "/hooks/alertmanager"])
def test_every_way_in_tells_of_a_missing_permission(pages, person, path):
    sender = Api(person=person, name="mute", permissions=[])
    assert sender.client.post(path, {"text": "Hi"}, content_type="application/json").status_code == 403
    assert "lacks the permission submit" in page_of(pages, sender)


def test_the_rate_limit_shows(pages, agent, settings):
    settings.RATE_LIMIT = "1/hour"
    assert [agent.get("source/").status_code for _ in range(2)] == [200, 429]
    assert "RATE_LIMITED" in page_of(pages, agent)


@pytest.mark.parametrize("body", [{"text": "Hi", "walrus": 1}, {"text": "Hi", "acts_by": "walrus"}])
def test_none_of_the_senders_words_are_kept(pages, agent, body):
    assert agent.post("items/", body).status_code == 400
    assert "was refused" in page_of(pages, agent)
    assert tables_holding("walrus") == []


def test_a_sender_in_a_loop_does_not_write_each_time(agent):
    agent.post("items/", {})
    agent.get("source/")
    with CaptureQueriesContext(connection) as queries:
        for number in range(10):
            agent.post("items/", {"text": 1} if number % 2 else {})
            agent.get("source/")
    assert [each["sql"] for each in queries if each["sql"].startswith("UPDATE")] == []
