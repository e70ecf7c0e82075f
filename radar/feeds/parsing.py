"""Parses a feed or an OPML file. This has no limit of time or memory: call it through `reader`."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from io import BytesIO
from typing import Any
from urllib.parse import urlsplit

import feedparser
import listparser

from personal.rules.refusal import Refusal
from radar.feeds import text
from radar.feeds.deduplication import remembered, unseen
from radar.feeds.document import not_a_feed, open_document
from radar.feeds.reader import Entry, Feed, News, Subscription

MAX_ENTRIES = 5_000

MAX_TITLE = 300
MAX_TEXT = 100_000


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


def read(data: bytes, *, base_url: str = "", content_type: str = "") -> Feed | tuple[Subscription, ...]:
    """A feed, or the subscriptions of an OPML file, whichever this is."""
    document = open_document(data, content_type)
    if document.kind == "opml":
        return _subscriptions(document.text)
    # The feed's own login and query may be secrets, which a relative link would inherit.
    parts = urlsplit(base_url)
    base = parts._replace(netloc=parts.netloc.rpartition("@")[2], query="").geturl()
    title, entries = (_json_feed if document.kind == "json" else _xml_feed)(document.text, base)
    return Feed(_shorten(title, MAX_TITLE), tuple(entry for entry in entries if entry.text))


def read_feed(data: bytes, *, base_url: str = "", content_type: str = "") -> Feed:
    found = read(data, base_url=base_url, content_type=content_type)
    if not isinstance(found, Feed):
        raise not_a_feed("That is an OPML list of feeds, not a feed. Import it instead.")
    return found


def read_opml(data: bytes) -> tuple[Subscription, ...]:
    document = open_document(data, "")
    if document.kind != "opml":
        raise not_a_feed("That isn't an OPML list of feeds. If it is a feed, add it by its address.")
    return _subscriptions(document.text)


@dataclass(frozen=True)
class _Passage:
    """A title, summary or content, as the feed gives it."""

    value: str
    is_html: bool = False
    base: str = ""

    def line(self) -> str:
        return text.strip_tags(self.value) if self.is_html else text.one_line(self.value)

    def markdown(self) -> str:
        return text.from_html(self.value, self.base) if self.is_html else text.from_plain(self.value)


def _entry(
    *, title: str, url: str | None, passages: list[_Passage], at: datetime | None, date_moves: bool, id: str
) -> Entry:
    candidates = (passage.markdown() for passage in [*passages, _Passage(title), _Passage(url or "")])
    return Entry(
        title=_shorten(title, MAX_TITLE),
        url=url,
        text=_shorten(next(filter(None, candidates), ""), MAX_TEXT),
        published_at=at,
        id=text.one_line(id),
        date_moves=date_moves and at is not None,
    )


def _shorten(words: str, limit: int) -> str:
    return words if len(words) <= limit else words[: limit - 1].rstrip() + "…"


def _xml_feed(document: str, base: str) -> tuple[str, list[Entry]]:
    try:
        # Given anything but a stream, feedparser may take it for the name of a file to open.
        parsed = feedparser.parse(
            BytesIO(document.encode()), sanitize_html=False, resolve_relative_uris=False
        )
    except Exception:  # its lenient parser fails in many ways on tags that are out of place
        raise not_a_feed("The feed's XML is too damaged to read.") from None
    if not parsed.entries and not (parsed.get("version") and parsed.feed):
        raise not_a_feed("The file has neither a feed's title nor any entries.")
    title = _passage(parsed.feed.get("title_detail"), base).line()
    is_atom = (parsed.get("version") or "").startswith("atom")
    return title, [_xml_entry(entry, base, is_atom=is_atom) for entry in parsed.entries]


def _xml_entry(entry: Any, base: str, *, is_atom: bool) -> Entry:
    link = entry.get("link") or ""
    # feedparser takes a guid for the missing link, even one such as "1234".
    stated = link != entry.get("id") or any(other.get("href") == link for other in entry.get("links", []))
    details = [entry.get("summary_detail"), *entry.get("content", [])]
    passages = [_passage(detail, base) for detail in details]
    at = None
    # `dict.get`, because feedparser warns when it stands one of these dates in for the other.
    if moment := entry.get("published_parsed") or dict.get(entry, "updated_parsed"):
        with suppress(ValueError):
            year, month, day, hour, minute, second = moment[:6]
            at = datetime(year, month, day, hour, minute, second, tzinfo=UTC)
    return _entry(
        title=_passage(entry.get("title_detail"), base).line(),
        url=text.resolve(link, base) if stated or "://" in link else None,
        # A summary that comes from an extension, such as YouTube's, has no stated type.
        passages=[*passages, _Passage(entry.get("summary") or "", True, base)],
        at=at,
        date_moves=is_atom and not entry.get("published_parsed"),
        id=entry.get("id") or "",
    )


def _passage(detail: Any, base: str) -> _Passage:
    media_type = detail.get("type", "") if detail and detail.get("value") else ""
    if "html" not in media_type and not media_type.startswith("text"):
        return _Passage("")
    return _Passage(detail["value"], "html" in media_type, text.resolve(detail.get("base", ""), base) or base)


def _json_feed(document: str, base: str) -> tuple[str, list[Entry]]:
    try:
        # Numbers stay as written: the only one that we read is an id.
        feed = json.loads(document, strict=False, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise not_a_feed(f"The file isn't valid JSON: see line {error.lineno}.") from None
    except RecursionError:
        raise not_a_feed("The file's JSON is nested too deeply to be a feed.") from None
    if "jsonfeed.org" not in _string(feed, "version") or not isinstance(feed.get("items"), list):
        raise not_a_feed('That JSON isn\'t a JSON Feed, which has a "version" and a list of "items".')
    entries = [_json_entry(item, base) for item in feed["items"] if isinstance(item, dict)]
    return text.one_line(_string(feed, "title")), entries


def _json_entry(item: dict[str, Any], base: str) -> Entry:
    at = None
    with suppress(ValueError, OverflowError):
        stated = datetime.fromisoformat(_string(item, "date_published", "date_modified").strip().upper())
        at = stated.replace(tzinfo=stated.tzinfo or UTC).astimezone(UTC)
    return _entry(
        title=text.one_line(_string(item, "title")),
        url=text.resolve(_string(item, "url", "external_url"), base),
        passages=[
            _Passage(_string(item, "summary")),
            _Passage(_string(item, "content_html"), True, base),
            _Passage(_string(item, "content_text")),
        ],
        at=at,
        date_moves=not _string(item, "date_published"),
        id=_string(item, "id"),
    )


def _string(record: dict[str, Any], *names: str) -> str:
    """The first of these fields that holds some text."""
    return next((value for name in names if isinstance(value := record.get(name), str) and value), "")


def _subscriptions(document: str) -> tuple[Subscription, ...]:
    try:
        # A pasted no-break space between attributes would silently hide a feed.
        feeds = listparser.parse(document.replace("\xa0", " ").encode()).feeds
    except Exception:  # as feedparser's, on tags that are out of place
        raise not_a_feed("The OPML file is too damaged to read.") from None
    return tuple(
        Subscription(_shorten(text.one_line(feed.title), MAX_TITLE), text.one_line(feed.url))
        for feed in feeds
    )
