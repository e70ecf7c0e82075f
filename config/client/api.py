"""Calling the server, and waiting for an answer."""

import http.client
import json
import os
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any
from urllib.parse import urlsplit

from config.client.connections import Connection
from config.client.faults import Busy, Fault, Refused, Unreachable
from config.client.files import Json
from config.client.project import Project

# The server's limits on an item and a prompt. Tests hold them to the models'.
MAX_TEXT = 100_000
MAX_TITLE = 300
MAX_CHOICES = 10
MAX_CHOICE = 200
MAX_TYPED = 20_000

# One wait stays under the 30 s after which many proxies drop a silent request.
POLL_SECONDS = 25
# Several items are waited on in turn, so that the server knows that each is still listened for.
TURN_SECONDS = 2
PAUSE_SECONDS = 0.5


def _no_check() -> None:
    pass


class Api:
    def __init__(self, connection: Connection, timeout: float = 30) -> None:
        self.url, self.token = connection.url, connection.token
        try:
            self._chosen_timeout = float(os.environ.get("TACTFUL_TIMEOUT") or 0)
        except ValueError:
            raise Fault("TACTFUL_TIMEOUT must be a number of seconds.") from None
        self.persist(0, timeout)

    def persist(self, seconds: float, timeout: float = 2) -> None:
        """For this long from now, a call that fails is repeated. Use it only for calls that are safe to."""
        self._deadline, self.timeout = time.monotonic() + seconds, self._chosen_timeout or timeout

    def time_left(self) -> float:
        return max(0, self._deadline - time.monotonic())

    @cached_property
    def source(self) -> Json:
        return self.get("source/")

    def health(self) -> str:
        """`ok`, or what is wrong. It sends no token, since some other program may be at that address."""
        status, content = Api(Connection(self.url, "")).exchange(
            "GET", "/healthz", None, min(self.timeout, 15)
        )
        said = content.decode(errors="replace").strip()
        if (status, said == "ok") not in ((200, True), (503, False)) or not 0 < len(said) < 100:
            raise Fault(f"{self.url} didn't answer as Tactful does (status {status}).")
        return said

    def scope_here(self) -> str:
        return Project(Path()).scope(self.source["scope"])

    def get(self, path: str) -> Json:
        return self._persisting("GET", path, None)

    def post(self, path: str, **body: Any) -> Json:
        return self._persisting("POST", path, json.dumps(body).encode())

    def wait(
        self, items: list[Json], *, patience: float | None = None, check: Callable[[], None] = _no_check
    ) -> Iterator[Json]:
        """How each item ended, as it does. One is still `waiting` if the server says to stop listening.

        It outlasts a server that is away for `patience` seconds, or else until the items' deadline.
        `check` is called twice a second, and may raise to stop waiting.
        """
        pending, failing_since = deque(items), None
        deadline = time.monotonic() + _seconds_allowed(items[0])
        while pending:
            started, seconds = time.monotonic(), POLL_SECONDS if len(pending) == 1 else TURN_SECONDS
            path = f"items/{pending[0]['id']}/wait/?timeout={seconds}"
            try:
                outcome = self._call("GET", path, None, seconds + max(self.timeout, 5), check)
            except Unreachable:
                now = time.monotonic()
                failing_since = failing_since or (started if now > started + seconds else now)
                if now > deadline or (patience is not None and now > failing_since + patience):
                    raise
            else:
                failing_since = None
                if outcome["state"] != "waiting" or not outcome["listening"]:
                    pending.popleft()
                    yield outcome
                    continue
                pending.rotate(-1)
            check()
            time.sleep(max(0, started + PAUSE_SECONDS - time.monotonic()))

    def _persisting(self, method: str, path: str, body: bytes | None) -> Json:
        while True:
            try:
                return self._call(method, path, body, max(self.timeout, self.time_left()), _no_check)
            except Unreachable:
                if self.time_left() <= PAUSE_SECONDS:
                    raise
            time.sleep(PAUSE_SECONDS)

    def _call(
        self, method: str, path: str, body: bytes | None, timeout: float, check: Callable[[], None]
    ) -> Json:
        status, content = self.exchange(method, f"/api/v1/{path}", body, timeout, check)
        reply = None
        with suppress(ValueError):
            reply = json.loads(content)
        if status == 429 or status >= 500:
            raise Busy(f"The server at {self.url} can't answer now (status {status}).")
        if isinstance(reply, dict) and status in (200, 201):
            return reply
        if status == 401:
            raise Refused(f"{self.url} refused the token. It may have been revoked or replaced.", status)
        if isinstance(reply, dict) and "detail" in reply:
            field = reply.get("field") or ""
            older = " The server may need upgrading." if reply.get("code") == "UNKNOWN_FIELD" else ""
            raise Refused(f"{reply['detail']}{field and f' ({field})'}{older}", status, field)
        raise Fault(f"{self.url} didn't answer as Tactful does (status {status}). Check the address.")

    def exchange(
        self,
        method: str,
        path: str,
        body: bytes | None,
        timeout: float,
        check: Callable[[], None] = _no_check,
        headers: dict[str, str] | None = None,
    ) -> tuple[int, bytes]:
        """In a thread, since a socket's own time-out covers neither a DNS look-up nor a trickling reply."""
        parts = urlsplit(self.url)
        kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
        connection, deadline = kind(parts.netloc, timeout=timeout), time.monotonic() + timeout
        sent = {
            "Authorization": f"Bearer {self.token}",
            "Content-Type": "application/json",
            **(headers or {}),
        }
        results: SimpleQueue[tuple[int, bytes] | Exception] = SimpleQueue()

        def exchange() -> None:
            try:
                with closing(connection):
                    connection.request(method, path, body, sent)
                    response = connection.getresponse()
                    results.put((response.status, response.read()))
            except (OSError, ValueError, http.client.HTTPException) as error:
                results.put(error)

        threading.Thread(target=exchange, daemon=True).start()
        result: tuple[int, bytes] | Exception = TimeoutError("timed out")
        try:
            while (left := deadline - time.monotonic()) > 0:
                with suppress(Empty):
                    result = results.get(timeout=min(left, PAUSE_SECONDS))
                    break
                check()
        finally:
            # The server must see that nobody is listening, or it would count an answer as read.
            with suppress(OSError, AttributeError):
                connection.sock.shutdown(socket.SHUT_RDWR)
        if isinstance(result, Exception):
            raise Unreachable(f"Can't reach {self.url}: {getattr(result, 'strerror', None) or result}.")
        return result


def _seconds_allowed(item: Json) -> float:
    """Both times are the server's, so this machine's clock may be wrong."""
    ends, began = (
        datetime.fromisoformat(item[name] or item["evaluated_at"]) for name in ("acts_by", "evaluated_at")
    )
    return max((ends - began).total_seconds(), 1 if item["acts_by"] else 60)
