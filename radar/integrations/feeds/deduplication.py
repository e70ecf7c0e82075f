"""Tells which entries of a feed are new, even when an old one's id, link, title or text has changed.

No one field can be trusted: feeds leave ids out, share them and make them up afresh. So an entry has several
fingerprints (stored as `marks`), each a hash of a few fields. It is old if one of its fingerprints has been
seen. A fingerprint that two entries of the feed have ever had at once is `shared`, and proves nothing.

Where an edit can't be told from a new entry, it counts as new, because a repeat costs less than a loss.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace
from hashlib import blake2b

from radar.integrations.feeds.reader import Entry
from radar.integrations.feeds.text import from_plain

# Marks kept beyond those of the latest fetch: enough for about 1,500 entries that have left the feed.
MARKS_KEPT = 20_000

WEB_LINK = re.compile(r"https?://(?:www\.)?([^\s/?#)]*)([^\s?#)]*)(?:\?([^\s#)]*))?(?:#([^\s)]*))?", re.I)
TRACKING = re.compile(
    r"((utm|mc|mtm|pk|at|ns|wt)[_.][\w.]+|\w*clid|_ga|_hs\w+|mkt_tok|igshid|xtor|ncid|ocid|cmp|cmpid|ito"
    r"|ref|ref_src|source|src|rss|phpsessid|jsessionid)(=|$)",
    re.I,
)


@dataclass(frozen=True)
class Unseen:
    entries: tuple[Entry, ...]  # the new ones, in the feed's order
    marks: frozenset[str]  # of those and the old ones; 32 characters each, to be added to those seen
    more: bool = False  # new entries past the limit were left out, and stay new


def unseen(entries: Iterable[Entry], seen: Set[str], limit: int | None = None) -> Unseen:
    """The entries of one fetch that are new, given the marks stored from that feed's earlier fetches."""
    distinct: dict[_Fields, Entry] = {}
    for entry in entries:
        distinct.setdefault(_Fields.of(entry), entry)

    counts = Counter(mark for fields in distinct for mark in fields.marks())
    shared = {mark for mark, count in counts.items() if count > 1 or _hash("shared", mark) in seen}

    renamed = _renamed(distinct.keys(), seen, shared)

    def is_old(fields: _Fields) -> bool:
        if fields.whole in seen or fields in renamed:
            return True
        clues = fields.after_edit(shared) | fields.after_move()
        if renamed or not fields.id or _hash("renamed", fields.link) in seen:
            clues |= fields.without_id().after_edit(shared)
        return any(mark in seen for mark in clues - shared)

    new = [fields for fields in distinct if not is_old(fields)]
    taken = new[:limit]
    known = distinct.keys() - new[len(taken) :]

    # An id that is made up on each fetch isn't worth keeping, and would fill the store.
    marks = {mark for each in known for mark in (each.without_id() if each in renamed else each).marks()}
    marks |= {_hash("shared", mark) for mark in shared & marks}
    marks |= {_hash("renamed", fields.link) for fields in renamed}
    return Unseen(tuple(distinct[fields] for fields in taken), frozenset(marks), len(taken) < len(new))


def remembered(stored: Sequence[str], fetched: Set[str]) -> list[str]:
    """The marks to store after a fetch. Those that have been out of the feed longest are dropped first."""
    # The store never shrinks, or a long feed that came back empty once would then arrive again.
    room = max(len(stored), len(fetched) + MARKS_KEPT)
    return [*(mark for mark in stored if mark not in fetched), *sorted(fetched)][-room:]


def _renamed(fetch: Set["_Fields"], seen: Set[str], shared: Set[str]) -> set["_Fields"]:
    """The old entries that have come back under a new id."""
    # If the original is still in the feed, a copy under a new id is a second post and not a rename.
    unchanged = {fields.content for fields in fetch if fields.whole in seen}
    renamed = {fields for fields in fetch if fields.content in seen and fields.content not in unchanged}
    # One old text with a new id and date may be a recurring notice, and counts as new. If there are several
    # and no id is known, the feed makes up ids and dates on each fetch, so they count as old.
    redated = {fields for fields in fetch if fields.wording in seen and fields.wording not in shared}
    if len(redated) > 1 and not any(fields.id_and_link in seen for fields in fetch):
        renamed |= redated
    return renamed


@dataclass(frozen=True)
class _Fields:
    """An entry's fields, normalised for comparing. A missing one is empty."""

    id: str
    link: str
    title: str
    text: str
    date: str

    @classmethod
    def of(cls, entry: Entry) -> "_Fields":
        # An entry with no text was given its title as text, which must not count as a second matching field.
        stand_in = entry.text in (entry.title, from_plain(entry.title))
        return cls(
            id=_normalise(entry.id),
            link=_normalise(entry.url or ""),
            title=_normalise(entry.title),
            text="" if stand_in else _hash(_normalise(entry.text)),
            date=str(entry.published_at.timestamp()) if entry.published_at and not entry.date_moves else "",
        )

    def without_id(self) -> "_Fields":
        return replace(self, id="")

    @property
    def whole(self) -> str:
        return _hash("whole", self.id, self.link, self.title, self.text, self.date)

    @property
    def content(self) -> str:
        return _hash("content", self.link, self.title, self.text, self.date)

    @property
    def wording(self) -> str:
        return _hash("wording", self.link, self.title, self.text)

    @property
    def id_and_link(self) -> str:
        return _hash("place", self.id, self.link)

    def marks(self) -> set[str]:
        marks = {self.whole, self.content, self.wording} | self.after_move()
        for fields in {self, self.without_id()}:
            marks |= {fields.id_and_link} | fields.with_one_field() | fields.with_two_fields()
        return marks

    def after_edit(self, shared: Set[str]) -> set[str]:
        """Fingerprints that survive an edit. With a unique id or link, one more matching field is enough."""
        if (self.id or self.link) and self.id_and_link not in shared:
            return self.with_one_field() | self.with_two_fields()
        return self.with_two_fields()

    def with_one_field(self) -> set[str]:
        values = {"title": self.title, "text": self.text, "date": self.date}
        marks = {_hash(name, self.id, self.link, value) for name, value in values.items() if value}
        if self.id and self.link and not self.date:
            marks.add(_hash("undated", self.id, self.link))
        return marks

    def with_two_fields(self) -> set[str]:
        pairs = {"title, date": (self.title, self.date), "text, date": (self.text, self.date)}
        # Two missing dates count as a match only if there is also an id or a link.
        anchored = self.id or self.link
        marks = {
            _hash(name, self.id, self.link, value, date)
            for name, (value, date) in pairs.items()
            if value and (date or anchored)
        }
        if self.title and self.text:
            marks.add(_hash("title, text", self.id, self.link, self.title, self.text))
        return marks

    def after_move(self) -> set[str]:
        """Fingerprints that survive a new link, as when it is made from a title that was corrected."""
        marks = set()
        if self.id and self.text:
            marks.add(_hash("moved text", self.id, self.text, self.date or self.title))
        if self.id and self.title and self.date:
            marks.add(_hash("moved title", self.id, self.title, self.date))
        return marks


def _normalise(text: str) -> str:
    return WEB_LINK.sub(_normalise_link, " ".join(text.split()))


def _normalise_link(match: re.Match[str]) -> str:
    host, path, query, fragment = match.groups("")
    host = re.sub(r":(80|443)$", "", host.lower())
    kept = sorted(pair for pair in query.split("&") if pair and not TRACKING.match(pair))
    # Any other fragment stays, because a changelog's entries differ by nothing else.
    return f"//{host}{path.rstrip('/')}?{'&'.join(kept)}#{'' if TRACKING.match(fragment) else fragment}"


def _hash(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=16).hexdigest()
