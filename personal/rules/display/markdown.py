"""Three grammars for a sender's text: Markdown, and two cautious ones for text that may not be Markdown."""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

# The parser drops whatever lies deeper.
MAX_NESTING = 14

# Two asterisks around words, but not those of `src/**/tests/**` or `2**3**4`.
BOLD = r"(?<![!#-'*-~])\*\*(?=[^\W_]|[`\[\"“])(?P<bold>[^*\n]++)(?<![\s/\\])\*\*(?![A-Za-z0-9/*_]|\.\w)"
# CommonMark wants a space after bold that ends in punctuation, and Chinese and Japanese have none.
_BOLD_IN_CJK = rf"{BOLD}(?=[\u2e80-\u9fff])"
_CODE = re.compile(r"(?<!`)`([^`\n]++)`(?!`)")

InlineRule = Callable[[StateInline, bool], bool]


class _Grammar(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Any other link stays as it was written, address and all."""
        return bool(re.match(r"https?://[^/]", url, re.IGNORECASE))

    def normalizeLinkText(self, link: str) -> str:
        return link


def _mark(state: StateInline, characters: str) -> None:
    """Markup that stays on the page, in case it was meant as text."""
    state.push("mark", "", 0).content = characters


def _bold(pattern: str, *, marked: bool = False) -> InlineRule:
    match = re.compile(pattern).match

    def rule(state: StateInline, silent: bool) -> bool:
        if not (found := match(state.src, state.pos, state.posMax)):
            return False
        if not silent:
            end = state.posMax
            state.push("strong_open", "strong", 1)
            if marked:
                _mark(state, "**")
            state.pos, state.posMax = found.span("bold")
            state.md.inline.tokenize(state)
            state.posMax = end
            if marked:
                _mark(state, "**")
            state.push("strong_close", "strong", -1)
        state.pos = found.end()
        return True

    return rule


def _marked_code(state: StateInline, silent: bool) -> bool:
    """Its backticks stay, since to a shell they mean "run this"."""
    if not (found := _CODE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        _mark(state, "`")
        state.push("code_inline", "code", 0).content = found[1]
        _mark(state, "`")
    state.pos = found.end()
    return True


def _grammar(rules: list[str], *own_rules: InlineRule) -> MarkdownIt:
    grammar = _Grammar("zero", {"maxNesting": MAX_NESTING, "breaks": True}).enable(["newline", *rules])
    for number, rule in enumerate(own_rules):
        grammar.inline.ruler.after("text", f"own_{number}", rule)
    return grammar


_BLOCKS = ["code", "fence", "heading", "list", "table"]

# No raw HTML, and no link references, whose lines would vanish from the page.
MARKDOWN = _grammar(
    [
        *(*_BLOCKS, "blockquote", "hr", "lheading", "link", "image", "autolink"),
        *("backticks", "emphasis", "strikethrough", "escape", "entity"),
    ],
    _bold(_BOLD_IN_CJK),
)
# Without the markup that commands, paths and output are full of: \ _ * ~ > & and lines of - or =.
CAUTIOUS = _grammar([*_BLOCKS, "link", "image"], _bold(BOLD), _marked_code)
# Drops no mark at all.
LOSSLESS = _grammar(["code", "fence"], _bold(BOLD, marked=True), _marked_code)
