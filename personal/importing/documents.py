"""A file such as CLAUDE.md, kept word for word, or a plain list, taken a line at a time.

Under "Never:", the line "Force-push to main" means its opposite, and nothing short of reading can tell what
governs what. So a text is split only if no line of it could govern another.
"""

import re
from collections.abc import Iterator
from enum import StrEnum
from textwrap import dedent

from personal.importing.entries import Document, Entry, memory, readable, skipped
from personal.rules.precedence import is_document
from personal.rules.refusal import Refusal
from personal.rules.text import one_line

MAX_LINES = 20_000

_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+) *+\n(?:#.*\n|\n)*+[a-z][\w-]*+ ?[:=](?:.*\n)+?\1 *+$", re.MULTILINE
)
# A value may be a list on the lines below. Cursor's globs are often not valid YAML.
_SETTING = re.compile(r"^([\w-]+) ?[:=](.*(?:\n(?:[ \t]|- ).*)*)", re.MULTILINE)
_PATHS = ("globs", "paths", "applyTo")
_ABOUT_THE_FILE = ("name", "title", "description", "type", "metadata", "tags", "author", "date", "version")
_BLANK_LINES = re.compile(r"\A(?:[^\S\n]*+\n)++")
# A date in brackets is how some assistants list their memories.
_BULLET = re.compile(
    r"(?=\S)(?:(?:[-*+–—]\s++|[•◦▪‣·●○■・\uf0b7]\s*+)(?:\[[ xX]\]\s++)?)?"
    r"(?:\[(?:\d{4}|\d{1,4}[-/.]\d\d?[-/.]\d[^\]]{0,30}|unknown)\](?!\()[.:]?\s*+(?:[-–—]\s++)?)?"
)
# A heading, a quotation, a table, code, a tag, a number, a line in bold, or one that leads into others.
_STRUCTURE = re.compile(
    r"[#>|<\s]|```|~~~|\(?\d+[.)]\s|[-*+] |(\*\*|__)(?:(?!\1).)++\1\W*+$|.*[:,;\uff1a][*_]*$"
)
# A label such as "Step 1:" or "**Never:**", or words that point to other lines.
_LEADS_IN = re.compile(
    r"(?:\S++ ){0,2}\S*[:\uff1a][*_]*\s|.*\b(?:following|below|above|these|those)\b", re.IGNORECASE
)
_TICK_BOX = re.compile(r"\s*+[-*+]\s++\[([ xX])\]")
_SENTENCE_END = re.compile(r"""[.!?。\uff01\uff1f؟।\u06d4]["'”’»)」]*$""")


class Reading(StrEnum):
    AS_FITS = ""
    WHOLE = "whole"
    LINES = "lines"


def read_document(text: str, reading: Reading, place: str = "", subject: str = "") -> Iterator[Entry]:
    """For a text within a file, `place` says where it is, and `subject` what it is about."""
    text = re.sub(r"\r\n?", "\n", text)
    if text.count("\n") >= MAX_LINES:
        raise Refusal("TOO_LARGE", f"The text is over {MAX_LINES:,} lines. Import it in parts.", "file")
    if (found := _FRONT_MATTER.match(text)) and (condition := _condition(found[0])) is not None:
        subject = subject or condition
        kept = " Its condition is kept." if subject else ""
        yield skipped(f"{place}line 1", found[0], f"It is front matter.{kept}")
        text = "\n" * found[0].count("\n") + text[found.end() :]
    body = _BLANK_LINES.sub("", text).rstrip()
    whole = f"{subject}\n{body}" if subject and body else body
    splits = reading is Reading.LINES or (reading is Reading.AS_FITS and not subject and stands_alone(text))
    if is_document(whole) and not splits:
        yield readable(Document(f"{place}line 1", whole))
        return
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip():
            yield memory(
                f"{place}line {number}", _BULLET.sub("", line.strip(), count=1), subject and f"{subject} "
            )


def stands_alone(text: str) -> bool:
    """Whether every line is an unnested bullet, or else every line is a whole sentence."""
    lines = [line.rstrip() for line in dedent(text).split("\n") if line.strip()]
    words = [_BULLET.sub("", line, count=1) if not line[0].isspace() else line for line in lines]
    if any(is_document(each) or _STRUCTURE.match(each) or _LEADS_IN.match(each) for each in words):
        return False
    # Without its box, a line that was left unticked would read like the ticked ones.
    if len({box[1].lower() for box in map(_TICK_BOX.match, lines) if box}) > 1:
        return False
    bulleted = [each != line for each, line in zip(words, lines, strict=True)]
    if any(bulleted):
        return all(bulleted)
    return all(_SENTENCE_END.search(line[-5:]) and not line[0].islower() for line in lines)


def _condition(front_matter: str) -> str | None:
    """When the file applies, in the settings of Cursor, Claude Code or Copilot.

    None if it has a setting that isn't known. That may be a condition too, so it must stay in the document.
    """
    settings = {
        name: one_line(re.sub(r"\n\s*-\s", ", ", value)).strip(" ,\"'")
        for name, value in _SETTING.findall(front_matter)
    }
    if settings.keys() - {*_PATHS, *_ABOUT_THE_FILE, "alwaysApply"}:
        return None
    # Cursor always writes `globs`, and applies a rule always only if it says so.
    always = settings.get("alwaysApply", "false" if "globs" in settings else "").partition(" #")[0].lower()
    if always == "true":
        return ""
    for name in _PATHS:
        if settings.get(name, "") not in ("", "[]", "null"):
            return f"Only for files that match {settings[name]}:"
    if always:
        description = settings.get("description")
        return f"Only where this fits ({description}):" if description else "Only when asked for by name:"
    return ""
