from pathlib import Path
from typing import ClassVar

from config.client.files import Json, user_folder
from config.client.host_settings import Edit, Entry
from config.client.hosts.base import Event, Host, Moment, field
from radar.rules.runs import Listens


class Opencode(Host):
    """Its events come through the plugin in `opencode.js`."""

    name = label = "opencode"
    events: ClassVar = {
        "session.created": Moment.START,
        "subagent.created": Moment.SUBAGENT_START,
        "chat.message": Moment.PROMPT,
        "model.call": Moment.MODEL_CALL,
        "permission.asked": Moment.REQUEST,
        "question.asked": Moment.REQUEST,
        "permission.replied": Moment.SETTLED,
        "question.replied": Moment.SETTLED,
        "question.rejected": Moment.SETTLED,
        "session.idle": Moment.TURN_END,
        "session.error": Moment.FAILURE,
        "session.aborted": Moment.INTERRUPT,
        "session.ended": Moment.END,
    }
    folder_variable, default_folder = "XDG_CONFIG_HOME", ".config/opencode"
    takes_context: ClassVar = {Moment.START, Moment.SUBAGENT_START, Moment.PROMPT, Moment.MODEL_CALL}
    has_plugin = has_request_ids = True
    start_is_a_run = subagents_outlast_a_turn = False
    turn_end_listens = Listens.WHILE_WAITING

    def read(self, sent: Json) -> Event | None:
        about = field(sent, "properties", dict)
        named = {"hook_event_name": sent.get("type"), "session_id": about.get("sessionID")}
        event = super().read({**sent, **named})
        if event is None or event.moment not in (Moment.REQUEST, Moment.SETTLED):
            return event
        given = field(about, "metadata", dict)
        # The patterns are worked out from a command or a change, so they would only repeat it.
        patterns = {} if "command" in given or "diff" in given else {"patterns": about.get("patterns")}
        if "diff" in given and "files" in given:
            given = {**given, "files": [_without_patch(each, given["diff"]) for each in given["files"]]}
        return event._replace(
            tool=field(about, "permission", str),
            input={**patterns, **given},
            call=field(about, "requestID", str) or field(about, "id", str),
        )

    def questions(self, event: Event) -> list[Json]:
        asked = field(event.sent["properties"], "questions", list)
        return [{**each, "multiSelect": each.get("multiple")} for each in asked]

    def folder(self) -> Path:
        return user_folder(self.folder_variable, ".config") / "opencode"

    def hooks_file(self) -> Path:
        return self.folder() / "plugins" / "tactful.js"

    def tool_edits(self, server: Entry) -> dict[Path, list[Edit]]:
        return {self.folder() / "opencode.json": [server.at("mcp", "tactful")]}

    def over_stdio(self, command: list[str]) -> Json:
        return {"type": "local", "command": command}

    def over_http(self, url: str, headers: Json) -> Json:
        return {"type": "remote", "url": url, "headers": headers, "oauth": False}


def _without_patch(file: Json, diff: str) -> Json:
    """The whole change is shown as a difference, so a file's own part needn't be shown again."""
    return {name: value for name, value in file.items() if not (name == "patch" and value in diff)}
