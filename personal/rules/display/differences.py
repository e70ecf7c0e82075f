"""A change as lines to show: what went, what came, which words changed, and what may be folded."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import groupby, islice, pairwise, takewhile
from operator import eq

from personal.rules.text import CONTEXT_LINES

SAME, REMOVED, ADDED, HEADING = " ", "-", "+", ""
# Matching takes quadratic time at worst. Past these, more is shown as changed than need be.
MAX_LINE_PAIRS = 250_000
MAX_MARKED_LINES = 100
MAX_MARKED_WORDS = 200

_WORD = re.compile(r"\w+|\s+|.")


@dataclass
class Line:
    sign: str
    text: str
    # Where its changed words start and end.
    marked: list[tuple[int, int]] = field(default_factory=list)


def compare(old: str, new: str) -> list[Line]:
    before, after = old.split("\n"), new.split("\n")
    lines = []
    for same, gone, come in _runs(before, after):
        lines += [Line(SAME if same else REMOVED, text) for text in gone]
        lines += [] if same else [Line(ADDED, text) for text in come]
    return _with_marks(lines)


def read_patch(patch: str) -> list[Line]:
    """A unified diff, or a patch of Codex's. Whatever else it holds is shown as a heading."""
    preamble = re.match(r"(?:(?:Index: |===|diff |index ).*\n)*--- .*\n\+\+\+ .*\n(?=@@)", patch)
    end = preamble.end() if preamble else 0
    lines = [Line(HEADING, text) for text in patch[:end].split("\n")[:-1]]
    for text in patch[end:].split("\n"):
        lines.append(Line(text[0], text[1:]) if text[:1] in (SAME, REMOVED, ADDED) else Line(HEADING, text))
    return _with_marks(lines)


def stretches(lines: Sequence[Line]) -> Iterator[tuple[bool, Sequence[Line]]]:
    """All the lines in order, in stretches, each with whether it is folded. Only unchanged lines are."""
    groups = [list(group) for _, group in groupby(lines, lambda line: line.sign == SAME)]
    for place, group in enumerate(groups):
        start = CONTEXT_LINES if place else 0
        end = len(group) - (CONTEXT_LINES if place < len(groups) - 1 else 0)
        if group[0].sign == SAME and end - start > 1:
            yield from ((False, group[:start]), (True, group[start:end]), (False, group[end:]))
        else:
            yield False, group


def _runs(before: list[str], after: list[str]) -> Iterator[tuple[bool, list[str], list[str]]]:
    head = _same_at_start(before, after)
    tail = _same_at_start(before[head:][::-1], after[head:][::-1])
    gone, come = before[head : len(before) - tail], after[head : len(after) - tail]
    yield True, before[:head], after[:head]
    if len(gone) * len(come) > MAX_LINE_PAIRS:
        yield False, gone, come
    else:
        for act, a, b, c, d in SequenceMatcher(None, gone, come).get_opcodes():
            yield act == "equal", gone[a:b], come[c:d]
    yield True, before[len(before) - tail :], after[len(after) - tail :]


def _same_at_start(one: list[str], other: list[str]) -> int:
    return sum(takewhile(bool, map(eq, one, other)))


def _with_marks(lines: list[Line]) -> list[Line]:
    groups = [list(group) for _, group in groupby(lines, lambda line: line.sign)]
    pairs = (
        pair
        for gone, come in pairwise(groups)
        if (gone[0].sign, come[0].sign) == (REMOVED, ADDED)
        for pair in zip(gone, come, strict=False)
    )
    for old, new in islice(pairs, MAX_MARKED_LINES):
        _mark_words(old, new)
    return lines


def _mark_words(old: Line, new: Line) -> None:
    before, after = _WORD.findall(old.text), _WORD.findall(new.text)
    if max(len(before), len(after)) > MAX_MARKED_WORDS:
        return
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    # Marks on two lines with little in common would only be noise.
    if matcher.ratio() < 0.4:
        return
    for act, a, b, c, d in matcher.get_opcodes():
        for line, words, start, end in ((old, before, a, b), (new, after, c, d)):
            if act != "equal" and end > start:
                line.marked.append((len("".join(words[:start])), len("".join(words[:end]))))
