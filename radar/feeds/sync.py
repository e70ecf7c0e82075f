"""From a feed's address to items. The slow part runs outside any transaction."""

from collections.abc import Sequence

from django.utils import timezone

from personal.models import Person
from personal.rules.refusal import Refusal
from personal.rules.times import YEARS
from radar.feeds.reader import Entry, read_news, read_subscriptions
from radar.feeds.storing import (
    Batch,
    Imported,
    add_feed,
    check_new_feed,
    import_feeds,
    record_batch,
    record_feed_failure,
)
from radar.models import Feed
from radar.outbound import polling
from radar.outbound.addresses import check_url
from radar.outbound.fetch import PAGE_TIMEOUT, POLL_TIMEOUT, Download, fetch
from radar.outbound.polling import fetch_again, recording_failures
from radar.rules.submissions import MAX_BATCH, Submission


def add_link(*, person: Person, url: str, scope: str, evidence_standing: str) -> Feed:
    """Read it first, so that a bad address is refused while the person is there to fix it."""
    url = check_url(url, allow_private=person.is_staff)
    check_new_feed(person=person, url=url)
    title, backlog = _read(fetch(url, allow_private=person.is_staff, timeout=PAGE_TIMEOUT), marks=[])
    return add_feed(
        person=person,
        url=url,
        title=title,
        scope=scope,
        evidence_standing=evidence_standing,
        backlog=backlog,
        now=timezone.now(),
    )


def import_opml(*, person: Person, content: bytes, scope: str, evidence_standing: str) -> Imported:
    listed = [(each.title, each.url) for each in read_subscriptions(content)]
    if not listed:
        raise Refusal("NO_FEEDS", "That OPML file lists no feeds. Export it again from your feed reader.")
    return import_feeds(
        person=person, listed=listed, scope=scope, evidence_standing=evidence_standing, now=timezone.now()
    )


def sync_feed(feed: Feed, *, timeout: float = POLL_TIMEOUT) -> None:
    """Poll it once, unless another poll is under way."""
    if not polling.claim(polled=feed, now=timezone.now()):
        return
    with recording_failures(
        lambda fault, retry: record_feed_failure(feed=feed, fault=fault, retry=retry, now=timezone.now())
    ):
        file = fetch_again(feed, feed.version, timeout)
        batch = _read(file, feed.seen.marks)[1] if file else None
        record_batch(feed=feed, batch=batch, now=timezone.now())


def _read(file: Download, marks: Sequence[str]) -> tuple[str, Batch]:
    # One batch at a time keeps the transaction short, however long the feed is.
    news = read_news(
        file.body, base_url=file.url, content_type=file.content_type, marks=marks, limit=MAX_BATCH
    )
    # Feeds put their newest entry first.
    submissions = [_submission(entry) for entry in reversed(news.entries)]
    return news.title, Batch(submissions, news.marks, news.more, file.version, file.moved_to)


def _submission(entry: Entry) -> Submission:
    at = entry.published_at
    return Submission(
        text=entry.text,
        format="markdown",
        title=entry.title,
        url=entry.url or "",
        published_at=at if at and at.year in YEARS else None,
    )
