"""Memories from a document, such as CLAUDE.md or a plain list.

Each must stand alone: under "Never do these", "Force-push to main" would be an order. So a memory starts with
all that governs it. That is told from the structure and never from the words, so it holds in any language.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from personal.importing.blocks import MAX_NESTING, Block, Kind, parse, too_deep
from personal.importing.entries import Entry, memory, skipped
from personal.importing.prose import ends_in_colon, ends_sentence, sentences, split_to_fit
from personal.rules.refusal import Refusal

MAX_CHARACTERS = 2_000_000
MAX_LINES = 20_000
# That of a proposition.
MAX_LENGTH = 500
# Of a longer paragraph, only the last sentence leads into a list, or there would be no room for the items.
_LONGEST_LEAD_IN = 250

# The levels below Markdown's six: a bold line, a lead-in to other lead-ins, and a lead-in.
_BOLD, _OUTER_LEAD_IN, _LEAD_IN = 7, 8, 9

_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+) *+\n(?:#.*\n|\n)*+[a-z][\w-]*+ ?[:=](?:.*\n)+?\1 *+$", re.MULTILINE
)
_BOLD_LINE = re.compile(r"(\*\*|__)((?:(?!\1).)++)\1([:\uff1a.!]?)")
_INLINE_LABEL = re.compile(r"[^.:\uff1a`]{1,60}(?::[*_]{0,2} |\uff1a)")


@dataclass
class _Label:
    """Words that govern what follows them."""

    block: Block
    level: int
    is_used: bool = False


def read_document(text: str, place: str = "", subject: str = "") -> Iterator[Entry]:
    """For a document within a file, `place` says where it is, and `subject` what it is about."""
    text = re.sub(r"\r\n?", "\n", text).replace("\xa0", " ").rstrip()
    if len(text) > MAX_CHARACTERS or text.count("\n") >= MAX_LINES:
        detail = f"The text is over {MAX_LINES:,} lines or {MAX_CHARACTERS:,} characters. Import it in parts."
        raise Refusal("TOO_LARGE", detail, "file")
    if found := _FRONT_MATTER.match(text):
        reason = "It is front matter. If it limits where the rules apply, keep them under a scope."
        yield skipped(f"{place}line 1", found[0], reason)
        text = "\n" * found[0].count("\n") + text[found.end() :]
    outer = [_Label(Block(Kind.TEXT, 1, subject), 0, is_used=True)] if subject else []
    yield from _Section(place, outer).read(parse(text))


def _is_lead_in(item: Block) -> bool:
    """Whether it is like "- Never:" with nothing indented below, and so leads into the items beside it."""
    return [child.kind for child in item.children] == [Kind.TEXT] and ends_in_colon(item.children[0].text)


class _Section:
    """Blocks that follow one another: those of the document, a list item or a quotation."""

    def __init__(self, place: str, outer: Sequence[_Label], is_item: bool = False) -> None:
        self.place, self.outer, self.is_item = place, outer, is_item
        self.labels: list[_Label] = []

    def read(self, blocks: list[Block]) -> Iterator[Entry]:
        for comment in blocks:
            if comment.kind is Kind.COMMENT:
                yield self._skipped(comment, "It is a comment.")
        blocks = [block for block in blocks if block.kind is not Kind.COMMENT]
        kinds = [None, *(block.kind for block in blocks), None]
        closing_tags = {block.text for block in blocks if block.kind is Kind.TAG}
        for before, block, after in zip(kinds, blocks, kinds[2:], strict=False):
            match block.kind:
                case Kind.HEADING:
                    yield from self._open(block, block.level)
                case Kind.TAG:
                    yield from self._tag(block, closing_tags)
                case Kind.TEXT:
                    yield from self._text(block, before, after)
                case Kind.CODE:
                    yield from self._code(block)
                case Kind.ITEM if _is_lead_in(block) and after:
                    yield from self._open(block.children[0], _LEAD_IN)
                case _:
                    inner = _Section(self.place, [*self.outer, *self.labels], block.kind is Kind.ITEM)
                    yield from inner.read(block.children)
            # A lead-in ends with its list or code, unless nothing was in it or more of it follows.
            is_led_into = block.kind in (Kind.LIST, Kind.CODE, Kind.QUOTE)
            if (
                is_led_into
                and after not in (Kind.LIST, Kind.CODE)
                and self.labels
                and self.labels[-1].is_used
            ):
                yield from self._close(_LEAD_IN)
        yield from self._close(0)

    def _text(self, block: Block, before: Kind | None, after: Kind | None) -> Iterator[Entry]:
        if bold := _BOLD_LINE.fullmatch(block.text):
            block.text = bold[2] + bold[3]
        is_sentence = ends_sentence(block.text)
        if self.is_item and before is None and after is not None:
            yield from self._lead_in(block, level=0, stands_alone=is_sentence and after is not Kind.CODE)
        elif bold and not is_sentence:
            yield from self._open(block, _BOLD)
        elif bold and before is after is Kind.LIST:
            # A rule that is stressed in the middle of a list says nothing about the rest of the list.
            yield from self._memories(block)
        elif (ends_in_colon(block.text) and not (self.is_item and after is None)) or after is Kind.CODE:
            yield from self._lead_in(block, _LEAD_IN, stands_alone=False)
        elif after is Kind.LIST:
            yield from self._lead_in(block, _LEAD_IN, stands_alone=is_sentence)
        else:
            yield from self._memories(block)

    def _lead_in(self, block: Block, level: int, stands_alone: bool) -> Iterator[Entry]:
        last = self.labels[-1] if self.labels else None
        if last and last.level == _LEAD_IN and not (last.is_used and ends_in_colon(block.text)):
            # "Never:" and then "In git:". The second narrows the first, which holds until the next heading.
            last.level = _OUTER_LEAD_IN
        yield from self._close(_LEAD_IN)
        *opening, ending = sentences(block.text) if len(block.text) > _LONGEST_LEAD_IN else [block.text]
        if stands_alone or opening:
            yield from self._memories(block, block.text if stands_alone else "".join(opening))
        self.labels.append(_Label(Block(Kind.TEXT, block.line, ending), level, is_used=stands_alone))

    def _tag(self, block: Block, tags: set[str]) -> Iterator[Entry]:
        """Prompts often have sections such as <never>…</never>, with headings of their own inside."""
        words = block.text.strip("</>")
        is_open = any(label.block.kind is Kind.TAG for label in self.labels)
        if block.text.startswith("</") and is_open:
            while (label := self.labels.pop()).block.kind is not Kind.TAG:
                yield from self._unused(label)
            yield from self._unused(label)
        elif not block.text.startswith("</") and f"</{words.split()[0]}>" in tags:
            if len(self.labels) >= MAX_NESTING:
                raise too_deep(block.line)
            self.labels.append(_Label(Block(Kind.TAG, block.line, words), level=0))
        else:
            yield self._skipped(block, "It is markup.")

    def _code(self, block: Block) -> Iterator[Entry]:
        if not block.text:
            return
        span = f"`` {block.text} ``" if "`" in block.text else f"`{block.text}`"
        if not (context := self._context()):
            yield self._skipped(block, "It is code, with no words to say what it is for.")
        elif len(context + span) > MAX_LENGTH:
            yield self._skipped(block, f"It is code, and a memory has at most {MAX_LENGTH} characters.")
            yield from self._close(_LEAD_IN)
        else:
            yield from self._memories(block, span)

    def _memories(self, block: Block, text: str = "") -> Iterator[Entry]:
        text, context = text or block.text, self._context()
        for label in (*self.outer, *self.labels):
            label.is_used = True
        if len(context) >= MAX_LENGTH:
            yield self._skipped(block, f"Its headings alone are over {MAX_LENGTH} characters.")
            return
        parts = [text]
        if len(context + text) > MAX_LENGTH:
            if inline := _INLINE_LABEL.match(text):
                context, text = context + inline[0], text[inline.end() :]
            parts = split_to_fit(text, MAX_LENGTH - len(context))
        for part in parts:
            yield memory(self._where(block), part, context)

    def _context(self) -> str:
        context = ""
        for label in (*self.outer, *self.labels):
            if len(context) < MAX_LENGTH and (text := label.block.text[:MAX_LENGTH]):
                context += f"{text} " if ends_in_colon(text) or ends_sentence(text) else f"{text}: "
        return context

    def _open(self, block: Block, level: int) -> Iterator[Entry]:
        yield from self._close(level)
        self.labels.append(_Label(block, level))

    def _close(self, level: int) -> Iterator[Entry]:
        while self.labels and self.labels[-1].level >= level:
            yield from self._unused(self.labels.pop())

    def _unused(self, label: _Label) -> Iterator[Entry]:
        """What looked like a label but governs nothing, such as a rule in bold, is a memory after all."""
        block = label.block
        if label.is_used or not block.text:
            return
        only_leads_in = ends_in_colon(block.text) and len(list(sentences(block.text))) == 1
        if block.kind is Kind.TEXT and not only_leads_in:
            yield from self._memories(block)
        else:
            yield self._skipped(block, "It is a heading or a lead-in, and no memory comes under it.")

    def _skipped(self, block: Block, reason: str) -> Entry:
        return skipped(self._where(block), block.text, reason)

    def _where(self, block: Block) -> str:
        return f"{self.place}line {block.line}"
