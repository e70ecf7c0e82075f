"""Code, a document or a change as lines of HTML: every character in place, coloured by Pygments.

Each line has a sign or a number in its margin, which a wrapped line lacks.
"""

import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from typing import Any

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from personal.rules.display.characters import revealed
from personal.rules.display.differences import HEADING, SAME, Line, compare, read_patch, stretches

# Some lexers are slow on odd input, so longer code is shown without colours.
MAX_COLOURED = 5000

_COLOURS: dict[Any, str] = {
    Comment: "comment",
    String: "string",
    Keyword: "keyword",
    Name.Builtin: "keyword",
    Number: "number",
    Operator: "operator",
}
_SIGNS = {SAME: "same", "-": "removed", "+": "added", HEADING: "meta"}
# A browser would swap two such words that stand side by side, unless each is isolated.
_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]+"
)


def numbered(text: str, file_name: str = "") -> SafeString:
    lines = [Line(SAME, each) for each in text.split("\n")]
    colours = _colours(lines, file_name)
    return mark_safe("".join(_line(line, colours, "numbered") for line in lines))


def difference(old: str, new: str, file_name: str = "") -> SafeString:
    return _folded(compare(old, new), file_name)


def patch(text: str) -> SafeString:
    return _folded(read_patch(text), "")


def _folded(lines: list[Line], file_name: str) -> SafeString:
    colours, html = _colours(lines, file_name), []
    for folded, stretch in stretches(lines):
        shown = "".join(_line(line, colours, _SIGNS[line.sign]) for line in stretch)
        summary = f"<summary>{len(stretch):,} unchanged lines</summary>"
        html.append(f"<details>{summary}{shown}</details>" if folded else shown)
    return mark_safe("".join(html))


def _colours(lines: Sequence[Line], file_name: str) -> dict[int, list[str]]:
    """The colour of each character, by the identity of its line."""
    text, lexer = "\n".join(line.text for line in lines), _lexer(os.path.splitext(file_name)[1][:20])
    if lexer is None or len(text) > MAX_COLOURED:
        return {}
    each = [""] * (len(text) + 1)
    # Only the positions are used, so that no lexer can change a character.
    for start, token, value in lexer.get_tokens_unprocessed(f"{text}\n"):
        colour = next((name for kind, name in _COLOURS.items() if token in kind), "")
        each[start : start + len(value)] = [colour] * len(value)
    starts = accumulate((len(line.text) + 1 for line in lines), initial=0)
    return {id(line): each[at : at + len(line.text)] for line, at in zip(lines, starts, strict=False)}


@lru_cache(maxsize=100)
def _lexer(suffix: str) -> Lexer | None:
    found = find_lexer_class_for_filename(f"a{suffix}")
    return found() if found else None


def _line(line: Line, colours: dict[int, list[str]], kind: str) -> str:
    html = "".join(_pieces(line, colours.get(id(line), [])))
    tag = {"removed": "del", "added": "ins"}.get(kind, "span")
    return f'<div class="line {kind}"><{tag}>{html}</{tag}></div>'


def _pieces(line: Line, colours: list[str]) -> Iterator[str]:
    if not colours and not line.marked:
        yield exact(line.text)
        return
    classes = [*colours, *[""] * (len(line.text) - len(colours))]
    for start, end in line.marked:
        classes[start:end] = [f"{colour} changed".strip() for colour in classes[start:end]]
    for names, pairs in groupby(zip(classes, line.text, strict=True), lambda pair: pair[0]):
        text = exact("".join(character for _, character in pairs))
        yield f'<span class="{names}">{text}</span>' if names else text


def exact(text: str) -> SafeString:
    """With hidden characters spelled out, and every word in the order in which it was sent."""
    return mark_safe(_RIGHT_TO_LEFT.sub(r"<bdi>\g<0></bdi>", escape(revealed(text))))
