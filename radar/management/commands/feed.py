import io
import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from django.core.management import CommandParser

from personal.management.base import TactfulCommand
from personal.rules.times import write_time
from radar.feeds.reader import Feed, Subscription, read_contents
from radar.outbound.fetch import file_or_url


class Command(TactfulCommand):
    help = "Show what Tactful reads from a feed or an OPML file. Nothing is stored."
    requires_migrations_checks = False
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("place", metavar="FILE_OR_URL")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        file = file_or_url(options["place"])
        found = read_contents(file.body, base_url=file.url, content_type=file.content_type)
        if isinstance(sys.stdout, io.TextIOWrapper):
            # A title may hold characters that the terminal's encoding lacks.
            sys.stdout.reconfigure(errors="backslashreplace")
        self.stdout.write(json.dumps(_as_data(found)) if options["json"] else "\n".join(_in_words(found)))


def _as_data(found: Feed | Sequence[Subscription]) -> dict[str, object]:
    if not isinstance(found, Feed):
        return {"feeds": [asdict(subscription) for subscription in found]}
    entries = [
        {
            "title": entry.title,
            "url": entry.url,
            "text": entry.text,
            "published_at": entry.published_at and write_time(entry.published_at),
            "id": entry.id,
        }
        for entry in found.entries
    ]
    return {"title": found.title, "entries": entries}


def _in_words(found: Feed | Sequence[Subscription]) -> Iterator[str]:
    if isinstance(found, Feed):
        yield f"Entries in {found.title or 'this feed'}: {len(found.entries)}"
        rows = [(entry.title or entry.text.partition("\n")[0][:80], entry.url) for entry in found.entries]
    else:
        yield f"Feeds in this list: {len(found)}"
        rows = [(subscription.title, subscription.url) for subscription in found]
    for title, url in rows:
        yield f"- {title}" + (f"\n  {url}" if url else "")
