"""Who is calling `/mcp`, and how their work reaches the database from the event loop."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import TypeVar

from django.db import InterfaceError, OperationalError, close_old_connections

from personal.api.base import Unavailable, authenticate_token
from personal.models import Source
from personal.rules.refusal import NotAllowed, Refusal, TooMany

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
            raise NotAllowed("NOT_ALLOWED", detail)
        return cls(threads, source)

    async def does(self, work: Callable[[Source], Result]) -> Result:
        if isinstance(source := self.source, Refusal):
            raise source
        return await _in_thread(self.threads, lambda: work(source))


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
