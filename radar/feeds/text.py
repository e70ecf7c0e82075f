"""A feed's HTML or plain text as Markdown that reads the same, with paragraphs, lists and web links.

markdownify and html-to-markdown both change the meaning of ordinary HTML: a link after "!" becomes an image,
and `<b>Note:</b>text` shows its asterisks. The first also lets text out of a code block, and the second loses
all that follows an unclosed iframe. Take care in changing the output, since `deduplication` hashes it.
"""

import re
from collections import Counter
from html.parser import HTMLParser
from urllib.parse import quote, urljoin, urlsplit

from personal.rules.text import TERMINAL_CODES, UNSTORABLE
from radar.outbound.addresses import MAX_URL

MAX_DEPTH = 6

UNFIT = re.compile(rf"{TERMINAL_CODES.pattern}|{UNSTORABLE.pattern}|[\x01-\x08\x0b\x0c\x0e-\x1f\x7f]")
INLINE_MARKUP = re.compile(r"[\\`*\[\]]|<(?!\s)|&(?=#?\w+;)|~(?=~|$)|(?<![^\W_])_|_(?![^\W_])")
# Each match ends where the backslash goes.
BLOCK_MARKUP = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=>|(?:#+|[-+])(?: |$)|[-=|: ]+$))")

HIDDEN = {"script", "style", "title", "template", "svg", "iframe", "object"}
# Left unclosed, one of these would hide or change the rest of the text.
ENCLOSING = re.compile(
    r"<(/?)(title|template|svg|iframe|object|textarea|xmp|noembed|noframes|sup|sub|del|s|strike)(?=[\s/>])",
    re.I,
)
# Markdown has neither, so these are written with Unicode's own characters, or else as ^(…) and _(…).
SCRIPTS = {
    "sup": ("^", str.maketrans("0123456789+-\N{MINUS SIGN}()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾")),
    "sub": ("_", str.maketrans("0123456789+-\N{MINUS SIGN}()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎")),
}
# These mean the same without being raised: the st of 1st, a trade mark, a footnote's [1].
INLINE_SCRIPT = re.compile(r"st|nd|rd|th|\W*|\[\w+\]")
STRUCK = {"del", "s", "strike"}
BLOCKS = {
    *("p", "div", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "table", "tr", "dl", "dt", "dd"),
    *("section", "article", "aside", "header", "footer", "figure", "figcaption", "details", "summary"),
}


def one_line(text: str) -> str:
    return " ".join(UNFIT.sub("", text).split())


def resolve(link: str, base: str) -> str | None:
    """A web link, made absolute if there is a base. None for any other kind, such as `javascript:`."""
    if not (link := one_line(link)):
        return None
    try:
        url = urljoin(base, link).replace(" ", "%20")
        parts = urlsplit(url)
    except ValueError:
        return None
    usable = not parts.scheme or (parts.scheme in ("http", "https") and parts.hostname)
    return url if usable and len(url) <= MAX_URL else None


def from_plain(text: str) -> str:
    paragraphs = re.split(r"\n\s*\n", text)
    return "\n\n".join(line for text in paragraphs if (line := _escape_start(_escape(one_line(text)))))


def from_html(markup: str, base: str) -> str:
    if "<" not in markup:
        # RSS calls every description HTML, but in one without tags a blank line does mean a paragraph.
        markup = re.sub(r"\n\s*\n", "<p>", markup)
    writer = _Markdown(base)
    writer.read(markup)
    return "".join(writer.output).strip()


def strip_tags(markup: str) -> str:
    reader = _Words()
    reader.read(markup)
    return one_line("".join(reader.words))


def _escape(text: str) -> str:
    return INLINE_MARKUP.sub(r"\\\g<0>", text)


def _escape_start(line: str) -> str:
    return BLOCK_MARKUP.sub(r"\g<0>\\", line, count=1)


def _number(attribute: str | None, default: int) -> int:
    return int(attribute) if attribute and re.fullmatch(r"\s*[0-9]{1,8}\s*", attribute) else default


def _without_unclosed(markup: str) -> str:
    """Turn each `ENCLOSING` tag that is never closed into a harmless span."""
    closers: Counter[str] = Counter()
    unclosed = set()
    for tag in reversed(list(ENCLOSING.finditer(markup))):
        name = tag[2].lower()
        if tag[1] or closers[name]:
            closers[name] += 1 if tag[1] else -1
        else:
            unclosed.add(tag.start())
    return ENCLOSING.sub(lambda tag: "<span" if tag.start() in unclosed else tag[0], markup)


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.words: list[str] = []  # text that has yet to be escaped
        self.script: str | None = None  # "sup" or "sub", inside one

    def read(self, markup: str) -> None:
        # In older Pythons a marked section raises, and `close()` takes quadratic time over unclosed tags.
        # So a last tag flushes the text instead.
        markup = markup.replace("<![CDATA[", "").replace("]]>", "").replace("<![", "<! ")
        markup = markup.replace("\xa0", " ")  # inside a tag, it would hide the attribute after it
        self.feed(_without_unclosed(re.sub(r"&#\d{8,};?", "\ufffd", markup)) + "<p>")

    def handle_data(self, data: str) -> None:
        if self.script and not INLINE_SCRIPT.fullmatch(text := data.strip()):
            sign, table = SCRIPTS[self.script]
            fits = all(ord(character) in table for character in text)
            data = data.replace(text, text.translate(table) if fits else f"{sign}({text})")
        self.words.append(UNFIT.sub("", data))


class _Words(_Reader):
    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "br" or tag in BLOCKS:
            self.words.append(" ")
        elif tag in STRUCK:
            self.words.append("~~")
        elif tag in SCRIPTS:
            self.script = tag

    def handle_endtag(self, tag: str) -> None:
        if tag in SCRIPTS:
            self.script = None
        elif tag in STRUCK:
            self.words.append("~~")


class _Markdown(_Reader):
    def __init__(self, base: str) -> None:
        super().__init__()
        self.base = base
        self.output: list[str] = []
        self.line: list[str] = []  # Markdown so far
        self.gap = ""  # the line break that goes before the next line
        self.lists: list[int | None] = []  # for each open list, its next number, or None if it has bullets
        self.numbered: dict[int, tuple[int, str]] = {}  # by depth, the last item's number and its . or )
        self.marker = ""
        self.link: str | None = None
        self.struck = False
        self.hidden: str | None = None
        self.preformatted = False

    def read(self, markup: str) -> None:
        super().read(markup)
        self.end_line("\n\n")

    def handle_data(self, data: str) -> None:
        if not self.hidden:
            super().handle_data(data)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self.hidden or tag in HIDDEN:
            self.hidden = self.hidden or tag
        elif self.preformatted:
            self.words.append("\n" if tag == "br" else "")
        elif tag == "a":
            self.end_words()
            url = resolve(dict(attrs).get("href") or "", self.base)
            self.link = url if url and urlsplit(url).scheme else None
        elif tag in STRUCK:
            self.end_words()
            self.struck = True
        elif tag in SCRIPTS:
            self.script = tag
        elif tag == "img":
            self.handle_data(f" {dict(attrs).get('alt') or ''} ")
        elif tag in ("td", "th"):
            self.handle_data(" ")
        elif tag == "br":
            self.end_line("\n\n" if self.gap and not "".join(self.line + self.words).strip() else "  \n")
        else:
            self.start_block(tag, dict(attrs))

    def start_block(self, tag: str, attributes: dict[str, str | None]) -> None:
        if tag in ("ul", "ol"):
            self.end_line("\n" if self.lists else "\n\n")
            self.lists.append(_number(attributes.get("start"), 1) if tag == "ol" else None)
        elif tag == "li":
            self.end_line("\n")
            self.marker = "- "
            if self.lists and (number := self.lists[-1]) is not None:
                self.number_item(_number(attributes.get("value"), number))
        elif tag in BLOCKS or tag == "pre":
            self.end_line("\n\n")
            self.preformatted = tag == "pre"

    def number_item(self, number: int) -> None:
        """Markdown counts on from a list's first number, so a jump starts a new list, by its delimiter."""
        last, delimiter = self.numbered.get(len(self.lists), (None, "."))
        if last is not None and number != last + 1:
            delimiter = ")" if delimiter == "." else "."
        elif last is None and number != 1:
            self.gap = "\n\n"  # Only a 1 can start a list straight after text.
        self.numbered[len(self.lists)] = number, delimiter
        self.lists[-1], self.marker = number + 1, f"{number}{delimiter} "

    def handle_endtag(self, tag: str) -> None:
        if self.hidden:
            self.hidden = None if tag == self.hidden else self.hidden
        elif self.preformatted and tag != "pre":
            return
        elif tag == "a":
            self.end_words()
            self.link = None
        elif tag in STRUCK:
            self.end_words()
            self.struck = False
        elif tag in SCRIPTS:
            self.script = None
        elif tag in ("ul", "ol"):
            self.end_line("\n" if len(self.lists) > 1 else "\n\n")
            self.lists[-1:] = []
            self.marker = ""
        elif tag in BLOCKS or tag == "pre":
            self.end_line("\n\n")
            self.preformatted = False

    def end_words(self) -> None:
        text = re.sub(r"\s+", " ", _escape("".join(self.words)))
        self.words.clear()
        if label := text.strip():
            written = label
            if self.link:
                target = quote(self.link, safe="%/:?#@!$&'*+,;=[]")
                written = f"[{label}]({target})"
            if self.struck:
                written = "~~" + re.sub("^~", r"\\~", written) + "~~"
            text = text.replace(label, written, 1)
        if self.line and self.line[-1].endswith("~~") and text.startswith("~~"):  # join two strikes
            self.line[-1], text = self.line[-1][:-2], text[2:]
        if self.line and self.line[-1].endswith("!") and text.startswith("["):  # or it would be an image
            self.line[-1] = self.line[-1][:-1] + "\\!"
        if text:
            self.line.append(text)

    def end_line(self, gap: str) -> None:
        if self.preformatted:
            lines = self.take_code()
        else:
            self.end_words()
            lines = [line] if (line := _escape_start(one_line("".join(self.line)))) else []
            self.line.clear()
        if lines:
            indent = "".join(
                "  " if number is None else " " * len(f"{number - 1}. ") for number in self.lists[-MAX_DEPTH:]
            )
            first = indent[: max(len(indent) - len(self.marker), 0)] + self.marker
            self.output += [self.gap, first, f"\n{indent}".join(lines)]
            self.gap = self.marker = ""
            self.numbered.pop(len(self.lists) + 1, None)
        if self.gap != "\n\n":
            self.gap = gap

    def take_code(self) -> list[str]:
        code = "".join(self.words).strip("\r\n").rstrip()
        self.words.clear()
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
        return [fence, *code.splitlines(), fence] if code else []
