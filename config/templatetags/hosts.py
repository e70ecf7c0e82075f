"""The coding agents, for the pages that offer them."""

import json
import shlex
from typing import Any, NamedTuple

import tomlkit
from django import template

from config.client.connections import Connection
from config.client.host_settings import Entry, HookEntry, edits_for
from config.client.hosts import CLAUDE_CODE, HOSTS, Host

register = template.Library()

# Where each host keeps its files by default. The server's own home says nothing of the reader's.
_FOLDERS = {
    "claude-code": "~/.claude",
    "codex": "~/.codex",
    "gemini": "~/.gemini",
    "opencode": "~/.config/opencode",
}


class Step(NamedTuple):
    id: str
    # Empty for a command.
    file: str
    text: str


@register.simple_tag
def coding_agents() -> list[Host]:
    return list(HOSTS.values())


@register.simple_tag
def mcp_steps(host: Host, url: str, token: str) -> list[Step]:
    """What `tactful connect` would write, without the hooks."""
    name, steps = host.name.partition("-")[0], list[Step]()
    for path, edits in edits_for(host, Connection(url, token)).items():
        settings: dict[str, Any] = {}
        for edit in edits:
            if isinstance(edit, Entry) and host is CLAUDE_CODE:
                # Claude Code keeps its own state in that file, so its command does the editing.
                command = ["claude", "mcp", "add-json", "--scope", "user", "tactful", json.dumps(edit.value)]
                steps.insert(0, Step(f"{name}_command", "", shlex.join(command)))
            elif not isinstance(edit, HookEntry):
                edit.add(settings)
        if settings:
            text = tomlkit.dumps(settings) if path.suffix == ".toml" else json.dumps(settings, indent=2)
            steps.append(Step(name, f"{_FOLDERS[host.name]}/{path.name}", text.strip()))
    return steps
