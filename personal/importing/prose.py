"""Where a line was wrapped and where a sentence ends, told by punctuation, case and width, not by words."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from statistics import median

CODE_SPAN = r"(?<!`)(?P<ticks>`{1,3}+)(?!`).{1,500}?(?<!`)(?P=ticks)(?!`)"

# A shorter line was ended on purpose: editors wrap at more columns than this.
_NARROWEST_WRAP = 36

# The escapes are the full-width marks of Chinese and Japanese, and Urdu's full stop.
_CLOSERS = r"""[*_"'”’»)\]」』\uff09]{0,4}+"""
_ENDS_SENTENCE = re.compile(rf"[.!?…。\uff01\uff1f؟।\u06d4]{_CLOSERS}$")
_ENDS_IN_COLON = re.compile(r"[:\uff1a][*_]{0,3}$")
# Code spans and abbreviations such as "e.g." are matched only to be passed over.
_SENTENCE_BREAK = re.compile(
    rf"{CODE_SPAN}|\b\w\.\w\.|(?P<stop>[.!?…؟।\u06d4]{_CLOSERS} (?!`)|[。\uff01\uff1f]{_CLOSERS} ?)"
)

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DATE = (
    r"\d{1,4}[-/.]\d\d?(?:[-/.]\d{1,4})?(?:[t ,][^\]]{0,30})?|\d{4}"
    rf"|(?:\w{{1,9}},? ){{0,2}}{_MONTH}[ ,]{{1,2}}\d[^\]]{{0,30}}"
    r"|unknown(?: date)?|date unknown|no date|undated"
)
_MARKERS = re.compile(
    r"(?:[-*+](?:\s++|$)|\(?\d{1,4}[.)](?:\s++|$)){0,4}"
    r"(?:(?:\[[ x]?\](?!\()|[☐☑☒])\s*+)?"
    rf"(?:\[(?:{_DATE})\](?!\()[.:]?\s*+(?:[-–—](?:\s++|$))?)?",
    re.IGNORECASE,
)


def without_markers(line: str) -> str:
    """Less a leading bullet, number, tick box or date in brackets."""
    return _MARKERS.sub("", line.strip(), count=1)


def ends_sentence(text: str) -> bool:
    return bool(_ENDS_SENTENCE.search(text[-5:]))


def ends_in_colon(text: str) -> bool:
    return bool(_ENDS_IN_COLON.search(text[-4:]))


def wraps(lines: Sequence[str]) -> list[bool]:
    """For each line of a paragraph but the last, whether the next one goes on with it.

    Markdown would join them all, but people also list memories one to a line, with no bullets.
    """
    widths = [_width(line) for line in lines]
    # The median, since one long link may run far past the margin.
    margin = max(_NARROWEST_WRAP, median(widths[:-1] or widths))
    # In wrapped prose a line that stops short has ended a sentence, as has the last.
    short = [line for line, width in zip(lines, widths, strict=True) if width < margin * 0.6]
    is_punctuated = all(ends_sentence(line) or ends_in_colon(line) for line in [*short, lines[-1]])
    has_capital = not lines[0][:1].islower()
    within_sentence, between_sentences = [], []
    for line, width, following in zip(lines, widths, lines[1:], strict=False):
        word = following.partition(" ")[0][:20]
        is_long = width >= _NARROWEST_WRAP
        is_full = is_long and width + 1 + _width(word) > margin * 0.9
        runs_on = has_capital and word.islower() and (is_long or ends_sentence(lines[-1]))
        is_open = not ends_sentence(line) and (runs_on or not ends_in_colon(line))
        within_sentence.append(
            is_open and (runs_on or (is_full and is_punctuated) or line.endswith((",", "\uff0c", "、")))
        )
        between_sentences.append(is_full and ends_sentence(line))
    is_prose = any(within_sentence)
    return [
        within or (is_prose and between)
        for within, between in zip(within_sentence, between_sentences, strict=True)
    ]


def unwrapped(lines: Sequence[str]) -> str:
    """As one line. Chinese and Japanese are wrapped without a space to stand for the break."""
    pieces = [lines[0]]
    for line in lines[1:]:
        pieces.append(line if _width(pieces[-1][-1:] + line[:1]) == 4 else f" {line}")
    return " ".join("".join(pieces).split())


def split_to_fit(text: str, room: int) -> list[str]:
    """As few parts as fit, cut between sentences. A sentence that is too long by itself stays whole."""
    parts = [""]
    for sentence in sentences(text):
        if parts[-1] and len((parts[-1] + sentence).rstrip()) > room:
            parts.append("")
        parts[-1] += sentence
    return [part.rstrip() for part in parts]


def sentences(text: str) -> Iterator[str]:
    """Each with the space that follows it."""
    start = 0
    for found in _SENTENCE_BREAK.finditer(text):
        following = text[found.end() : found.end() + 1]
        if found["stop"] and following and not following.islower():
            yield text[start : found.end()]
            start = found.end()
    yield text[start:]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)
