"""Each host's events in one shape, and replies in each host's shape."""

import json
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from config.client.api import Json
from config.client.faults import Fault
from config.client.hosts import CLAUDE_CODE, GEMINI, OPENCODE, Host, Moment

T = TypeVar("T")

QUESTION_TOOL = "AskUserQuestion"


class Event(NamedTuple):
    host: Host
    name: str
    moment: Moment
    session: str
    folder: Path
    subagent: str = ""
    tool: str = ""
    input: Json = {}
    # The same for a request for permission and for the event that shows it was settled.
    call: str = ""
    message: str = ""
    prompt: str = ""

    @property
    def thread(self) -> str:
        return f"{self.host.name}:{self.session}"[:150]

    @property
    def asks_questions(self) -> bool:
        return self.host is CLAUDE_CODE and self.tool == QUESTION_TOOL


def read_event(host: Host, sent: Json) -> Event | None:
    """None for an event that Tactful has no use for."""
    name = sent.get("type" if host is OPENCODE else "hook_event_name")
    if not isinstance(name, str) or name not in host.events:
        return None
    if name == "Notification" and sent.get("notification_type") != "ToolPermission":
        return None
    session = (
        _field(sent, "properties", dict).get("sessionID") if host is OPENCODE else sent.get("session_id")
    )
    if not session or not isinstance(session, str):
        raise Fault(f"The {name} event names no session.")
    event = Event(host, name, host.events[name], session, Path(_field(sent, "cwd", str)).absolute())
    # A subagent's prompt is written by a model, and not by the person.
    if event.moment is Moment.PROMPT and not sent.get("agent_id"):
        return event._replace(prompt=_field(sent, "prompt", str))
    if event.moment is Moment.TURN_END:
        said = "prompt_response" if host is GEMINI else "last_assistant_message"
        return event._replace(message=_field(sent, said, str))
    if event.moment in (Moment.PERMISSION, Moment.SETTLED):
        return _with_call(event, sent)
    return event


def _with_call(event: Event, sent: Json) -> Event:
    if event.host is OPENCODE:
        asked = sent["properties"]
        return event._replace(
            tool=_field(asked, "permission", str),
            input={"patterns": asked.get("patterns"), **_field(asked, "metadata", dict)},
            call=_field(asked, "requestID", str) or _field(asked, "id", str),
        )
    if event.host is GEMINI:
        # It asks one thing at a time, and its two events have no field in common.
        details = _field(sent, "details", dict)
        shown = {
            name: value for name, value in details.items() if name not in ("originalContent", "newContent")
        }
        return event._replace(tool=_field(details, "type", str), input=shown)
    tool, given = _field(sent, "tool_name", str), sent.get("tool_input")
    given = given if isinstance(given, dict) else {"input": given}
    # A request has no id. These fields stay the same until the tool has run, while others come and go.
    lasting = next((given[name] for name in ("command", "file_path", "questions") if name in given), given)
    call = json.dumps([tool, lasting], sort_keys=True)
    return event._replace(tool=tool, input=given, call=call, subagent=_field(sent, "agent_id", str))


def _field(sent: Json, name: str, kind: type[T]) -> T:
    value = sent.get(name)
    if value is None:
        return kind()
    if not isinstance(value, kind):
        raise Fault(f"The event's {name} isn't {'text' if kind is str else 'an object'}.")
    return value


def add_context(event: Event, text: str) -> Json:
    return _specific(event, additionalContext=text)


def allow(event: Event, **more: Any) -> Json:
    return _specific(event, decision={"behavior": "allow", **more})


def deny(event: Event, reason: str) -> Json:
    return _specific(event, decision={"behavior": "deny", "message": reason})


def go_on(instruction: str) -> Json:
    return {"decision": "block", "reason": instruction}


def _specific(event: Event, **fields: Any) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event.name, **fields}}
