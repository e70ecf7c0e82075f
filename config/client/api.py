"""Calling the REST API, and waiting for an answer."""

import http.client
import json
import os
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import datetime
from functools import cached_property
from queue import Empty, SimpleQueue
from typing import Any
from urllib.parse import urlsplit

from config.client.connections import Connection
from config.client.faults import Fault, Refused, Unreachable

Json = dict[str, Any]

# The server's limits on an item and a prompt. Tests hold them to the models'.
MAX_TEXT = 100_000
MAX_TITLE = 300
MAX_CHOICES = 10
MAX_CHOICE = 200
MAX_TYPED = 20_000

# One wait stays under the 30 s after which many proxies drop a silent request.
POLL_SECONDS = 25
PAUSE_SECONDS = 0.5


class Api:
    def __init__(self, connection: Connection, timeout: float = 30) -> None:
        self.url, self.token = connection.url, connection.token
        try:
            self.timeout = float(os.environ.get("TACTFUL_TIMEOUT") or timeout)
        except ValueError:
            raise Fault("TACTFUL_TIMEOUT must be a number of seconds.") from None

    @cached_property
    def source(self) -> Json:
        return self.get("source/")

    def get(self, path: str, *, held_for: float = 0) -> Json:
        return self._call("GET", path, None, self.timeout + held_for)

    def post(self, path: str, **body: Any) -> Json:
        return self._call("POST", path, json.dumps(body).encode(), self.timeout)

    def withdraw(self, item_id: str) -> None:
        self.post(f"items/{item_id}/withdraw/")

    def wait(
        self,
        item: Json,
        *,
        while_away: bool = False,
        through_restarts: bool = False,
        check: Callable[[], None] = lambda: None,
    ) -> Json:
        """How the item ended. With `while_away`, it is still `waiting` if Away is off.

        `check` is called between requests, and may raise to stop waiting.
        """
        # Both times are the server's, so this machine's clock may be wrong.
        allowed = datetime.fromisoformat(item["acts_by"]) - datetime.fromisoformat(item["evaluated_at"])
        deadline = time.monotonic() + allowed.total_seconds()
        path = f"items/{item['id']}/wait/?timeout={POLL_SECONDS}{'&while_away=true' if while_away else ''}"
        while True:
            started = time.monotonic()
            try:
                outcome = self.get(path, held_for=POLL_SECONDS)
            except Unreachable:
                if not through_restarts or time.monotonic() > deadline:
                    raise
            else:
                if outcome["state"] != "waiting" or (while_away and not outcome["away"]):
                    return outcome
            check()
            time.sleep(max(0, started + PAUSE_SECONDS - time.monotonic()))

    def _call(self, method: str, path: str, body: bytes | None, timeout: float) -> Json:
        status, content = self._exchange(method, path, body, timeout)
        reply = None
        with suppress(ValueError):
            reply = json.loads(content)
        if status == 429 or status >= 500:
            raise Unreachable(f"The server at {self.url} can't answer now (status {status}).")
        if isinstance(reply, dict) and status in (200, 201):
            return reply
        if status == 401:
            raise Refused(f"{self.url} refused the token. It may have been revoked or replaced.", status)
        if isinstance(reply, dict) and "detail" in reply:
            field = f" ({reply['field']})" if reply.get("field") else ""
            raise Refused(f"{reply['detail']}{field}", status)
        raise Fault(f"{self.url} didn't answer as Tactful does (status {status}). Check the address.")

    def _exchange(self, method: str, path: str, body: bytes | None, timeout: float) -> tuple[int, bytes]:
        """In a thread, since a socket's own time-out covers neither a DNS look-up nor a trickling reply."""
        parts = urlsplit(self.url)
        kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        results: SimpleQueue[tuple[int, bytes] | Exception] = SimpleQueue()

        def exchange() -> None:
            try:
                with closing(kind(parts.netloc, timeout=timeout)) as connection:
                    connection.request(method, f"/api/v1/{path}", body, headers)
                    response = connection.getresponse()
                    results.put((response.status, response.read()))
            except (OSError, ValueError, http.client.HTTPException) as error:
                results.put(error)

        threading.Thread(target=exchange, daemon=True).start()
        try:
            result = results.get(timeout=timeout)
        except Empty:
            result = TimeoutError("timed out")
        if isinstance(result, Exception):
            raise Unreachable(f"Can't reach {self.url}: {getattr(result, 'strerror', None) or result}.")
        return result
