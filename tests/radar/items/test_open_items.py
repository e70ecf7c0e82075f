"""The limit on a source's waiting and due items."""

import pytest
from django.core.checks import run_checks
from django.db import connection
from django.test.utils import CaptureQueriesContext

from personal.models import Source
from radar.models import Item
from tests.clients import Api, error

TOLD = "has sent as many unread items"


@pytest.fixture(autouse=True)
def four(settings):
    settings.MAX_OPEN_ITEMS = "4"


def overflow(source):
    sent = [source.submit(f"Number {number}.", key=str(number), thread="run") for number in range(4)]
    assert error(source.post("items/", {"text": "One more."})) == (409, "TOO_MANY_OPEN", None)
    return sent


def test_only_what_would_add_to_a_full_source_is_refused(agent, person):
    sent = overflow(agent)
    assert Item.objects.count() == 4
    assert agent.post("items/", {"text": "Number 0.", "key": "0", "thread": "run"}).status_code == 200
    agent.submit("An update.", key="1")
    agent.submit(non_interruptive=True)
    Api(person=person).submit()

    agent.post(f"items/{sent[0]['id']}/withdraw/")
    assert agent.post("items/batch/", {"items": [{"text": "Two."}] * 2}).status_code == 409
    agent.submit()


def test_a_source_far_from_the_limit_is_seldom_counted(agent, settings):
    settings.MAX_OPEN_ITEMS = "25,000"
    Source.objects.update(open_items_offset=10**6)
    with CaptureQueriesContext(connection) as queries:
        agent.submit(), agent.submit(), agent.submit()
    assert sum("COUNT(" in query["sql"] for query in queries) == 1


def test_the_person_is_told_once_for_each_flood(agent, pages, outsider):
    overflow(agent)
    path = f"/sources/{agent.source.pk}/flood/"
    assert outsider.post(path, {"act": "revoke"}).status_code == 404
    assert TOLD not in outsider.text("/inbox/")
    assert TOLD in pages.text("/inbox/")
    pages.act(path, act="leave")
    assert agent.post("items/", {"text": "And more."}).status_code == 409
    assert TOLD not in pages.text("/inbox/")

    agent.post("items/withdraw/", {"thread": "run"})
    overflow(agent)
    assert TOLD in pages.text("/inbox/")


@pytest.mark.parametrize(("act", "status"), [("mute", 201), ("revoke", 401)])
def test_its_buttons(agent, pages, act, status):
    overflow(agent)
    pages.act(f"/sources/{agent.source.pk}/flood/", act=act)
    assert TOLD not in pages.text("/inbox/")
    assert agent.post("items/", {"text": "And more."}).status_code == status
    assert not pages.person.inbox_states.filter(tray="waiting").exists()


def test_it_can_be_off(agent, settings):
    settings.MAX_OPEN_ITEMS = "off"
    assert agent.post("items/batch/", {"items": [{"text": "Again."}] * 5}).status_code == 201


@pytest.mark.parametrize("given", ["0", "-1", "many"])
def test_a_setting_that_cant_be_read_is_named(settings, given):
    settings.MAX_OPEN_ITEMS = given
    assert "tactful.E004" in [fault.id for fault in run_checks()]
