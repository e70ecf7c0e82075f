"""The coding agents, for the pages that offer them."""

import json
import shlex
from typing import Any, NamedTuple

import tomlkit
from django import template

from config.client.host_settings import Entry
from config.client.hosts import HOSTS
from config.client.hosts.base import Host

register = template.Library()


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
    """The tools alone, over HTTP, for a machine that doesn't have Tactful's command."""
    name, steps = host.name.partition("-")[0], list[Step]()
    server = Entry(host.over_http(f"{url}/mcp", {"Authorization": f"Bearer {token}"}))
    for path, edits in host.tool_edits(server).items():
        if path.name == ".claude.json":
            # Claude Code keeps its own state in that file, so its command does the editing.
            command = ["claude", "mcp", "add-json", "--scope", "user", "tactful", json.dumps(server.value)]
            steps.append(Step(f"{name}_command", "", shlex.join(command)))
            continue
        settings: dict[str, Any] = {}
        for edit in edits:
            edit.add(settings)
        text = tomlkit.dumps(settings) if path.suffix == ".toml" else json.dumps(settings, indent=2)
        # The server's own home and variables say nothing of the reader's.
        steps.append(Step(name, f"~/{host.default_folder}/{path.name}", text.strip()))
    return steps
