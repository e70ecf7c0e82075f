"""The coding agents that Tactful can hook into, and how they differ."""

from enum import Enum, auto
from typing import NamedTuple


class Moment(Enum):
    START = auto()
    PROMPT = auto()
    PERMISSION = auto()
    SETTLED = auto()
    TURN_END = auto()
    END = auto()


class Waiting(Enum):
    """When a hook may wait for the person to give or refuse permission."""

    ALWAYS = auto()  # The host shows its own dialog meanwhile.
    WHILE_AWAY = auto()  # It hides its dialog, so waiting would lock out someone at the terminal.
    NEVER = auto()  # It takes no answer from a hook.


class Host(NamedTuple):
    name: str
    label: str
    waiting: Waiting
    events: dict[str, Moment]


_COMMON = {
    "SessionStart": Moment.START,
    "UserPromptSubmit": Moment.PROMPT,
    "PermissionRequest": Moment.PERMISSION,
    "PostToolUse": Moment.SETTLED,
    "Stop": Moment.TURN_END,
    "SessionEnd": Moment.END,
}

CLAUDE_CODE = Host(
    "claude-code", "Claude Code", Waiting.ALWAYS, {**_COMMON, "PostToolUseFailure": Moment.SETTLED}
)
CODEX = Host("codex", "Codex", Waiting.WHILE_AWAY, _COMMON)
GEMINI = Host(
    "gemini",
    "Gemini CLI",
    Waiting.NEVER,
    {
        "SessionStart": Moment.START,
        "BeforeAgent": Moment.PROMPT,
        "Notification": Moment.PERMISSION,
        "AfterTool": Moment.SETTLED,
        "AfterAgent": Moment.TURN_END,
        "SessionEnd": Moment.END,
    },
)
OPENCODE = Host(
    "opencode",
    "opencode",
    Waiting.ALWAYS,
    {
        "session.created": Moment.START,
        "chat.message": Moment.PROMPT,
        "permission.asked": Moment.PERMISSION,
        "permission.replied": Moment.SETTLED,
        "session.idle": Moment.TURN_END,
    },
)

HOSTS = {host.name: host for host in (CLAUDE_CODE, CODEX, GEMINI, OPENCODE)}
