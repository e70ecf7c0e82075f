"""The server's side of reading a feed or an OPML file, which happens in a child process."""

from collections.abc import Sequence
from typing import Any

from radar.integrations.child_process import Reader
from radar.integrations.feeds.entries import Feed, News, Subscription


def read_contents(
    data: bytes, *, base_url: str = "", content_type: str = ""
) -> Feed | tuple[Subscription, ...]:
    """A feed with each entry once, or the subscriptions of an OPML file, whichever this is."""
    found: Feed | tuple[Subscription, ...] = _run("jobs:contents", data, base_url, content_type)
    return found


def read_news(data: bytes, *, base_url: str, content_type: str, marks: Sequence[str], limit: int) -> News:
    """Up to `limit` entries that these marks don't know."""
    news: News = _run("jobs:news", data, base_url, content_type, marks, limit)
    return news


def read_subscriptions(data: bytes) -> tuple[Subscription, ...]:
    subscriptions: tuple[Subscription, ...] = _run("parsing:read_opml", data)
    return subscriptions


def _run(function: str, *arguments: Any) -> Any:
    reader = Reader(f"{__package__}.{function}", "feed", "FEED_UNREADABLE", "Look for a shorter one.")
    return reader.run(*arguments)
