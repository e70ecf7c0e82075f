from pathlib import Path
from typing import ClassVar

from config.client.host_settings import Edit, Entry
from config.client.hosts.base import Host, Moment
from radar.rules.runs import Listens


class Pi(Host):
    """Its events come through the extension in `pi.js`. It has no permission dialogs of its own."""

    name = label = "pi"
    events: ClassVar = {
        "session_start": Moment.START,
        "input": Moment.PROMPT,
        "context_with_system": Moment.MODEL_CALL,
        "ui_prompt_start": Moment.DIALOG,
        "ui_prompt_end": Moment.SETTLED,
        "agent_settled": Moment.TURN_END,
        "agent_failed": Moment.FAILURE,
        "agent_aborted": Moment.INTERRUPT,
        "session_shutdown": Moment.END,
    }
    folder_variable, default_folder = "PI_CODING_AGENT_DIR", ".pi/agent"
    takes_context: ClassVar = {Moment.START, Moment.PROMPT, Moment.MODEL_CALL}
    has_plugin = True
    turn_end_listens = Listens.WHILE_WAITING

    def hooks_file(self) -> Path:
        return self.folder() / "extensions" / "tactful.js"

    def tool_edits(self, server: Entry) -> dict[Path, list[Edit]]:
        return {self.folder() / "mcp.json": [server.at("mcpServers", "tactful", exposure="direct")]}
