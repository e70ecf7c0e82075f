"""What the hosts have in common. Most send and take the shapes that Claude Code introduced."""

import json
import re
import shlex
from collections.abc import Callable, Iterator
from enum import Enum, auto
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar

from config.client.faults import Fault
from config.client.files import Json, user_folder
from config.client.host_settings import Edit, Entry, HookEntry, program
from radar.rules.runs import Listens

T = TypeVar("T")

# The longest that a host lets a hook run. One that waits gets the day that its question lasts.
QUICK_SECONDS = 15
WAITING_SECONDS = 86_400 + 60
# Codex allows a hook no more than this while it stops.
STOPPING_SECONDS = 3

# A host wraps its own prompts in a tag. "<my-button> is broken" has no closing one.
_HOSTS_OWN = re.compile(r"\s*<(?:task-notification|([a-z]+[-_][\w-]+|channel)(?=.*</\1>))[\s>]", re.DOTALL)
# A request has no id. These fields stay the same until the tool has run, while others come and go.
_LASTING = ("command", "file_path", "old_string", "new_string", "content", "edits", "questions")


class Moment(Enum):
    START = auto()
    SUBAGENT_START = auto()
    PROMPT = auto()
    # The model is about to be called, and may lack its rules.
    MODEL_CALL = auto()
    WRITE = auto()
    REQUEST = auto()
    # It asks something that only its terminal can answer.
    DIALOG = auto()
    SETTLED = auto()
    TURN_END = auto()
    FAILURE = auto()
    INTERRUPT = auto()
    SUBAGENT_END = auto()
    END = auto()


class Event(NamedTuple):
    name: str
    moment: Moment
    session: str
    folder: Path
    sent: Json
    subagent: str = ""
    tool: str = ""
    input: Json = {}
    # The same for a request and for the event that shows it was settled.
    call: str = ""
    # A prompt, a last message, an error or a dialog's words.
    text: str = ""


class Grant(NamedTuple):
    """A permission that the host keeps until it exits."""

    label: str
    update: Json


class Host:
    name: str
    label: str
    events: ClassVar[dict[str, Moment]]
    # Where it keeps its settings: the variable that names the folder, and the default below the home folder.
    folder_variable: str
    default_folder: str
    # What `connect` says besides.
    last_step = ""
    about_memory = ""

    # The moments at which a hook can add to the model's context.
    takes_context: ClassVar = {Moment.START, Moment.SUBAGENT_START, Moment.PROMPT, Moment.SETTLED}
    # How much of that it passes on from a hook whose command has no `--part`, if it has a limit.
    context_limit: int | None = None
    # The same for what it is told to go on with at a turn's end.
    reply_limit: int | None = None
    # Its plugin keeps the rules in the system prompt, and takes an answer as a prompt.
    has_plugin = False
    has_request_ids = False
    # Its start is that of a run, and never of a subagent.
    start_is_a_run = True
    subagents_outlast_a_turn = True
    # A turn's end doesn't list the subagents that are still working, so hooks keep count.
    needs_subagents_counted = False
    turn_end_listens = Listens.WHILE_AWAY

    # Reading its events.

    def read(self, sent: Json) -> Event | None:
        """None for an event that Tactful has no use for."""
        name = sent.get("hook_event_name")
        if not isinstance(name, str) or name not in self.events:
            return None
        if not (session := field(sent, "session_id", str)):
            raise Fault(f"The {name} event names no session.")
        moment, folder = self.events[name], Path(field(sent, "cwd", str)).absolute()
        event = Event(name, moment, session, folder, sent, field(sent, "agent_id", str))
        if moment in (Moment.WRITE, Moment.REQUEST, Moment.SETTLED):
            tool, given = field(sent, "tool_name", str), sent.get("tool_input")
            given = given if isinstance(given, dict) else {"input": given}
            lasting = {name: given[name] for name in _LASTING if name in given} or given
            return event._replace(tool=tool, input=given, call=json.dumps([tool, lasting], sort_keys=True))
        said = {Moment.PROMPT: "prompt", Moment.DIALOG: "message"}.get(moment, "last_assistant_message")
        return event._replace(text=field(sent, said, str))

    def is_unattended(self, event: Event) -> bool:
        """A script runs it, so nobody is at its terminal and nobody typed its prompt."""
        return event.sent.get("unattended") is True

    def is_typed(self, event: Event) -> bool:
        """A subagent's prompt is written by a model, and some others by the host."""
        from_a_person = event.sent.get("source") in (None, "user", "sdk")
        return from_a_person and not (event.subagent or _HOSTS_OWN.match(event.text))

    def typed_words(self, event: Event) -> str:
        """A typed prompt, without a file or a command's template that the host has put into it."""
        return event.text

    def process(self) -> str:
        """A name for this one of its processes, if it has grants that last as long as that does."""
        return ""

    def questions(self, event: Event) -> list[Json]:
        """Each with `question`, `options` and `multiSelect`. None if the request is for permission."""
        return []

    def request_listens(self, event: Event) -> Listens:
        return Listens.WHILE_WAITING

    def grant(self, event: Event) -> Grant | None:
        return None

    def watch_dialog(self, event: Event) -> Callable[[], bool]:
        """A check of whether the request has been answered in the terminal, where the host shows that."""
        return lambda: False

    def replies_in_a_row(self) -> float:
        """How many times it goes on after a turn's end before it needs a prompt."""
        return float("inf")

    def is_memory(self, path: Path, folder: Path) -> bool:
        """Whether it keeps a memory in this file, when it is run in that folder."""
        return False

    def memories(self) -> Iterator[Path]:
        """The files in which it has kept memories so far."""
        return iter(())

    # Replying.

    def add_context(self, event: Event, text: str) -> Json:
        return specific(event, additionalContext=text)

    def allow(self, event: Event, grant: Grant | None = None) -> Json:
        return specific(event, decision={"behavior": "allow"})

    def answer(self, event: Event, answers: list[list[str]]) -> Json:
        return specific(event, decision={"behavior": "allow", "answers": answers})

    def deny(self, event: Event, reason: str) -> Json:
        return specific(event, decision={"behavior": "deny", "message": reason})

    def stop_write(self, event: Event, reason: str) -> Json:
        return specific(event, permissionDecision="deny", permissionDecisionReason=reason)

    def go_on(self, instruction: str) -> Json:
        return {"decision": "block", "reason": instruction}

    # Its settings.

    def folder(self) -> Path:
        return user_folder(self.folder_variable, self.default_folder)

    def seems_ready(self) -> bool:
        """As far as its files show, `last_step` has been taken."""
        return True

    def hooks_file(self) -> Path:
        """Its settings for hooks, or the plugin."""
        return self.folder() / "settings.json"

    def hook_edits(self, *, review_memory: bool) -> list[Edit]:
        return [
            HookEntry(self.name, event, self.handlers(moment), self.matcher(moment))
            if review_memory or moment is not Moment.WRITE
            else HookEntry(self.name, event, [])
            for event, moment in self.events.items()
        ]

    def handlers(self, moment: Moment) -> list[Json]:
        return [self.handler(moment)]

    def handler(self, moment: Moment, *options: str) -> Json:
        seconds = {
            Moment.REQUEST: WAITING_SECONDS,
            Moment.TURN_END: WAITING_SECONDS,
            Moment.INTERRUPT: STOPPING_SECONDS,
            Moment.END: STOPPING_SECONDS,
        }
        # Without `|| true`, a missing program would exit with 2, which blocks every prompt.
        command = f"{shlex.join([*program(), 'hook', self.name, *options])} || true"
        return {"type": "command", "command": command, "timeout": seconds.get(moment, QUICK_SECONDS)}

    def matcher(self, moment: Moment) -> str:
        return ""

    def plugin(self) -> str:
        here = Path(__file__).parent
        shared, own = ((here / f"{name}.js").read_text("utf-8") for name in ("call_hook", self.name))
        return shared.replace('["tactful", "hook"]', json.dumps([*program(), "hook", self.name])) + own

    def tool_edits(self, server: Entry) -> dict[Path, list[Edit]]:
        """`server` has the values of `over_stdio` or `over_http`, and is yet to be given its keys."""
        raise NotImplementedError

    def over_stdio(self, command: list[str]) -> Json:
        return {"command": command[0], "args": command[1:]}

    def over_http(self, url: str, headers: Json) -> Json:
        return {"type": "http", "url": url, "headers": headers}


def field(sent: Json, name: str, kind: type[T]) -> T:
    value = sent.get(name)
    if value is None:
        return kind()
    if not isinstance(value, kind):
        words: dict[type, str] = {str: "text", list: "a list", dict: "an object"}
        raise Fault(f"The event's {name} isn't {words[kind]}.")
    return value


def specific(event: Event, **fields: Any) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event.name, **fields}}
