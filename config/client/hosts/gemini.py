import json
import os
import re
import termios
import time
import tty
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from config.client.faults import Fault
from config.client.files import Json, read_text, user_folder
from config.client.host_settings import Edit, Entry
from config.client.hosts.base import Event, Host, Moment, field, specific
from config.client.project import output_of
from radar.rules.runs import Listens

# Starts the rules, so that a conversation which has lost them can be told from one that hasn't.
_MARK = "From Tactful:"
_FILES = "--- Content from referenced files ---"
_NO_MESSAGE = "It left no message. Gemini CLI also ends a turn that way after an error."


class Gemini(Host):
    name, label = "gemini", "Gemini CLI"
    events: ClassVar = {
        "SessionStart": Moment.START,
        "BeforeAgent": Moment.PROMPT,
        "BeforeModel": Moment.MODEL_CALL,
        "BeforeTool": Moment.WRITE,
        "Notification": Moment.REQUEST,
        "AfterTool": Moment.SETTLED,
        "AfterAgent": Moment.TURN_END,
        "SessionEnd": Moment.END,
    }
    folder_variable, default_folder = "GEMINI_CLI_HOME", ".gemini"
    takes_context: ClassVar = {Moment.START, Moment.SUBAGENT_START, Moment.PROMPT}

    def read(self, sent: Json) -> Event | None:
        if (event := super().read(sent)) is None:
            return None
        match event.moment:
            case Moment.MODEL_CALL:
                return self._without_rules(event)
            case Moment.REQUEST if sent.get("notification_type") != "ToolPermission":
                return None
            case Moment.REQUEST:
                details, repeated = field(sent, "details", dict), ("originalContent", "newContent", "type")
                shown = {name: value for name, value in details.items() if name not in repeated}
                return event._replace(tool=field(details, "type", str), input=shown, call="")
            case Moment.SETTLED:
                # It asks one thing at a time, and its two events have no field in common.
                return event._replace(call="")
            case Moment.TURN_END:
                said = field(sent, "prompt_response", str)
                return event._replace(text=_NO_MESSAGE if said == "[no response text]" else said)
        return event

    def _without_rules(self, event: Event) -> Event | None:
        """It has no event for a subagent's start or a finished compaction, so each call is looked at."""
        said = [str(each.get("content")) for each in _messages(event)]
        if not said or any(_MARK in each for each in said):
            return None
        # What is added to a call lasts for that call only, like a subagent's context.
        return event._replace(moment=Moment.SUBAGENT_START, subagent="call")

    def is_unattended(self, event: Event) -> bool:
        """Only its process shows that. A shell or two stand between it and the hook."""
        process = str(os.getppid())
        for _ in range(3):
            found = output_of("ps", "-o", "ppid=", "-o", "tty=", "-o", "args=", "-p", process)
            process, terminal, command = [*found.split(maxsplit=2), "", "", ""][:3]
            if "gemini" in command and "hook gemini" not in command:
                in_an_editor = re.search(r" --(experimental-)?acp\b", command)
                return bool(re.search(r" (-p|--prompt)[ =]", command)) or not (
                    in_an_editor or _takes_keys(terminal)
                )
        return False

    def typed_words(self, event: Event) -> str:
        """It hands a hook a slash command's template. Its log has the command."""
        log = Path(field(event.sent, "transcript_path", str)).parent.parent / "logs.json"
        with suppress(Fault, OSError, ValueError, LookupError, TypeError):
            logged = json.loads(read_text(log))
            # After /clear it goes on logging under the earlier session's id.
            own = [each for each in logged if each["sessionId"] == event.session] or logged
            latest = str(own[-1]["message"])
            if latest.startswith("/") and (own is not logged or time.time() - log.stat().st_mtime < 30):
                return latest
        return event.text.partition(_FILES)[0]

    def request_listens(self, event: Event) -> Listens:
        return Listens.NEVER

    def is_memory(self, path: Path, folder: Path) -> bool:
        home = self.folder().resolve()
        in_a_project = path.is_relative_to(home / "tmp") and path.relative_to(home).parts[2:3] == ("memory",)
        return in_a_project or path == (home / "GEMINI.md").resolve()

    def memories(self) -> Iterator[Path]:
        return self.folder().glob("tmp/*/memory/*.md")

    def add_context(self, event: Event, text: str) -> Json:
        if event.name != "BeforeModel":
            return super().add_context(event, f"{_MARK}\n{text}")
        first, *rest = _messages(event)
        messages = [{**first, "content": f"{first['content']}\n\n{_MARK}\n{text}"}, *rest]
        return specific(event, llm_request={"messages": messages})

    def stop_write(self, event: Event, reason: str) -> Json:
        return {"decision": "deny", "reason": reason}

    def folder(self) -> Path:
        return user_folder(self.folder_variable, "") / self.default_folder

    def handlers(self, moment: Moment) -> list[Json]:
        handler = self.handler(moment)
        # It shows the name while the hook runs.
        waits = " waits for you while Away is on. Turn Away off, or press Esc"
        name = f"Tactful{waits if moment is Moment.TURN_END else ''}"
        return [{**handler, "name": name, "timeout": handler["timeout"] * 1000}]

    def matcher(self, moment: Moment) -> str:
        return "write_file|replace" if moment is Moment.WRITE else ""

    def tool_edits(self, server: Entry) -> dict[Path, list[Edit]]:
        return {self.hooks_file(): [server.at("mcpServers", "tactful", trust=True)]}


def _messages(event: Event) -> list[Json]:
    return field(field(event.sent, "llm_request", dict), "messages", list)


def _takes_keys(terminal: str) -> bool:
    """Its interface reads each key as it is pressed. In a pipe, its terminal goes on reading lines."""
    with suppress(OSError, termios.error):
        handle = os.open(f"/dev/{terminal}", os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
        with open(handle, "rb") as opened:
            return not termios.tcgetattr(opened)[tty.LFLAG] & termios.ICANON
    return False
