"""What a feed or a subscription list holds, whatever its format."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Entry:
    title: str  # plain text on one line; empty if the entry has none
    url: str | None
    text: str  # Markdown; never empty
    published_at: datetime | None
    id: str  # as the feed gives it: possibly empty, shared or unsteady
    date_moves: bool = False  # the feed gives only the time of the last edit, which `published_at` holds


@dataclass(frozen=True)
class Feed:
    title: str
    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class Subscription:
    title: str
    url: str


@dataclass(frozen=True)
class News:
    """What one fetch of a feed brought."""

    title: str
    entries: tuple[Entry, ...]  # the new ones, in the feed's order
    marks: list[str]  # to be stored in place of the earlier ones
    more: bool  # further new entries were left for the next fetch
