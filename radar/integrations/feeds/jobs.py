"""What the child process does for `parent`. These have no limit of time or memory of their own."""

from collections.abc import Sequence
from dataclasses import replace

from personal.rules.refusal import Refusal
from radar.integrations.feeds.entries import Feed, News, Subscription
from radar.integrations.feeds.novelty import remembered, unseen
from radar.integrations.feeds.parsing import read, read_feed

MAX_ENTRIES = 5_000


def contents(data: bytes, base_url: str, content_type: str) -> Feed | tuple[Subscription, ...]:
    found = read(data, base_url=base_url, content_type=content_type)
    if not isinstance(found, Feed):
        return found
    return replace(found, entries=unseen(_within_limit(found).entries, set()).entries)


def news(data: bytes, base_url: str, content_type: str, marks: Sequence[str], limit: int) -> News:
    feed = _within_limit(read_feed(data, base_url=base_url, content_type=content_type))
    new = unseen(feed.entries, set(marks), limit)
    return News(feed.title, new.entries, remembered(marks, new.marks), new.more)


def _within_limit(feed: Feed) -> Feed:
    if len(feed.entries) > MAX_ENTRIES:
        detail = f"The feed has more than {MAX_ENTRIES:,} entries. Look for one with recent entries only."
        raise Refusal("TOO_LARGE", detail)
    return feed
