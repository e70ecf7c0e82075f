"""What a hook does at each moment of a run. None decides nothing, so the host asks in its own way."""

import os
import select
import signal
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from config.client.api import MAX_TYPED, Api, Json
from config.client.connections import Connection, find_connection
from config.client.faults import Fault, Interrupted, Refused, Unreachable, warn
from config.client.files import read_text
from config.client.hooks import events, wording
from config.client.hooks.events import Event
from config.client.hooks.memory import Memory
from config.client.hosts import Moment, Waiting
from config.client.project import project_scope

ALLOW, DENY = "Allow", "Deny"
# The first request that fails ends the hook, so a server that is down costs this and the time to start.
TIMEOUT = 1.7


class Hook:
    def __init__(self, event: Event) -> None:
        self.event = event
        self.memory = Memory(event)
        self._parent = os.getppid()
        # The items that this process is waiting on, each with the file that remembers it.
        self._open: dict[str, Path] = {}

    @cached_property
    def connection(self) -> Connection:
        return find_connection(self.event.host.name)

    @cached_property
    def api(self) -> Api:
        return Api(self.connection, TIMEOUT)

    @cached_property
    def scope(self) -> str:
        return project_scope(self.api, self.event.folder)

    def reply(self) -> Json | None:
        match self.event.moment:
            case Moment.START:
                self.memory.forget_old_runs()
                return events.add_context(self.event, self._plan())
            case Moment.PROMPT:
                return self._prompt()
            case Moment.PERMISSION:
                return self._questions() if self.event.asks_questions else self._permission()
            case Moment.TURN_END:
                return self._turn_end()
            case Moment.SETTLED:
                self._withdraw(self.memory.requests_of_call())
            case Moment.END:
                # The last message stays, since it is all that an unattended run leaves.
                self._withdraw(self.memory.requests_of_run())
        return None

    def _plan(self) -> str:
        plan = self.api.post("plans/", scope=self.scope)
        self.memory.keep_plan(plan["id"])
        return str(plan["text"])

    def _changed_plan(self) -> str:
        """Nothing while the model's plan is current."""
        if not (plan_id := self.memory.plan_id()):
            return self._plan()
        try:
            status = self.api.get(f"plans/{plan_id}/")
        except Refused:
            # The host has been connected as another source since.
            status = {"current": False, "no_longer_in_force": []}
        if status["current"]:
            return ""
        lines = ["The person's rules have changed. These replace the ones that you were given."]
        if revoked := status["no_longer_in_force"]:
            lines.append(f"No longer in force, so stop relying on: {', '.join(revoked)}.")
        return "\n".join([*lines, self._plan()])

    def _prompt(self) -> Json | None:
        # A source that may not submit has nothing to withdraw, and still gets its rules.
        with suppress(Refused):
            self.api.post("items/withdraw/", thread=self.event.thread)
        for request in [*self.memory.requests_of_run(), self.memory.last_message]:
            request.unlink(missing_ok=True)
        changed = self._changed_plan()
        try:
            self._report_prompt()
        except Fault as fault:
            # The model must get its new rules all the same.
            warn(f"The prompt wasn't reported, so it can't be quoted: {fault}")
        return events.add_context(self.event, changed) if changed else None

    def _report_prompt(self) -> None:
        """One that is too long is left out whole, since a cut could leave half a sentence."""
        token, prompt = self.connection.host_token, self.event.prompt.strip()
        if token and 0 < len(prompt) <= MAX_TYPED:
            host = Api(self.connection._replace(token=token), TIMEOUT)
            host.post("typed/", scope=self.scope, text=prompt)

    def _permission(self) -> Json | None:
        asked = wording.permission(self.event)
        waiting = self.event.host.waiting
        while_away = waiting is Waiting.WHILE_AWAY
        if asked and (waiting is Waiting.ALWAYS or (while_away and self.api.source["away"])):
            # It has no key, so the server can't take it for a retry and give an earlier answer.
            with self._asking({**asked, "choices": [ALLOW, DENY]}) as item:
                outcome = self._wait(item, while_away=while_away)
            if outcome["state"] == "answered":
                return self._decision(outcome)
            if outcome["state"] != "waiting":
                return None
        notice = self._submit(wording.for_the_terminal(self.event, asked))
        self.memory.keep_request(notice["id"])
        return None

    def _decision(self, answered: Json) -> Json:
        if answered["chosen"] is not True:
            return events.deny(self.event, f"The person didn't allow this, and said: {answered['reply']}")
        if answered["reply"] == ALLOW:
            return events.allow(self.event)
        return events.deny(self.event, "The person denied this.")

    def _questions(self) -> Json | None:
        """This tool only asks, so allowing it does nothing but hand the model the answers."""
        questions, answers = self.event.input["questions"], {}
        with ExitStack() as stack:
            items = [
                stack.enter_context(self._asking(wording.question(self.event, each))) for each in questions
            ]
            for asked, item in zip(questions, items, strict=True):
                outcome = self._wait(item)
                if outcome["state"] != "answered":
                    return None
                answers[asked["question"]] = outcome["reply"]
        return (
            events.allow(self.event, updatedInput={**self.event.input, "answers": answers})
            if answers
            else None
        )

    def _turn_end(self) -> Json | None:
        # A request that was refused in the terminal has no event of its own.
        self._withdraw([*self.memory.requests_of_agent(), self.memory.last_message])
        message = wording.last_message(self.event)
        if self.api.source["away"]:
            with self._asking(message) as item:
                outcome = self._wait(item, while_away=True)
            if outcome["state"] == "answered":
                changed = ""
                with suppress(Fault):
                    changed = self._changed_plan()
                return events.go_on("\n\n".join(filter(None, [outcome["reply"], changed])))
            if outcome["state"] != "waiting":
                return None
        self.memory.keep_last_message(self._submit(message)["id"])
        return None

    def _submit(self, item: Json, **more: Any) -> Json:
        shared = {
            "scope": self.scope,
            "thread": self.event.thread,
            "skip_digest": True,
            "also_in_terminal": True,
        }
        return self.api.post("items/", **item, **shared, **more)

    @contextmanager
    def _asking(self, fields: Json) -> Iterator[Json]:
        """An item that is withdrawn if the hook stops waiting, so that nobody answers into the void."""
        within = os.environ.get("TACTFUL_HOOK_WAIT") or "1d"
        item = self._submit(fields, awaits_reply=True, acts_within=within)
        self._open[item["id"]] = self.memory.keep_request(item["id"])
        try:
            yield item
        except Unreachable:
            # Trying again would cost more time. A later hook finds the request, and withdraws it.
            self._open.clear()
            raise
        finally:
            if request := self._open.pop(item["id"], None):
                with suppress(Fault):
                    self.api.withdraw(item["id"])
                    request.unlink(missing_ok=True)

    def _wait(self, item: Json, *, while_away: bool = False) -> Json:
        outcome = self.api.wait(item, while_away=while_away, check=self._check_host)
        if outcome["state"] != "waiting":
            self._open.pop(item["id"]).unlink(missing_ok=True)
        return outcome

    def _check_host(self) -> None:
        """A host that is killed sends no signal, and one that stops a hook may stop only its shell."""
        output = select.poll()
        # With no events asked for, it reports only that nothing reads standard output any more.
        output.register(1, 0)
        if os.getppid() != self._parent or output.poll(0):
            raise Interrupted(signal.SIGHUP)

    def _withdraw(self, requests: Iterable[Path]) -> None:
        for request in requests:
            if item_id := read_text(request):
                with suppress(Refused):
                    self.api.withdraw(item_id)
            request.unlink(missing_ok=True)
