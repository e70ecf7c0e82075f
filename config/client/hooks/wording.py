"""The items that hooks send. What the person allows must be exactly what they were shown."""

import json
import re
from typing import Any

from config.client.api import MAX_CHOICE, MAX_CHOICES, MAX_TEXT, MAX_TITLE, Json
from config.client.hooks.events import Event
from personal.rules.text import storable

# Characters that Python calls printable, but that draw nothing: fillers, joiners and variation selectors.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
_OPEN, _CLOSE = "\N{MATHEMATICAL LEFT ANGLE BRACKET}", "\N{MATHEMATICAL RIGHT ANGLE BRACKET}"
# The field that is shown as a block, at the end, where nothing can pass for another field after it.
_BLOCKS = ("command", "diff", "fileDiff", "content", "plan")


def visible(text: str) -> str:
    """With each character that would hide or move text as its code point, such as ⟨U+001B⟩.

    The opening bracket is written that way too, so no two texts look the same for it.
    """
    return "".join(
        each
        if each in "\n\t" or (each.isprintable() and each != _OPEN and not _BLANK.match(each))
        else f"{_OPEN}U+{ord(each):04X}{_CLOSE}"
        for each in text
    )


def title(event: Event, doing: str) -> str:
    return visible(f"{event.host.label} in {event.folder.name} {doing}")[:MAX_TITLE]


def permission(event: Event) -> Json | None:
    """Every field of the call, or None if that is too long to show whole."""
    fields = dict(event.input)
    block = ""
    if name := next((name for name in _BLOCKS if isinstance(fields.get(name), str)), None):
        block = f"\n\n{name}:\n{fields.pop(name)}"
    elif all(isinstance(fields.get(name), str) for name in ("old_string", "new_string")):
        block = (
            f"\n\nchange:\n{_marked('-', fields.pop('old_string'))}\n{_marked('+', fields.pop('new_string'))}"
        )
    lines = [f"{_one_line(event.tool)} in {_one_line(str(event.folder))}"]
    lines += [f"{_one_line(name)}: {_one_line(value)}" for name, value in fields.items()]
    text = visible(("\n".join(lines) + block)[: MAX_TEXT + 1])
    if len(text) > MAX_TEXT:
        return None
    return {"title": title(event, "needs permission"), "text": text, "format": "plain"}


def _marked(sign: str, text: str) -> str:
    return "\n".join(f"{sign} {line}" for line in text.split("\n"))


def _one_line(value: Any) -> str:
    return value if isinstance(value, str) and "\n" not in value else json.dumps(value, ensure_ascii=False)


def for_the_terminal(event: Event, asked: Json | None) -> Json:
    """Tells of a request that can't be answered from the inbox."""
    text = asked["text"] if asked else "What it asks is too long to show whole here."
    return {"title": title(event, "is waiting for you in its terminal"), "text": text, "format": "plain"}


def question(event: Event, asked: Json) -> Json:
    options = asked.get("options") or []
    labels = [option["label"] for option in options]
    lines = [asked["question"], ""]
    lines += [": ".join(filter(None, [option["label"], option.get("description")])) for option in options]
    if asked.get("multiSelect"):
        lines += ["", "To choose several, type them with commas between."]
    fit = len(labels) <= MAX_CHOICES and all(
        0 < len(visible(label).strip()) <= MAX_CHOICE for label in labels
    )
    return {
        "title": title(event, "has a question"),
        "text": visible("\n".join(lines).strip()),
        "format": "plain",
        "choices": [visible(label) for label in labels] if fit else [],
    }


def last_message(event: Event) -> Json:
    text = storable(event.message).strip()
    if len(text) > MAX_TEXT:
        note = "\n\n(The rest is in the terminal.)"
        text = text[: MAX_TEXT - len(note)] + note
    return {
        "title": title(event, "has finished its turn"),
        "text": text or "It left no message.",
        "format": "markdown",
        "key": f"{event.thread}:turn",
    }
