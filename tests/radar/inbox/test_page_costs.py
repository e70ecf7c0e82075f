"""A page asks the database as often for many items as for a few."""

import pytest

from tests.clients import Api, queries_for
from tests.radar.inbox.looking import HTMX, send_many

PAGES = ["/inbox/", "/inbox/today/", "/inbox/waiting/", "/inbox/withheld/", "/history/", "/week/"]


def fill_every_tray(pages, time, day, sources):
    """Each source sends two items for each tray."""
    time.go("14:00", day)
    senders = [Api(person=pages.person) for _ in range(sources)]
    pages.act("/status/focus/")
    for sender in senders:
        for fields in ({}, {"acts_within": "5m"}, {"non_interruptive": True}, {"valid_until": "2020-01-01"}):
            send_many(sender, 2, **fields)
    time.go("17:00", day)
    pages.act("/status/focus/end/")
    pages.get("/inbox/")
    for sender in senders:
        send_many(sender, 2)
        send_many(sender, 2, acts_within="20m")


@pytest.mark.parametrize("path", PAGES)
def test_a_page(pages, time, path):
    counts = []
    for day, sources in ((15, 1), (16, 8)):
        fill_every_tray(pages, time, day, sources)
        counts.append(queries_for(pages.get, path))
    assert counts[0] == counts[1]


def test_done_with_all(pages, agent):
    def finish(count):
        ids = " ".join(item["id"] for item in send_many(agent, count, acts_within="20m"))
        pages.get("/inbox/")
        return queries_for(pages.post, "/inbox/done/", {"items": ids}, headers=HTMX)

    assert finish(2) == finish(20)


def test_an_item_s_page(pages, person):
    def first_view(changes):
        sender = Api(person=person)
        item = sender.submit(acts_within="1d")
        for _ in range(changes):
            Api(person=person, permissions=["read"]).read(item)
            pages.act("/status/focus/")
            pages.act("/status/focus/end/")
        return len(sender.chain(item)), queries_for(pages.get, f"/items/{item['id']}/")

    (few, for_few), (many, for_many) = first_view(1), first_view(5)
    assert many > few
    assert for_many == for_few
