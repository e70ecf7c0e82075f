"""What `connect` keeps in each host's per-user settings, as edits that can be made and taken back."""

import json
import re
import shlex
import sys
import sysconfig
from collections.abc import MutableMapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from config.client.connections import Connection
from config.client.faults import Fault
from config.client.files import user_folder
from config.client.hosts import CLAUDE_CODE, CODEX, GEMINI, Host, Moment, Waiting

Table = MutableMapping[str, Any]

# The longest that a host lets a hook run. One that waits gets the day that its question lasts.
QUICK_SECONDS = 15
WAITING_SECONDS = 86_400 + 60
# Codex allows a hook no more than this while it exits.
EXITING_SECONDS = 3


@dataclass(frozen=True)
class Entry:
    """A table under a name that is Tactful's own. What the user has added to it stays."""

    keys: tuple[str, ...]
    value: dict[str, Any]

    def add(self, settings: Table) -> None:
        table = _reach(settings, self.keys, {})
        table.update({name: value for name, value in self.value.items() if table.get(name) != value})

    def remove(self, settings: Table) -> None:
        _reach(settings, self.keys, {}).clear()
        _prune(settings, self.keys)


@dataclass(frozen=True)
class Member:
    """One value in a list that the user shares."""

    keys: tuple[str, ...]
    value: str

    def add(self, settings: Table) -> None:
        if self.value not in (members := _reach(settings, self.keys, [])):
            members.append(self.value)

    def remove(self, settings: Table) -> None:
        members = _reach(settings, self.keys, [])
        members[:] = [each for each in members if each != self.value]
        _prune(settings, self.keys)


@dataclass(frozen=True)
class HookEntry:
    """It is known by its command, wherever Tactful was installed when that was written."""

    host: Host
    event: str
    handler: dict[str, Any]

    def add(self, settings: Table) -> None:
        groups = _reach(settings, ("hooks", self.event), [])
        ours = [handler for group in groups for handler in self._ours(group)]
        # In place, since Codex remembers which hooks are trusted by their position.
        for handler in ours:
            handler.update(self.handler)
        if not ours:
            groups.append({"hooks": [self.handler]})

    def remove(self, settings: Table) -> None:
        groups = _reach(settings, ("hooks", self.event), [])
        for group in list(groups):
            if ours := self._ours(group):
                group["hooks"] = [handler for handler in group["hooks"] if handler not in ours]
                if not group["hooks"]:
                    groups.remove(group)
        _prune(settings, ("hooks", self.event))

    def _ours(self, group: Any) -> list[dict[str, Any]]:
        handlers = group.get("hooks") if isinstance(group, dict) else None
        pattern = re.compile(rf"\btactful['\"]? hook {self.host.name}\b")
        return [
            handler
            for handler in (handlers if isinstance(handlers, list) else [])
            if isinstance(handler, dict) and pattern.search(str(handler.get("command")))
        ]


Edit = Entry | Member | HookEntry


def _reach(settings: Table, keys: tuple[str, ...], empty: Any) -> Any:
    """The table or list at these keys, made if it is missing."""
    found: Any = settings
    for depth, key in enumerate(keys, 1):
        blank = empty if depth == len(keys) else {}
        if key not in found:
            found[key] = blank
        found = found[key]
        if not isinstance(found, list if blank == [] else MutableMapping):
            raise Fault(
                f"{'.'.join(keys[:depth])} isn't {'a list' if blank == [] else 'a table of settings'}."
            )
    return found


def _prune(settings: Table, keys: tuple[str, ...]) -> None:
    if keys[1:]:
        _prune(settings[keys[0]], keys[1:])
    if not settings[keys[0]]:
        del settings[keys[0]]


def edits_for(host: Host, connection: Connection) -> dict[Path, list[Edit]]:
    url, headers = f"{connection.url}/mcp", {"Authorization": f"Bearer {connection.token}"}
    server: dict[str, Any] = {"type": "http", "url": url, "headers": headers}
    if host is CLAUDE_CODE:
        return {
            user_folder("CLAUDE_CONFIG_DIR", ".claude") / "settings.json": [
                *_hooks(host),
                Member(("permissions", "allow"), "mcp__tactful"),
            ],
            user_folder("CLAUDE_CONFIG_DIR", "") / ".claude.json": [Entry(("mcpServers", "tactful"), server)],
        }
    if host is CODEX:
        folder = user_folder("CODEX_HOME", ".codex")
        server = {"url": url, "default_tools_approval_mode": "approve", "http_headers": headers}
        return {
            folder / "hooks.json": _hooks(host),
            folder / "config.toml": [Entry(("mcp_servers", "tactful"), server)],
        }
    if host is GEMINI:
        path = user_folder("GEMINI_CLI_HOME", "") / ".gemini" / "settings.json"
        return {path: [*_hooks(host), Entry(("mcpServers", "tactful"), {**server, "trust": True})]}
    server = {**server, "type": "remote", "oauth": False}
    return {_opencode_folder() / "opencode.json": [Entry(("mcp", "tactful"), server)]}


def opencode_plugin() -> tuple[Path, str]:
    source = files("config.client").joinpath("opencode-plugin.js").read_text(encoding="utf-8")
    plugin = source.replace('["tactful"]', json.dumps(_program()))
    return _opencode_folder() / "plugins" / "tactful.js", plugin


def _opencode_folder() -> Path:
    return user_folder("XDG_CONFIG_HOME", ".config") / "opencode"


def _hooks(host: Host) -> list[Edit]:
    # Without `|| true`, a missing program would exit with 2, which blocks every prompt.
    command = f"{shlex.join([*_program(), 'hook', host.name])} || true"
    seconds = {Moment.TURN_END: WAITING_SECONDS, Moment.END: EXITING_SECONDS}
    if host.waiting is not Waiting.NEVER:
        seconds[Moment.PERMISSION] = WAITING_SECONDS
    unit = 1000 if host is GEMINI else 1
    return [
        HookEntry(
            host,
            event,
            {"type": "command", "command": command, "timeout": seconds.get(moment, QUICK_SECONDS) * unit},
        )
        for event, moment in host.events.items()
    ]


def _program() -> list[str]:
    """By full path, since a host's PATH may differ. -E keeps a project's own `config` out."""
    script = Path(sys.argv[0])
    if script.name != "tactful":
        script = Path(sysconfig.get_path("scripts")) / "tactful"
    return [sys.executable, "-E", str(script.absolute())]
