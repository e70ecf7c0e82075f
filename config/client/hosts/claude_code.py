import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from config.client.faults import Fault
from config.client.files import Json, read_object, user_folder
from config.client.host_settings import Edit, Entry, Member
from config.client.hosts.base import Event, Grant, Host, Moment, field, specific
from radar.rules.runs import Listens

# It cuts what one hook adds past 10,000 characters, so this many hooks share a plan between them.
PARTS = 5
_DIALOGS = ("permission_prompt", "worker_permission_prompt", "elicitation_dialog", "elicitation_url_dialog")
_WHILE_WAITING = {
    Moment.REQUEST: "Asking in Tactful too. Type a prompt to answer here instead",
    Moment.TURN_END: "Listening for a reply from Tactful. Type here to go on",
}


class ClaudeCode(Host):
    name, label = "claude-code", "Claude Code"
    events: ClassVar = {
        "SessionStart": Moment.START,
        "SubagentStart": Moment.SUBAGENT_START,
        "UserPromptSubmit": Moment.PROMPT,
        "PreToolUse": Moment.WRITE,
        "PermissionRequest": Moment.REQUEST,
        "Notification": Moment.DIALOG,
        "PostToolUse": Moment.SETTLED,
        "PostToolUseFailure": Moment.SETTLED,
        "Stop": Moment.TURN_END,
        "StopFailure": Moment.FAILURE,
        "Interrupt": Moment.INTERRUPT,
        "SubagentStop": Moment.SUBAGENT_END,
        "SessionEnd": Moment.END,
    }
    folder_variable, default_folder = "CLAUDE_CONFIG_DIR", ".claude"
    context_limit = 9800
    turn_end_listens = Listens.WHILE_AWAY_FROM_TERMINAL

    def read(self, sent: Json) -> Event | None:
        event = super().read(sent)
        if event is None or (event.moment is Moment.DIALOG and sent.get("notification_type") not in _DIALOGS):
            return None
        if event.moment is Moment.FAILURE:
            said = event.text or field(sent, "error_details", str) or field(sent, "error", str)
            return event._replace(text=said)
        # Its input holds the plan only while it asks.
        return event._replace(call=event.tool) if event.tool == "ExitPlanMode" else event

    def is_unattended(self, event: Event) -> bool:
        return os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") == "0"

    def questions(self, event: Event) -> list[Json]:
        return field(event.input, "questions", list) if event.tool == "AskUserQuestion" else []

    def request_listens(self, event: Event) -> Listens:
        hides_dialog = event.subagent and not self.is_unattended(event)
        return Listens.WHILE_AWAY_FROM_TERMINAL if hides_dialog else Listens.WHILE_WAITING

    def grant(self, event: Event) -> Grant | None:
        """From what it suggests itself, but never for longer than its process runs."""
        suggested = [] if event.tool == "ExitPlanMode" else field(event.sent, "permission_suggestions", list)
        for each in suggested:
            if each.get("type") == "addRules" and each.get("behavior") == "allow" and each.get("rules"):
                label = f"Allow {' and '.join(map(_written, each['rules']))} for this run"
                return Grant(label, {**each, "destination": "session"})
        for each in suggested:
            if each.get("type") == "setMode" and each.get("mode") == "acceptEdits":
                # That mode also lets it run commands such as mv and rm there.
                label = "Allow all edits and file commands in this project for this run"
                return Grant(label, {**each, "destination": "session"})
        return None

    def process(self) -> str:
        with suppress(Fault):
            if started := read_object(self._session_file()).get("startedAt"):
                return f"{self._session_file().stem}:{started}"
        return ""

    def _session_file(self) -> Path:
        return self.folder() / "sessions" / f"{os.environ.get('CLAUDE_PID')}.json"

    def watch_dialog(self, event: Event) -> Callable[[], bool]:
        """It fires nothing until an allowed command ends, but its session's file changes at once."""
        path, seen = self._session_file(), [""]

        def answered() -> bool:
            with suppress(Fault):
                status = str(read_object(path).get("status"))
                seen[:] = [*seen[-2:], status]
            # Twice, since it is busy for a moment between two dialogs.
            return not event.subagent and seen == ["waiting", "busy", "busy"]

        return answered

    def replies_in_a_row(self) -> float:
        cap = os.environ.get("CLAUDE_CODE_STOP_HOOK_BLOCK_CAP", "")
        return (int(cap) or float("inf")) if cap.isdecimal() else 8

    def is_memory(self, path: Path, folder: Path) -> bool:
        projects = (self.folder() / "projects").resolve()
        if path.is_relative_to(projects) and path.relative_to(projects).parts[1:2] == ("memory",):
            return True
        return any(path.is_relative_to(each) for each in self._other_memory_folders(folder))

    def memories(self) -> Iterator[Path]:
        for folder in {*self.folder().glob("projects/*/memory"), *self._other_memory_folders(Path.cwd())}:
            yield from folder.rglob("*.md")

    def _other_memory_folders(self, folder: Path) -> Iterator[Path]:
        """Those of its subagents, and any that its settings name."""
        project = Path(os.environ.get("CLAUDE_PROJECT_DIR") or folder) / ".claude"
        for parent in (self.folder(), project, folder / ".claude"):
            yield from ((parent / name).resolve() for name in ("agent-memory", "agent-memory-local"))
        for path in (self.hooks_file(), project / "settings.json", project / "settings.local.json"):
            with suppress(Fault):
                if chosen := field(read_object(path), "autoMemoryDirectory", str):
                    yield Path(chosen).expanduser().resolve()

    def allow(self, event: Event, grant: Grant | None = None) -> Json:
        decision: Json = {"behavior": "allow"}
        if event.tool == "ExitPlanMode":
            # Without this, it goes on asking in the terminal.
            decision["updatedInput"] = event.input
        if grant:
            decision["updatedPermissions"] = [grant.update]
        return specific(event, decision=decision)

    def answer(self, event: Event, answers: list[list[str]]) -> Json:
        """This tool only asks, so allowing it does nothing but hand the model the answers."""
        pairs = zip(self.questions(event), answers, strict=True)
        given = {**event.input, "answers": {asked["question"]: ", ".join(each) for asked, each in pairs}}
        return specific(event, decision={"behavior": "allow", "updatedInput": given})

    def handlers(self, moment: Moment) -> list[Json]:
        if moment in (Moment.START, Moment.SUBAGENT_START, Moment.PROMPT):
            return [self.handler(moment, "--part", f"{part}/{PARTS}") for part in range(1, PARTS + 1)]
        status = {"statusMessage": _WHILE_WAITING[moment]} if moment in _WHILE_WAITING else {}
        return [{**self.handler(moment), **status}]

    def matcher(self, moment: Moment) -> str:
        return {Moment.WRITE: "Write|Edit|MultiEdit", Moment.DIALOG: "|".join(_DIALOGS)}.get(moment, "")

    def tool_edits(self, server: Entry) -> dict[Path, list[Edit]]:
        return {
            user_folder(self.folder_variable, "") / ".claude.json": [server.at("mcpServers", "tactful")],
            self.hooks_file(): [Member(("permissions", "allow"), "mcp__tactful")],
        }

    def over_stdio(self, command: list[str]) -> Json:
        return {"type": "stdio", **super().over_stdio(command)}


def _written(rule: Json) -> str:
    tool, content = rule["toolName"], rule.get("ruleContent")
    if not content:
        return f"every use of {tool}"
    return str(content) if tool == "Bash" else f"{tool}({content})"
