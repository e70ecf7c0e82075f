"""Getting the bytes of a calendar or a feed, for a poll, a form or a command."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from personal.rules.refusal import Refusal
from radar.integrations.fetch import MAX_BYTES, fetch
from radar.rules.polling import Version

# Seconds that a fetch may take: for the clock, and while a person waits for the page.
PATIENT, WHILE_WAITING = 60, 20


@dataclass(frozen=True)
class Download:
    body: bytes = field(repr=False)
    url: str = field(default="", repr=False)
    content_type: str = ""
    version: Version = field(default_factory=Version)


def download(url: str, *, allow_private: bool, timeout: float) -> Download:
    found = download_if_changed(url, Version(), allow_private=allow_private, timeout=timeout)
    assert found, "The empty version matches nothing."
    return found


def download_if_changed(url: str, known: Version, *, allow_private: bool, timeout: float) -> Download | None:
    fetched = fetch(
        url, allow_private=allow_private, etag=known.etag, last_modified=known.last_modified, timeout=timeout
    )
    if fetched is None:
        return None
    version = Version(fetched.etag, fetched.last_modified, hashlib.sha256(fetched.body).hexdigest())
    return None if version == known else Download(fetched.body, fetched.url, fetched.content_type, version)


def file_or_url(place: str) -> Download:
    """For a command. Whoever can run one can reach any address from this machine anyway."""
    if "://" in place:
        return download(place, allow_private=True, timeout=PATIENT)
    try:
        with Path(place).open("rb") as file:
            # One byte more than the limit is enough for a reader to refuse it.
            return Download(file.read(MAX_BYTES + 1))
    except OSError as error:
        detail = f"That file can't be opened: {error.strerror}. Give a file's path, or an https:// address."
        raise Refusal("FILE_UNREADABLE", detail) from None


@contextmanager
def failures_to(record: Callable[[str], None]) -> Iterator[None]:
    """Every way in which a poll fails is recorded, so that a fault of ours never passes for good news."""
    try:
        yield
    except Refusal as refusal:
        record(refusal.detail)
    except Exception:
        record("Tactful failed while reading it. The server's log has the cause.")
        raise
