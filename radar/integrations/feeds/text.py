"""A feed's HTML or plain text as Markdown that reads the same, with paragraphs, lists and web links."""

import re
from html.parser import HTMLParser
from urllib.parse import quote, urljoin, urlsplit

MAX_URL = 2000
MAX_DEPTH = 6

# Terminal colours, control characters and lone surrogates.
UNFIT = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")
INLINE_MARKUP = re.compile(r"[\\`*\[\]]|<(?!\s)|&(?=#?\w+;)|~(?=~)|(?<![^\W_])_|_(?![^\W_])")
# Each match ends where the backslash goes.
BLOCK_MARKUP = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=>|(?:#+|[-+])(?: |$)|[-=|: ]+$))")

HIDDEN = {"script", "style", "title", "template", "svg", "iframe", "object"}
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


class _Reader(HTMLParser):
    def read(self, markup: str) -> None:
        # In older Pythons a marked section raises, and `close()` takes quadratic time over unclosed tags.
        # So a last tag flushes the text instead.
        markup = markup.replace("<![CDATA[", "").replace("]]>", "").replace("<![", "<! ")
        markup = markup.replace("\xa0", " ")  # inside a tag, it would hide the attribute after it
        self.feed(re.sub(r"&#\d{8,};?", "\ufffd", markup) + "<p>")


class _Words(_Reader):
    def __init__(self) -> None:
        super().__init__()
        self.words: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "br" or tag in BLOCKS:
            self.words.append(" ")

    def handle_data(self, data: str) -> None:
        self.words.append(data)


class _Markdown(_Reader):
    def __init__(self, base: str) -> None:
        super().__init__()
        self.base = base
        self.output: list[str] = []
        self.line: list[str] = []  # Markdown so far
        self.words: list[str] = []  # text that has yet to be escaped and joined to the line
        self.gap = ""  # what will part the next line from the last
        self.lists: list[int | None] = []  # for each open list, its count, or None if it has bullets
        self.marker = ""
        self.link: str | None = None
        self.hidden: str | None = None
        self.preformatted = False

    def read(self, markup: str) -> None:
        super().read(markup)
        self.end_line("\n\n")

    def handle_data(self, data: str) -> None:
        if not self.hidden:
            self.words.append(UNFIT.sub("", data))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self.hidden or tag in HIDDEN:
            self.hidden = self.hidden or tag
        elif self.preformatted:
            self.words.append("\n" if tag == "br" else "")
        elif tag == "a":
            self.end_words()
            url = resolve(dict(attrs).get("href") or "", self.base)
            self.link = url if url and urlsplit(url).scheme else None
        elif tag == "img":
            self.handle_data(f" {dict(attrs).get('alt') or ''} ")
        elif tag in ("td", "th"):
            self.handle_data(" ")
        elif tag == "br":
            self.end_line("\n\n" if self.gap and not "".join(self.line + self.words).strip() else "  \n")
        else:
            self.start_block(tag)

    def start_block(self, tag: str) -> None:
        if tag in ("ul", "ol"):
            self.end_line("\n" if self.lists else "\n\n")
            self.lists.append(0 if tag == "ol" else None)
        elif tag == "li":
            self.end_line("\n")
            self.marker = "- "
            if self.lists and (count := self.lists[-1]) is not None:
                self.lists[-1] = count + 1
                self.marker = f"{count + 1}. "
        elif tag in BLOCKS or tag == "pre":
            self.end_line("\n\n")
            self.preformatted = tag == "pre"

    def handle_endtag(self, tag: str) -> None:
        if self.hidden:
            self.hidden = None if tag == self.hidden else self.hidden
        elif self.preformatted and tag != "pre":
            return
        elif tag == "a":
            self.end_words()
            self.link = None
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
        if self.link and (label := text.strip()):
            target = quote(self.link, safe="%/:?#@!$&'*+,;=[]")
            text = text.replace(label, f"[{label}]({target})", 1)
            if self.line and self.line[-1].endswith("!"):  # or the link would be an image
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
                "  " if count is None else " " * len(f"{count}. ") for count in self.open_lists()
            )
            first = indent[: max(len(indent) - len(self.marker), 0)] + self.marker
            self.output += [self.gap, first, f"\n{indent}".join(lines)]
            self.gap = self.marker = ""
        if self.gap != "\n\n":
            self.gap = gap

    def open_lists(self) -> list[int | None]:
        return self.lists[-MAX_DEPTH:]

    def take_code(self) -> list[str]:
        code = "".join(self.words).strip("\r\n").rstrip()
        self.words.clear()
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
        return [fence, *code.splitlines(), fence] if code else []
