"""Stored feeds: each entry arrives once, through a source of the feed's own."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from personal.accounts.sources import revoke_source
from personal.models import Source
from personal.rules.refusal import Refusal
from radar.feeds import sync as feed_input
from radar.feeds.deduplication import MARKS_KEPT, remembered, unseen
from radar.feeds.parsing import MAX_ENTRIES, news
from radar.feeds.reader import Entry
from radar.feeds.sync import add_link, change_feed, import_opml, record_batch
from radar.items.queries import items
from radar.items.submitting import submit_items
from radar.models import Feed, Item, SeenEntries
from radar.outbound import polling
from radar.outbound.child_process import FileReader
from radar.rules.submissions import Submission
from tests.radar.files import entry, opml, poll, rss, writes


def follow(person, site, *entries, etag=None):
    site.serve(rss(*entries), etag=etag)
    return add_link(person=person, url=site.url("/blog/s3cret"), scope="papers", evidence_standing="preprint")


def arrived():
    return list(Item.objects.order_by("pk").values_list("title", "decision__mode"))


@pytest.mark.slow
def test_the_backlog_is_non_interruptive_and_later_entries_are_not(person, site, time):
    feed = follow(person, site, entry("Two"), entry("One"))
    site.serve(rss(entry("Three", "<link>3</link>"), entry("Two"), entry("One")))
    time.go("14:54")
    assert poll() == 0
    time.go("14:55")
    poll()
    assert arrived() == [("One", "AVAILABLE"), ("Two", "AVAILABLE"), ("Three", "DIGEST")]
    item = Item.objects.get(title="Three")
    assert (item.text, item.url) == ("About Three", site.url("/blog/3"))
    assert (item.scope, item.evidence_standing, item.source.feed) == ("papers", "preprint", feed)
    assert (item.source.name, item.source.kind, item.source.permissions) == ("News", "system", ["submit"])


@pytest.mark.slow
def test_a_feed_that_starts_empty_has_no_backlog(person, site, time):
    follow(person, site)
    site.serve(rss(entry("One")))
    time.go("15:00")
    poll()
    assert arrived() == [("One", "DIGEST")]


def dated(name, date):
    return entry(name, f"<pubDate>{date}</pubDate>")


@pytest.mark.slow
def test_what_was_published_while_an_imported_feed_was_down_is_no_backlog(person, site, time):
    site.fail(503)
    import_opml(person=person, content=opml(("News", site.url())), scope="*", evidence_standing="unknown")
    poll()
    dates = {
        "Future": "2027-01-01T00:00:00Z",
        "Since": "2026-10-15T15:00:00Z",
        "Before": "2026-10-15T09:00:00Z",
    }
    site.serve(rss(*(dated(*each) for each in dates.items()), entry("Undated")))
    time.go("15:30")
    poll()
    assert dict(arrived()) == {
        "Undated": "AVAILABLE",
        "Before": "AVAILABLE",
        "Since": "DIGEST",
        "Future": "AVAILABLE",
    }


@pytest.mark.slow
def test_an_entry_from_the_archive_arrives_quietly(person, site, time):
    follow(person, site)
    site.serve(rss(dated("Last week", "2026-10-08T09:00:00Z"), dated("Old", "2019-03-01T09:00:00Z")))
    time.go("15:00")
    poll()
    assert arrived() == [("Old", "AVAILABLE"), ("Last week", "DIGEST")]


@pytest.mark.slow
def test_an_entry_stored_without_a_format_is_shown_as_markdown(
    person, pages, site, django_assert_num_queries
):
    feed = follow(person, site)
    for text in (r"See \[1\].", r"See \[2\]."):
        submit_items(source=feed.source, submissions=[Submission(title="Old", text=text)], now=timezone.now())
    assert "See [1]." in pages.text(Item.objects.earliest("pk").get_absolute_url())
    with django_assert_num_queries(1):
        assert [(item.format, item.shown_style.format) for item in items()] == [("", "markdown")] * 2


@pytest.mark.slow
def test_entries_arrive_once_whatever_their_ids_do(person, site, time):
    def entries(scheme):
        flipping = f"<guid>{scheme}://example.org/1</guid>"
        return entry("None"), entry("A", "<guid>x</guid>"), entry("B", "<guid>x</guid>"), entry("F", flipping)

    follow(person, site, *entries("http"))
    for clock, served in (("15:00", entries("https")), ("16:00", ()), ("17:00", entries("http"))):
        site.serve(rss(*served))
        time.go(clock)
        assert poll() == 1
    assert sorted(title for title, _ in arrived()) == ["A", "B", "F", "None"]


@pytest.mark.slow
def test_an_unchanged_feed_is_asked_for_conditionally_and_writes_only_its_lease(person, site, time):
    follow(person, site, entry("One"), etag='"1"')
    time.go("15:00")
    with CaptureQueriesContext(connection) as captured:
        poll()
    assert site.requests[-1].headers["If-None-Match"] == '"1"'
    assert [sql.split()[1] for sql in writes(captured)] == ['"radar_feed"'] * 2


@pytest.mark.slow
def test_a_long_backlog_arrives_in_batches(person, site, time, monkeypatch):
    monkeypatch.setattr(feed_input, "MAX_BATCH", 2)
    follow(person, site, *(entry(name, "<guid>x</guid>") for name in "ABCDE"), etag='"1"')
    so_far = [time.go(clock) and poll() and "".join(dict(arrived())) for clock in ("14:41", "14:42", "14:43")]
    assert so_far == ["BADC", "BADCE", 0]
    assert sorted(arrived()) == [(name, "AVAILABLE") for name in "ABCDE"]
    assert not Feed.objects.get().in_backlog


@pytest.mark.parametrize("same", [(), ("id",), ("id", "url"), ("title", "text"), ("id", "url", "title")])
def test_entries_left_for_a_later_batch_stay_new_whatever_they_share(same):
    def made(number):
        fields = {name: f"{name}{'' if name in same else number}" for name in ("id", "url", "title", "text")}
        return Entry(**fields, published_at=None)

    entries, seen, got = [made(number) for number in range(5)], set(), []
    for _ in range(4):
        batch = unseen(entries, seen, 2)
        got, seen = [*got, *batch.entries], seen | batch.marks
    assert got == entries


@pytest.mark.slow
def test_entries_and_marks_are_saved_together_or_not_at_all(person, site, time, monkeypatch):
    follow(person, site, etag='"1"')
    site.serve(rss(entry("One")), etag='"2"')
    time.go("15:00")
    with monkeypatch.context() as patch:
        patch.setattr(SeenEntries, "save", lambda self: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            poll()
    assert arrived() == []
    time.go("16:00")
    poll()
    assert arrived() == [("One", "DIGEST")]


def test_marks_are_bounded_and_those_gone_longest_go_first():
    stored = []
    for fetch in range(30):
        stored = remembered(stored, {"pinned", *(f"{fetch}.{number}" for number in range(999))})
    assert len(stored) == MARKS_KEPT + 1000
    assert {"pinned", "29.0", "10.0"} <= set(stored)
    assert "8.0" not in stored
    assert remembered(stored, set()) == stored


@pytest.mark.slow
def test_odd_entries_lose_no_others(person, site):
    items = '{"title": "Ancient", "date_published": "0001-01-02T00:00:00Z"}, {"content_text": "\\u3000"}'
    site.serve(f'{{"version": "jsonfeed.org", "items": [{items}, {{"title": "a\\u0000\\ud800b"}}]}}')
    feed = add_link(person=person, url=site.url(), scope="*", evidence_standing="unknown")
    assert set(Item.objects.values_list("title", "published_at")) == {("Ancient", None), ("ab", None)}
    assert feed.source.name == "127.0.0.1"


@pytest.mark.slow
def test_a_failing_feed_is_shown_backs_off_and_recovers(person, pages, site, time):
    feed = follow(person, site)
    site.fail(503)
    assert [time.go(clock) and poll() for clock in ("15:00", "15:15", "15:44", "15:45")] == [1, 1, 0, 1]
    assert "1 can't be read" in pages.text("/sources/")
    shown = pages.text("/feeds/") + pages.text(f"/feeds/{feed.pk}/")
    assert "HTTP 503" in shown
    assert "s3cret" not in shown
    site.serve(rss(entry("One")))
    assert pages.act(f"/feeds/{feed.pk}/sync/") == "Synced News."
    assert "can't be read" not in pages.text("/sources/")
    assert arrived() == [("One", "DIGEST")]


@pytest.mark.slow
def test_a_change_made_during_a_poll_is_kept(person, site):
    feed, now = follow(person, site), timezone.now()
    assert polling.claim(polled=feed, now=now)
    change_feed(feed=Feed.objects.get(), name="N", scope="*", evidence_standing="unreviewed", now=now)
    record_batch(feed=feed, batch=None, now=now)
    assert Feed.objects.get().evidence_standing == "unreviewed"


@pytest.mark.slow
def test_a_feed_whose_source_was_revoked_is_not_polled(person, site, time):
    follow(person, site)
    revoke_source(source=Source.objects.get(), now=time.go("16:00"))
    assert poll() == 0


@pytest.mark.slow
def test_a_feed_past_a_limit_is_refused():
    items = ",".join(['{"title": "x"}'] * (MAX_ENTRIES + 1))
    with pytest.raises(Refusal, match="5,000 entries"):
        news(f'{{"version": "jsonfeed.org", "items": [{items}]}}'.encode(), "", "", [], 1)
    reader = FileReader("radar.feeds.parsing:read", "feed", "FEED_UNREADABLE", "")
    with pytest.raises(Refusal, match=r"feed took more than 0\.5 seconds"):
        reader.run(rss(*[entry("x")] * 200_000), max_seconds=0.5)
