"""What an ntfy request says in its headers and its query."""

import base64
import email.policy
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import parse_qsl

# Each parameter by its name in JSON, with the names that it has as a header or a query key.
ALIASES = {
    "message": ("x-message", "message", "m"),
    "title": ("x-title", "title", "ti", "t"),
    "priority": ("x-priority", "priority", "prio", "p"),
    "tags": ("x-tags", "tags", "tag", "ta"),
    "click": ("x-click", "click"),
    "actions": ("x-actions", "actions", "action"),
    "markdown": ("x-markdown", "markdown", "md"),
    "sequence_id": ("x-sequence-id", "sequence-id", "sid"),
    "delay": ("x-delay", "delay", "x-at", "at", "x-in", "in"),
    "attach": ("x-attach", "attach", "a"),
    "filename": ("x-filename", "filename", "file", "f"),
    "template": ("x-template", "template", "tpl"),
}
# Decoding an RFC 2047 header takes time that grows with the square of the length.
MAX_ENCODED = 4000
# Room for ntfy's three actions, each with the longest link.
MAX_ACTIONS = 8000

# HTTP has a Priority header of its own (RFC 9218), which browsers and proxies add.
_HTTP_PRIORITY = re.compile(r"u=\d|i(=\?[01])?")
_ACTION_PART = re.compile(
    r"""\s*+(?:(?P<name>[-.\w]++)\s*+=\s*+)?"""
    r"""(?:(?P<quote>["'])(?P<quoted>(?:\\.|(?!(?P=quote)).)*+)(?P=quote)\s*+|(?P<bare>[^,;]*+))"""
    r"(?P<end>[,;]|\Z)"
)


def read_token(headers: Mapping[str, str], query: str) -> str:
    """From `Bearer TOKEN` or Basic with the token as password, in the header or, in base64, in the query."""
    keys = dict(parse_qsl(query))
    in_query = _from_base64(keys.get("auth") or keys.get("authorization", ""))
    scheme, _, credentials = (in_query or headers.get("authorization", "")).strip().partition(" ")
    if scheme.lower() == "basic":
        user, _, password = _from_base64(credentials).partition(":")
        return password or user
    return credentials if scheme.lower() == "bearer" else ""


def read_parameters(headers: Mapping[str, str], query: str) -> dict[str, str]:
    """The parameters that were given. As in ntfy, a header comes before a query key."""
    keys, parameters = dict(parse_qsl(query)), {}
    for name, aliases in ALIASES.items():
        given = [_header(headers, alias) for alias in aliases] + [keys.get(alias, "") for alias in aliases]
        if value := next(filter(None, map(str.strip, given)), ""):
            parameters[name] = value
    if headers.get("content-type", "").partition(";")[0].strip().lower() == "text/markdown":
        parameters["markdown"] = "yes"
    if "message" in parameters:
        parameters["message"] = parameters["message"].replace("\\n", "\n")
    return parameters


def view_links(actions: Any) -> list[str]:
    """The links of the `view` actions. Actions that can't be read have none."""
    if isinstance(actions, str):
        actions = actions.strip()[:MAX_ACTIONS]
        try:
            actions = json.loads(actions) if actions.startswith("[") else list(_short_form(actions))
        except (ValueError, RecursionError):
            return []
    listed = [each for each in actions if isinstance(each, dict)] if isinstance(actions, list) else []
    return [str(each.get("url")) for each in listed if str(each.get("action")).lower() == "view"]


def _short_form(actions: str) -> Iterator[dict[str, str]]:
    """Such as `view, "Open, now", https://example.org; action=http, label=Close, url=...`."""
    action: dict[str, str] = {}
    for part in _ACTION_PART.finditer(actions):
        by_position = ("action", "label", "url", "")[min(len(action), 3)]
        action[(part["name"] or by_position).lower()] = (part["quoted"] or part["bare"] or "").strip()
        if part["end"] != ",":
            yield action
            action = {}


def _header(headers: Mapping[str, str], name: str) -> str:
    """Senders write UTF-8, which WSGI hands over as Latin-1, or the encoded words of RFC 2047."""
    value = headers.get(name, "").encode("latin-1").decode(errors="replace")
    if name == "priority":
        # A proxy's own header arrives joined to the sender's.
        return next((each for each in value.split(",") if not _HTTP_PRIORITY.fullmatch(each.strip())), "")
    if "=?" not in value or len(value) > MAX_ENCODED:
        return value
    try:
        return str(email.policy.default.header_factory("subject", value))
    except UnicodeError:
        return value


def _from_base64(text: str) -> str:
    try:
        return base64.urlsafe_b64decode(f"{text.strip()}==").decode()
    except ValueError:
        return ""
