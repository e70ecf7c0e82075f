"""A document as a tree of blocks: Markdown, bent to the way that people write notes and agents' rules."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise
from textwrap import dedent

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.tree import SyntaxTreeNode

from personal.importing.prose import CODE_SPAN, ends_in_colon, unwrapped, without_markers, wraps
from personal.rules.refusal import Refusal

MAX_NESTING = 40


class Kind(Enum):
    HEADING = auto()
    TEXT = auto()
    LIST = auto()  # Its children are items. A table is a list of rows.
    ITEM = auto()
    QUOTE = auto()
    CODE = auto()
    TAG = auto()
    COMMENT = auto()


@dataclass
class Block:
    kind: Kind
    line: int
    text: str = ""
    level: int = 0
    children: list["Block"] = field(default_factory=list)


_OTHER_BULLET = re.compile(r"^([ \t>]*+)(?:[–—][ \t]++|[•◦▪‣·●○■・\uf0b7][ \t]*+|\(\d{1,4}\)[ \t]++)")
_RULE = re.compile(r"[-*_=~–—─\s]*+")
_COMPARISON = re.compile(r">(?:=| ?[$£€~]?\d(?!\d*+[.)] ))")
_TAG = re.compile(r"</?[A-Za-z][\w-]*+(?: [^<>]*+)?/?>")
_COMMENT = re.compile(rf"{CODE_SPAN}|(?P<comment><!--(?:(?!<!--).)*?-->)", re.DOTALL)
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_JSON = re.compile(r'(?:\[\s*+)?\{\s*+"')
PROSE_LANGUAGES = ("", "text", "txt", "plain", "plaintext", "markdown", "md")


def _line_at(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _quote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """In "> 400 lines is too long", the sign is one of the words."""
    return not _COMPARISON.match(_line_at(state, start)) and rules_block.blockquote(state, start, end, silent)


def _html(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Only a comment, or a tag alone on its line. "<div> needs a role" is a sentence."""
    line = _line_at(state, start).rstrip()
    if line.startswith("<!--"):
        return rules_block.html_block(state, start, end, silent)
    if not _TAG.fullmatch(line):
        return False
    if not silent:
        token = state.push("tag", "", 0)
        token.content, token.map, state.line = line, [start, start + 1], start + 1
    return True


# Blocks only, so that the words stay as written. "[2025-03-01]: Tea" is a memory, not a link's definition.
_PARSER = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable("table")
_PARSER.disable(["normalize", "inline", "text_join", "reference", "lheading"])
_INTERRUPTS = ["paragraph", "blockquote", "list"]
_PARSER.block.ruler.at("blockquote", _quote, {"alt": _INTERRUPTS})
_PARSER.block.ruler.at("html_block", _html, {"alt": _INTERRUPTS})


def parse(text: str) -> list[Block]:
    return _Source(text, first_line=1, is_nested=False).blocks()


def too_deep(line: int) -> Refusal:
    return Refusal("TOO_LARGE", f"Line {line} is nested too deeply. Flatten what is around it.", "file")


class _Source:
    def __init__(self, text: str, first_line: int, is_nested: bool) -> None:
        self.lines = dedent(text).split("\n")
        self.first_line = first_line
        self.is_nested = is_nested

    def blocks(self) -> list[Block]:
        tokens = _PARSER.parse("\n".join(_as_markdown(*pair) for pair in pairwise([*self.lines, ""])))
        # The parser would drop what lies deeper, without a word.
        if deep := next((each.map for each in tokens if each.map and each.level >= MAX_NESTING - 1), None):
            raise too_deep(self.first_line + deep[0])
        return self._children(SyntaxTreeNode(tokens))

    def _children(self, node: SyntaxTreeNode) -> list[Block]:
        blocks: list[Block] = []
        for above, child in pairwise([node, *node.children]):
            # Bullets right below "1. Never" are meant as its own, though Markdown wants them indented.
            follows_number = (above.type, child.type) == ("ordered_list", "bullet_list")
            if follows_number and self.lines[_start(child) - 1].strip():
                blocks[-1].children[-1].children += self._read(child)
            else:
                blocks += self._read(child)
        return blocks

    def _read(self, node: SyntaxTreeNode) -> Iterator[Block]:
        start = _start(node)
        line = self.first_line + start
        match node.type:
            case "heading":
                comments, text = _take_comments(node.children[0].content, line)
                yield from comments
                yield Block(Kind.HEADING, line, text.strip(), level=len(node.markup))
            case "paragraph":
                yield from self._paragraph(node.children[0].content, start, _is_in(node, "list_item"))
            case "html_block" if "-->" in node.content:
                yield from self._paragraph(node.content, start, in_item=False)
            case "html_block":
                yield Block(Kind.COMMENT, line, node.content)
            case "tag":
                yield Block(Kind.TAG, line, node.content)
            case "bullet_list" | "ordered_list":
                yield Block(Kind.LIST, line, children=self._children(node))
            case "list_item":
                yield Block(Kind.ITEM, line, children=self._children(node))
            case "blockquote":
                yield Block(Kind.QUOTE, line, children=self._children(node))
            case "table":
                yield from self._table(node)
            case "fence" | "code_block":
                yield self._code(node)

    def _paragraph(self, content: str, start: int, in_item: bool) -> Iterator[Block]:
        comments, content = _take_comments(content, self.first_line + start)
        yield from comments
        if _JSON.match(content):
            yield Block(Kind.CODE, self.first_line + start, " ".join(content.split()))
            return
        numbered = enumerate(map(str.strip, content.split("\n")), start=start)
        lines = {number: line for number, line in numbered if not _RULE.fullmatch(line)}
        if not lines:
            return
        words = [without_markers(line) for line in lines.values()]
        runs: list[tuple[int, list[str]]] = []
        for (number, line), text, wrapped in zip(lines.items(), words, [False, *wraps(words)], strict=True):
            hangs = in_item and self.lines[number][:1].isspace()
            if runs and text == line and (wrapped or (hangs and not ends_in_colon(runs[-1][1][-1]))):
                runs[-1][1].append(text)
            elif text:
                runs.append((number, [text]))
        for number, run in runs:
            yield Block(Kind.TEXT, self.first_line + number, unwrapped(run))

    def _table(self, table: SyntaxTreeNode) -> Iterator[Block]:
        head, *rows = (row for part in table.children for row in part.children)
        headers, items = _cells(head), []
        for row in rows or [head]:
            written = self.lines[_start(row)].strip().removeprefix(">").strip(" |")
            if row is head:
                text = written
            # The parser drops the cells that have no header, as when a command holds a pipe.
            elif len(_CELL_EDGE.split(written)) > len(headers):
                text = f"{' | '.join(headers)}: {written}"
            else:
                pairs = zip(headers, _cells(row), strict=True)
                text = "; ".join(f"{header}: {cell}" if header else cell for header, cell in pairs if cell)
            line = self.first_line + _start(row)
            comments, text = _take_comments(text, line)
            words = [Block(Kind.TEXT, line, text)] if text.strip() else []
            items.append(Block(Kind.ITEM, line, children=comments + words))
        yield Block(Kind.LIST, self.first_line + _start(table), children=items)

    def _code(self, node: SyntaxTreeNode) -> Block:
        start = _start(node) + (node.type == "fence")
        # From the source, since `_as_markdown` can't know that a line is code.
        lines = self.lines[start : start + len(node.content.removesuffix("\n").split("\n"))]
        lines = lines if node.content else []
        if _is_in(node, "blockquote"):
            lines = [line.lstrip().removeprefix(">") for line in lines]
        language, line = node.info.strip().lower(), self.first_line + start
        # Assistants hand over memories in a code block.
        if language in PROSE_LANGUAGES and not self.is_nested and _are_sentences(lines):
            inner = _Source("\n".join(lines), line, is_nested=True).blocks()
            return Block(Kind.LIST, line, children=[Block(Kind.QUOTE, line, children=inner)])
        # A memory is one line, and in most code the end of a line means something.
        line_end = " " if language == "json" else " ⏎ "
        return Block(Kind.CODE, line, line_end.join(filter(None, map(str.strip, lines))))


def _as_markdown(line: str, following: str) -> str:
    """With a word processor's bullets as Markdown's, and an underlined title as a heading."""
    title, underline = line.strip(), following.strip()
    if not _RULE.fullmatch(title) and not title.startswith(("```", "~~~", "#", "- ", "* ")):
        # Dashes of another length are taken for a rule between two memories.
        if underline.startswith("===") and not underline.strip("="):
            return line.replace(title, f"# {title}")
        if underline == "-" * len(title):
            return line.replace(title, f"## {title}")
    return _OTHER_BULLET.sub(r"\1- ", line)


def _take_comments(text: str, line: int) -> tuple[list[Block], str]:
    """The comments, and the text without them, whose lines keep their numbers."""
    comments = []

    def take(found: re.Match[str]) -> str:
        if not found["comment"]:
            return found[0]
        comments.append(Block(Kind.COMMENT, line, found[0]))
        return "\n" * found[0].count("\n")

    return comments, _COMMENT.sub(take, text) if "<!--" in text else text


def _are_sentences(lines: list[str]) -> bool:
    written = [_OTHER_BULLET.sub("- ", line).strip() for line in lines if not _RULE.fullmatch(line)]
    return sum(map(_is_sentence, written)) > len(written) / 2


def _is_sentence(line: str) -> bool:
    """A list item, or words that start neither like `make test` nor like `SELECT`."""
    shouts = line[:2].isalpha() and line[:2].isupper()
    return without_markers(line) != line or (line[0].isalpha() and not line[0].islower() and not shouts)


def _cells(row: SyntaxTreeNode) -> list[str]:
    return [cell.children[0].content for cell in row.children]


def _start(node: SyntaxTreeNode) -> int:
    return node.map[0] if node.map else 0


def _is_in(node: SyntaxTreeNode, container: str) -> bool:
    return node.parent is not None and (node.parent.type == container or _is_in(node.parent, container))
