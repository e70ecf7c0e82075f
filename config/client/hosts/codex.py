import json
from pathlib import Path
from typing import ClassVar

from config.client.files import Json, read_bytes
from config.client.host_settings import Edit, Entry
from config.client.hosts.base import Event, Host, Moment, field
from radar.rules.runs import Listens

_QUESTION_TOOL = "request_user_input"
# How the prompt begins that it sends for /init. Nothing else shows that the person didn't type it.
_INIT = "Generate a file named AGENTS.md that serves as a contributor guide"


class Codex(Host):
    name, label = "codex", "Codex"
    events: ClassVar = {
        "SessionStart": Moment.START,
        "SubagentStart": Moment.SUBAGENT_START,
        "UserPromptSubmit": Moment.PROMPT,
        "PreToolUse": Moment.DIALOG,
        "PermissionRequest": Moment.REQUEST,
        "PostToolUse": Moment.SETTLED,
        "Stop": Moment.TURN_END,
        "Interrupt": Moment.INTERRUPT,
        "SubagentStop": Moment.SUBAGENT_END,
        "SessionEnd": Moment.END,
    }
    folder_variable, default_folder = "CODEX_HOME", ".codex"
    last_step = "Codex runs hooks only once you trust them: start it, and review them under /hooks."
    about_memory = "Codex writes its own memories where no hook sees it, so those don't come to Review."
    context_limit = reply_limit = 8000
    needs_subagents_counted = True

    def read(self, sent: Json) -> Event | None:
        event = super().read(sent)
        if event is None or event.moment is not Moment.DIALOG:
            return event
        if not field(sent, "tool_name", str).endswith(_QUESTION_TOOL):
            return None
        questions = field(field(sent, "tool_input", dict), "questions", list)
        return event._replace(text="\n".join(field(each, "question", str) for each in questions))

    def is_unattended(self, event: Event) -> bool:
        """Only the first line of its transcript says how it was started."""
        try:
            with Path(field(event.sent, "transcript_path", str)).open("rb") as transcript:
                return bool(json.loads(transcript.readline())["payload"]["source"] == "exec")
        except (OSError, ValueError, KeyError):
            return False

    def typed_words(self, event: Event) -> str:
        return "/init" if event.text.startswith(_INIT) else event.text

    def request_listens(self, event: Event) -> Listens:
        """It hides its dialog and queues typing while a hook runs."""
        return Listens.WHILE_AWAY

    def seems_ready(self) -> bool:
        return b"trusted_hash" in read_bytes(self.folder() / "config.toml")

    def hooks_file(self) -> Path:
        return self.folder() / "hooks.json"

    def handlers(self, moment: Moment) -> list[Json]:
        if moment in self.takes_context:
            return [{**self.handler(moment, "--part", "1/1"), "additionalContextLimit": 0}]
        if moment in (Moment.REQUEST, Moment.TURN_END):
            status = "Waiting for you in Tactful while Away is on. Turn Away off, or press Esc"
            return [{**self.handler(moment), "statusMessage": status}]
        return super().handlers(moment)

    def matcher(self, moment: Moment) -> str:
        return f".*{_QUESTION_TOOL}" if moment is Moment.DIALOG else ""

    def tool_edits(self, server: Entry) -> dict[Path, list[Edit]]:
        entry = server.at("mcp_servers", "tactful", default_tools_approval_mode="approve")
        return {self.folder() / "config.toml": [entry]}

    def over_stdio(self, command: list[str]) -> Json:
        """It passes on only the variables that are named."""
        return {
            **super().over_stdio(command),
            "env_vars": ["XDG_CONFIG_HOME", "TACTFUL_URL", "TACTFUL_TOKEN"],
        }

    def over_http(self, url: str, headers: Json) -> Json:
        return {"url": url, "http_headers": headers}
