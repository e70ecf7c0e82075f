"""The items that hooks send. What the person allows must be exactly what they were shown."""

import difflib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from config.client.api import MAX_CHOICE, MAX_CHOICES, MAX_TEXT, MAX_TITLE
from config.client.files import Json
from config.client.hooks.reports import Reporter
from config.client.hosts.base import Event
from personal.rules.text import CONTEXT_LINES, storable
from radar.rules.runs import MAX_BLOCKS, Block, Kind, Shape, text_of

# Characters that Python calls printable, but that draw nothing: fillers, joiners and variation selectors.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
_OPEN, _CLOSE = "\N{MATHEMATICAL LEFT ANGLE BRACKET}", "\N{MATHEMATICAL RIGHT ANGLE BRACKET}"
# Emoji and Persian need these. In prose, the server spells out only those that are out of place.
_JOINERS, _PROSE = "\u200c\u200d\ufe0f", (Shape.REASON, Shape.NOTE, Shape.OPTION, Shape.MARKDOWN)
# The largest file that is read to show what a change does to it.
MAX_FILE_BYTES = 2_000_000


def visible(text: str, spared: str = "") -> str:
    """With each character that would hide or move text as its code point, such as ⟨U+001B⟩.

    The opening bracket is written that way too, so no two texts look the same for it.
    """
    kept = f"\n\t{spared}"
    return "".join(
        each
        if each in kept or (each.isprintable() and each != _OPEN and not _BLANK.match(each))
        else f"{_OPEN}U+{ord(each):04X}{_CLOSE}"
        for each in text
    )


def fits_a_button(words: str) -> bool:
    """The server gives back a choice as it showed it, so only one that needs no tidying is offered."""
    return 0 < len(words) <= MAX_CHOICE and [words] == storable(words).strip().splitlines()


def _item(run: Reporter, kind: Kind, doing: str, **fields: Any) -> Json:
    title = visible(f"{run.host.label} in {run.project.name} {doing}")[:MAX_TITLE]
    return {"kind": kind, "title": title, **fields}


def _shown(blocks: list[Block]) -> list[Json] | None:
    """None if they are too long to show whole."""
    if len(blocks) > MAX_BLOCKS or len(text_of(blocks)) > MAX_TEXT:
        return None
    blocks = [
        Block(block.shape, *(visible(each, _JOINERS if block.shape in _PROSE else "") for each in block[1:]))
        for block in blocks
    ]
    return [block._asdict() for block in blocks] if len(text_of(blocks)) <= MAX_TEXT else None


def permission(run: Reporter) -> Json | None:
    """Every field of the call, or None if that is too long to show whole."""
    whole = request_blocks(run.event)
    blocks = (
        _shown(whole)
        or _shown(list(map(_as_patch, whole)))
        or _shown(request_blocks(run.event, beside_file=False))
    )
    doing = "has a plan for you to approve" if run.event.tool == "ExitPlanMode" else "needs permission"
    return _item(run, Kind.PERMISSION, doing, blocks=blocks) if blocks else None


def _as_patch(block: Block) -> Block:
    """A difference without the unchanged lines that would be folded."""
    if block.shape != Shape.DIFFERENCE:
        return block
    old, new = block.old.split("\n"), block.text.split("\n")
    hunks = list(difflib.unified_diff(old, new, n=CONTEXT_LINES, lineterm=""))[2:]
    return Block(Shape.PATCH, block.name, "\n".join(hunks) or "No line changes.")


def request_blocks(event: Event, *, beside_file: bool = True) -> list[Block]:
    """Long values come last, where nothing in them can pass for another field."""
    fields, reason = dict(event.input), []
    if event.tool.lower() in ("bash", "apply_patch") and isinstance(fields.get("description"), str):
        reason = [Block(Shape.REASON, "description", _on_a_line(fields.pop("description")))]
    long = list(_long_values(event, fields, beside_file))
    return [
        *reason,
        Block(Shape.NOTE, text=f"{_on_a_line(event.tool)} in {_on_a_line(str(event.folder))}"),
        *(Block(Shape.FIELD, _on_a_line(name), _on_a_line(value)) for name, value in fields.items()),
        *long,
    ]


def _long_values(event: Event, fields: Json, beside_file: bool) -> Iterator[Block]:
    """Each is taken out of `fields`."""

    def has(*names: str) -> bool:
        return all(isinstance(fields.get(name), str) for name in names)

    if event.tool in ("Write", "Edit", "MultiEdit") and has("file_path"):
        path = event.folder / fields["file_path"]
        name, now = _on_a_line(fields["file_path"]), _content(path) if beside_file else None
        if has("content"):
            del fields["file_path"]
            yield from _write(name, fields.pop("content"), now, path)
        elif has("old_string", "new_string"):
            del fields["file_path"]
            edit: Json = {
                key: fields.pop(key) for key in ("old_string", "new_string", "replace_all") if key in fields
            }
            yield from _edits(name, [edit], now)
        elif isinstance(fields.get("edits"), list):
            del fields["file_path"]
            yield from _edits(name, fields.pop("edits"), now)
    if has("command"):
        is_patch = event.tool == "apply_patch"
        yield Block(Shape.PATCH if is_patch else Shape.COMMAND, "command", fields.pop("command"))
    for name, shape in (("diff", Shape.PATCH), ("fileDiff", Shape.PATCH), ("content", Shape.CODE)):
        if has(name):
            yield Block(shape, name, fields.pop(name))
    if has("plan"):
        yield Block(
            Shape.MARKDOWN if event.tool == "ExitPlanMode" else Shape.CODE, "plan", fields.pop("plan")
        )


def _content(path: Path) -> str | None:
    try:
        return (
            path.read_bytes().decode() if path.is_file() and path.stat().st_size <= MAX_FILE_BYTES else None
        )
    except (OSError, ValueError):
        return None


def _write(name: str, content: str, now: str | None, path: Path) -> Iterator[Block]:
    if now is not None:
        yield Block(Shape.DIFFERENCE, name, content, now)
    else:
        yield Block(
            Shape.NOTE, text="It replaces all of this file." if path.exists() else "It is a new file."
        )
        yield Block(Shape.CODE, name, content)


def _edits(name: str, edits: list[Json], now: str | None) -> Iterator[Block]:
    """With the lines around each, where the file shows which those are."""
    for edit in edits:
        rest = dict(edit)
        old, new, head, tail = rest.pop("old_string"), rest.pop("new_string"), "", ""
        if now and old and now.count(old) == 1:
            before, _, after = now.partition(old)
            head = "\n".join(before.split("\n")[-CONTEXT_LINES - 1 :])
            tail = "\n".join(after.split("\n")[: CONTEXT_LINES + 1])
        was, now = now, now and now.replace(old, new)
        if was and now and old and rest.get("replace_all") and was.count(old) > 1:
            old, new = was, now
        if rest.get("replace_all") is False:
            del rest["replace_all"]
        yield from (Block(Shape.FIELD, _on_a_line(key), _on_a_line(value)) for key, value in rest.items())
        yield Block(Shape.DIFFERENCE, name, head + new + tail, head + old + tail)


def _on_a_line(value: Any) -> str:
    return value if isinstance(value, str) and "\n" not in value else json.dumps(value, ensure_ascii=False)


def question(run: Reporter, questions: list[Json], asked: Json) -> Json:
    options, blocks = asked.get("options") or [], [Block(Shape.NOTE, text=asked["question"])]
    for option in options:
        blocks.append(Block(Shape.OPTION, option["label"], option.get("description") or ""))
        if preview := option.get("preview"):
            blocks.append(Block(Shape.CODE, option["label"], preview))
    labels = [option["label"] for option in options]
    choices = labels if len(labels) <= MAX_CHOICES and all(map(fits_a_button, labels)) else []
    which = f" ({questions.index(asked) + 1} of {len(questions)})" if len(questions) > 1 else ""
    shown = _shown(blocks) or _shown([Block(Shape.NOTE, text="It is too long to show whole here.")])
    several = bool(asked.get("multiSelect") and choices)
    return _item(run, Kind.QUESTION, f"has a question{which}", blocks=shown, choices=choices, several=several)


def dialog(run: Reporter, words: str) -> Json:
    """Tells of something that can't be answered from the inbox."""
    blocks = _shown([Block(Shape.NOTE, text=words[:2000] or "It shows a dialog.")])
    return _item(run, Kind.DIALOG, "is waiting for you in its terminal", blocks=blocks)


def failure(run: Reporter) -> Json:
    blocks = _shown([Block(Shape.NOTE, text=run.event.text[:2000] or "It gave no reason.")])
    return _item(run, Kind.FAILURE, "has stopped with an error", blocks=blocks)


def last_message(run: Reporter, background: list[Json], *, takes_more: bool) -> Json:
    text = storable(run.event.text).strip() or "It left no message."
    if len(text) > MAX_TEXT:
        note = "\n\n(The rest is in the terminal.)"
        text = text[: MAX_TEXT - len(note)] + note
    doing = "still has work running in the background" if background else "has finished its turn"
    if not takes_more:
        doing += ", and takes no more replies until you type to it"
    return _item(run, Kind.TURN, doing, text=text, non_interruptive=goes_on(background))


def goes_on(background: list[Json]) -> bool:
    """A subagent will start another turn. A command, such as a development server, may never end."""
    return any(each.get("type") != "shell" for each in background)
