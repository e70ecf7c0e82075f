"""A hook's calls to the server: reporting its run, and waiting for the answer to an item."""

import os
import select
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from config.client.api import Api
from config.client.connections import Connection, connection_of
from config.client.faults import Busy, Fault
from config.client.files import Json
from config.client.hooks.state import DONE, REQUEST, SETTLED, TURN, WITHDRAWN, RunState, key_of
from config.client.hosts.base import Event, Host
from config.client.project import Project
from personal.rules.text import cut, one_line, storable
from radar.rules.runs import MAX_LABEL, Kind, Listens

# The hook ends if its first request fails, so a server that is down costs this and the time to start.
FIRST_TIMEOUT = 1.7
# A server that has answered is given this long for the rest. A host stops a quick hook after 15 s.
PATIENCE = 11
# How long a hook that keeps the person from their terminal waits for a server that has gone.
HOLDING_PATIENCE = 60


class SettledInTerminal(Exception):
    pass


class HostGone(Exception):
    pass


def label(text: str, limit: int = MAX_LABEL) -> str:
    return cut(one_line(storable(text)), limit)


class Reporter:
    def __init__(self, host: Host, event: Event) -> None:
        self.host, self.event = host, event
        self.thread = f"{host.name}:{event.session}"[:150]
        self.state, self.project = RunState(self.thread), Project(event.folder)
        self._parent = os.getppid()

    @cached_property
    def connection(self) -> Connection:
        return connection_of(self.host.name)

    @cached_property
    def _reached(self) -> Api | Fault:
        """A failure is kept, so that it is paid for once."""
        try:
            api = Api(self.connection, FIRST_TIMEOUT)
            with suppress(Busy):
                api.source  # noqa: B018
        except Fault as fault:
            return fault
        api.persist(PATIENCE)
        return api

    @property
    def api(self) -> Api:
        if isinstance(self._reached, Fault):
            raise self._reached
        return self._reached

    @cached_property
    def scope(self) -> str:
        return self.project.scope(self.api.source["scope"])

    @cached_property
    def unattended(self) -> bool:
        return self.host.is_unattended(self.event)

    def may(self, permission: str) -> bool:
        return permission in self.api.source["permissions"]

    def report(self, **fields: Any) -> Json:
        """With every item that is over and that the server hasn't been told of, by this hook or another."""
        if not self.may("submit"):
            return {"item": None, "listening": False}
        over = {standing: self.state.items(standing)[:500] for standing in (SETTLED, WITHDRAWN)}
        for standing, items in over.items():
            fields[standing] = [*fields.get(standing, []), *map(key_of, items)]
        labels = {
            "host": self.host.label,
            "machine": socket.gethostname().partition(".")[0],
            "project": self.project.name,
            "branch": self.project.branch,
        }
        if process := self.host.process():
            labels["process"] = process
        self.state.keep("reported", "yes")
        reply = self.api.post(
            "runs/", thread=self.thread, **{name: label(each) for name, each in labels.items()}, **fields
        )
        self.state.forget([*over[SETTLED], *over[WITHDRAWN]])
        return reply

    def send(self, items: list[Json], listens: Listens = Listens.NEVER, **fields: Any) -> list[Json] | None:
        """Report the items, and wait if the server says to. Their outcomes, if every one was answered."""
        event, asks = self.event, items[0]["kind"] not in (Kind.TURN, Kind.FAILURE)
        shared = {"scope": self.scope, "listens": listens}
        if listens is not Listens.NEVER:
            shared["acts_within"] = os.environ.get("TACTFUL_HOOK_WAIT") or "1d"
        if event.subagent:
            shared["subagent"] = label(str(event.sent.get("agent_type") or event.subagent))
        # Remembered before they are sent, since a request that times out may be stored all the same.
        kept = [self.state.add_item(REQUEST if asks else TURN, event.subagent, event.call) for _ in items]
        check, ending = self._watch([each for each in kept if each.exists()]), WITHDRAWN
        try:
            if self.host.has_request_ids and self.state.items(DONE, call=event.call):
                raise SettledInTerminal
            replies = [
                self.report(item={**item, **shared, "key": key_of(path)}, **fields)
                for item, path in zip(items, kept, strict=True)
            ]
            check()
            outcomes = self._outcomes(replies, listens, check)
        except SettledInTerminal:
            ending = SETTLED
        except BaseException:
            if asks:
                self._give_up(kept, ending)
            raise
        else:
            # One that the hook has only stopped listening for is still being asked in the terminal.
            if outcomes is None or any(each["state"] == "waiting" for each in outcomes):
                return None
            if all(each["state"] == "answered" for each in outcomes):
                self.state.forget(kept)
                return outcomes
            if len(items) == 1:
                return None
        if asks:
            self._give_up(kept, ending)
        return None

    def _outcomes(
        self, replies: list[Json], listens: Listens, check: Callable[[], None]
    ) -> list[Json] | None:
        """In the items' order. It stops at the first that ends with no answer."""
        if not all(reply["listening"] for reply in replies):
            return None
        leaves_terminal_free = listens is Listens.WHILE_WAITING or (
            listens is Listens.WHILE_AWAY_FROM_TERMINAL and not self.event.subagent
        )
        patience = None if leaves_terminal_free and not self.unattended else HOLDING_PATIENCE
        items, outcomes = [reply["item"] for reply in replies], {}
        try:
            for outcome in self.api.wait(items, patience=patience, check=check):
                if outcome["state"] != "answered":
                    return [outcome]
                outcomes[outcome["id"]] = outcome
        finally:
            self.api.persist(PATIENCE)
        return [outcomes[item["id"]] for item in items]

    def _watch(self, kept: list[Path]) -> Callable[[], None]:
        answered_in_terminal = self.host.watch_dialog(self.event)
        output = select.poll()
        output.register(1, select.POLLHUP)

        def check() -> None:
            # A host that is killed sends no signal, and one that stops a hook may stop only its shell.
            if os.getppid() != self._parent or output.poll(0):
                raise HostGone
            if not all(each.exists() for each in kept):
                raise SettledInTerminal
            if self.event.call and answered_in_terminal():
                self.state.add_item(DONE, self.event.subagent, self.event.call)
                raise SettledInTerminal

        return check

    def _give_up(self, kept: list[Path], ending: str) -> None:
        """So that nobody answers into the void. If this fails, the run's next report does it."""
        self.state.move(kept, ending)
        self.api.persist(0, FIRST_TIMEOUT)
        with suppress(Fault):
            self.report(**{ending: [key_of(each) for each in kept]})
