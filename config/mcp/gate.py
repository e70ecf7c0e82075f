"""The way in to `/mcp`: who is calling is checked before the SDK sees a request."""

import asyncio
import json
import logging
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NoReturn, TypeVar

from django.db import InterfaceError, OperationalError, close_old_connections

from personal.api.base import (
    MAX_BODY,
    STATUSES,
    Unauthenticated,
    Unavailable,
    authenticate_token,
    note_outcome,
)
from personal.models import Source
from personal.rules.refusal import NotAllowed, Refusal, TooLarge, TooMany

logger = logging.getLogger(__name__)

Result = TypeVar("Result")


@dataclass(frozen=True)
class Caller:
    """A source, or the reason why it must try again. That is told in the protocol, where a model sees it."""

    threads: Executor
    source: Source | Refusal

    @classmethod
    async def with_token(cls, token: str, threads: Executor) -> "Caller":
        try:
            source = await _in_thread(threads, lambda: authenticate_token(token))
        except (TooMany, Unavailable) as refusal:
            return cls(threads, refusal)
        if not source.is_model:
            detail = "Only a model source may connect over MCP. Add an AI agent on the Sources page."
            await cls(threads, source).refuse(NotAllowed("NOT_ALLOWED", detail))
        return cls(threads, source)

    async def does(self, work: Callable[[Source], Result]) -> Result:
        if isinstance(source := self.source, Refusal):
            raise source
        return await _in_thread(self.threads, lambda: work(source))

    async def refuse(self, refusal: Refusal) -> NoReturn:
        if isinstance(source := self.source, Source):
            await _in_thread(self.threads, lambda: note_outcome(source, refusal))
        raise refusal


async def _in_thread(threads: Executor, work: Callable[[], Result]) -> Result:
    def like_a_request() -> Result:
        # Otherwise a thread would keep a dead connection for good after the database restarts.
        close_old_connections()
        try:
            return work()
        except (OperationalError, InterfaceError) as error:
            logger.error("The database refused an MCP call: %s", error)
            raise Unavailable from None
        finally:
            close_old_connections()

    return await asyncio.get_running_loop().run_in_executor(threads, like_a_request)


def in_words(refusal: Refusal) -> str:
    where = f" (argument: {refusal.field})" if refusal.field else ""
    return f"{refusal.code}: {refusal.detail}{where}"


# JSON-RPC leaves this code to the server.
REFUSED = -32000


def with_mcp(app: Any, threads: Executor) -> Any:
    """Serve `/mcp`, with its database work in `threads`, and leave every other path to `app`."""
    server: Any = None

    async def application(scope: Any, receive: Any, send: Any) -> None:
        nonlocal server
        if scope["type"] != "http" or scope["path"] not in ("/mcp", "/mcp/"):
            return await app(scope, receive, send)  # type: ignore[no-any-return]
        try:
            caller = await _authenticate(dict(scope["headers"]), threads)
        except Refusal as refusal:
            return await _refuse(refusal, send)
        # The SDK is slow to import and large, so a server that no agent uses never loads it.
        server = server or await asyncio.to_thread(import_module, "config.mcp.server")
        await server.serve(caller, scope, receive, send)
        return None

    return application


async def _authenticate(headers: dict[bytes, bytes], threads: Executor) -> Caller:
    scheme, _, token = headers.get(b"authorization", b"").decode("latin-1").partition(" ")
    if scheme.lower() != "bearer":
        raise Unauthenticated
    caller = await Caller.with_token(token, threads)
    if int(headers.get(b"content-length", 0)) > MAX_BODY:
        await caller.refuse(TooLarge("TOO_LARGE", f"A request body is at most {MAX_BODY // 2**20} MB."))
    return caller


async def _refuse(refusal: Refusal, send: Any) -> None:
    """As a JSON-RPC error, whose message a client passes on."""
    body = {"jsonrpc": "2.0", "id": None, "error": {"code": REFUSED, "message": in_words(refusal)}}
    headers = [(b"content-type", b"application/json")]
    if isinstance(refusal, Unauthenticated):
        headers.append((b"www-authenticate", b"Bearer"))
    await send({"type": "http.response.start", "status": STATUSES[type(refusal)], "headers": headers})
    await send({"type": "http.response.body", "body": json.dumps(body).encode()})
