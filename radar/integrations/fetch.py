"""Fetch a calendar or a feed, within limits of address, time and size."""

import hashlib
import time
from base64 import b64encode
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPException
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import SplitResult, quote, unquote_to_bytes, urljoin, urlsplit

from personal.rules.refusal import Refusal
from radar.integrations import errors
from radar.integrations.addresses import PrivateAddress, check_url
from radar.rules.polling import Version

if TYPE_CHECKING:
    from urllib3 import BaseHTTPResponse

MAX_BYTES = 20 * 1024 * 1024
MAX_REDIRECTS = 5
MAX_VALIDATOR = 500
REDIRECTS = {301, 302, 303, 307, 308}
HEADERS = {"User-Agent": "Tactful", "Accept": "*/*", "Accept-Encoding": "gzip, deflate"}
# Seconds that a fetch may take: for the clock, and while a person waits for the page.
POLL_TIMEOUT, PAGE_TIMEOUT = 60, 20


@dataclass(frozen=True)
class Download:
    body: bytes = field(repr=False)
    url: str = field(default="", repr=False)  # after redirects, and without a user name or password
    content_type: str = ""
    version: Version = field(default_factory=Version)


def fetch(url: str, *, allow_private: bool, timeout: float = POLL_TIMEOUT) -> Download:
    found = fetch_if_changed(url, Version(), allow_private=allow_private, timeout=timeout)
    assert found, "The empty version matches nothing."
    return found


def fetch_if_changed(
    url: str, known: Version, *, allow_private: bool, timeout: float = POLL_TIMEOUT
) -> Download | None:
    """What is at the URL, or None if it is still the `known` version."""
    from urllib3.exceptions import DecodeError, HTTPError

    start = urlsplit(check_url(url, allow_private=allow_private))
    conditions = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified}
    conditions = {name: value for name, value in conditions.items() if value}
    deadline = time.monotonic() + timeout
    try:
        found = _follow(start, conditions, allow_private=allow_private, deadline=deadline)
        return found if found and found.version != known else None
    except DecodeError:
        refusal = Refusal("UNREADABLE_ANSWER", "The server sent damaged compressed data.", "url")
    except (OSError, HTTPError, HTTPException, ValueError) as error:
        refusal = errors.timed_out() if time.monotonic() >= deadline else errors.from_error(error)
    # Raised out here so that no traceback carries the library's error, which may quote the URL.
    raise refusal


def file_or_url(place: str) -> Download:
    """For a command. Whoever can run one can reach any address from this machine anyway."""
    if "://" in place:
        return fetch(place, allow_private=True)
    try:
        with Path(place).open("rb") as file:
            # One byte more than the limit is enough for a reader to refuse it.
            return Download(file.read(MAX_BYTES + 1))
    except OSError as error:
        detail = f"That file can't be opened: {error.strerror}. Give a file's path, or an https:// address."
        raise Refusal("FILE_UNREADABLE", detail) from None


def _follow(
    start: SplitResult, conditions: dict[str, str], *, allow_private: bool, deadline: float
) -> Download | None:
    # urllib3's own redirects and pools would log each URL, and read a redirect's body without limit.
    from radar.integrations.connections import connect

    url = start
    for _ in range(MAX_REDIRECTS + 1):
        target = url.path + (f"?{url.query}" if url.query else "")
        headers = HEADERS | conditions | _authorization(start if _same_server(start, url) else url)
        with connect(url, allow_private=allow_private, deadline=deadline) as connection:
            connection.request("GET", target, headers=headers, preload_content=False)
            with closing(connection.getresponse()) as response:
                if response.status in REDIRECTS and "Location" in response.headers:
                    url = _next_url(url, response.headers["Location"], allow_private=allow_private)
                elif response.status == 304 and conditions:
                    return None
                else:
                    return _read(response, url)
    raise Refusal("BAD_REDIRECT", f"The server redirects more than {MAX_REDIRECTS} times.", "url")


def _same_server(start: SplitResult, url: SplitResult) -> bool:
    upgraded = url.scheme == "https" and start.port is None
    return (url.hostname, url.port) == (start.hostname, start.port) and (
        url.scheme == start.scheme or upgraded
    )


def _authorization(url: SplitResult) -> dict[str, str]:
    if url.username is None:
        return {}
    login = unquote_to_bytes(f"{url.username}:{url.password or ''}")
    return {"Authorization": f"Basic {b64encode(login).decode()}"}


def _without_login(url: SplitResult) -> str:
    return url._replace(netloc=url.netloc.rpartition("@")[2]).geturl()


def _next_url(url: SplitResult, location: str, *, allow_private: bool) -> SplitResult:
    # Headers are decoded as Latin-1, but a server that leaves a path unescaped means its bytes.
    location = quote(location.strip(), safe="%/:?#@!$&'()*+,;=[]", encoding="latin-1")
    try:
        return urlsplit(check_url(urljoin(_without_login(url), location), allow_private=allow_private))
    except PrivateAddress:
        raise
    except (Refusal, ValueError):
        raise Refusal("BAD_REDIRECT", "The server redirects to no valid web address.", "url") from None


def _read(response: "BaseHTTPResponse", url: SplitResult) -> Download:
    if response.status not in (200, 203):
        raise errors.from_status(response.status)
    too_large = Refusal("TOO_LARGE", "The file is larger than the limit of 20 MB.", "url")
    if (response.length_remaining or 0) > MAX_BYTES:
        raise too_large
    body = bytearray()
    for chunk in response.stream(64 * 1024, decode_content=True):
        body += chunk
        if len(body) > MAX_BYTES:
            raise too_large
    etag, modified = (_validator(response.headers.get(name, "")) for name in ("ETag", "Last-Modified"))
    version = Version(etag, modified, hashlib.sha256(body).hexdigest())
    return Download(bytes(body), _without_login(url), response.headers.get("Content-Type", ""), version)


def _validator(value: str) -> str:
    """A validator is stored and sent back, so one that is unfit for either is dropped."""
    return value if len(value) <= MAX_VALIDATOR and value.isprintable() else ""
