import re
from collections import Counter
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from personal.rules.display.characters import AS_MARKDOWN, AS_PLAIN, Style
from personal.rules.display.html import to_html
from personal.rules.display.words import opening_of, visible_words

UNSTATED, QUESTION = Style(""), Style("", question=True)
STYLES = [Style(name, question) for name in ("", "plain", "markdown") for question in (False, True)]

OUTPUT = [
    r"rm -rf build/*/tmp/* __pycache__ C:\Users\sam\.cache \\host\share",
    "ls src/**/tests/** *a* ~~b~~ 2**3**4 &amp; <b> <https://a.example>",
    "kill `cat pid` ``",
    "make \\\n  all",
    "--- a/conf.py\n+++ b/conf.py\n@@ -1 +1 @@\n- verify = True\n+ verify = False",
    "@@ -1,3 +1,2 @@\n a\n\n- b\n\n```\n**c**\n```",
    "- verify = True\n+ verify = False",
    'Traceback:\n  File "/srv/__init__.py", line 3\n    a()\n    ~^^\nTypeError: bad',
    "NAME    READY\nweb-1   1/1",
    "# Remove them\nrm -rf old",
    "* * * * * backup",
    "* main\n  other",
    "> app@1.0 build\n>>> 1\nTotal\n-----",
    "- name: a\n  run: b",
    "~~~\nunclosed",
    "| a | b |\n|---|---|\n| `ls /srv | xargs rm -rf` | c |",
]


def shown(text, style):
    return unescape(re.sub("<[^>]*>", "", to_html(text, style).replace("<br>", "\n"))).strip("\n")


@pytest.mark.parametrize("style", [UNSTATED, QUESTION, AS_PLAIN], ids=repr)
@pytest.mark.parametrize("text", OUTPUT)
def test_commands_and_output_are_shown_exactly(text, style):
    assert shown(text, style) == text


def test_real_markdown_reads_well_with_no_format():
    html = to_html(
        "## Summary\nI fixed **it**, see [the run](https://a.example/1).\n\n- one\n  - `two`\n\n"
        "3. c\n7. d\n\n"
        "| a | b |\n|---|---|\n| 1 | 2 |\n\n```sh\nls *\n```\n**注意。**本番",
        UNSTATED,
    )
    for part in (
        *(
            ">Summary</h4>",
            "<strong>it</strong>",
            ">the run</a>",
            "<li>one",
            ">two</code>",
            '<li value="7">d',
        ),
        *(">2</td>", ">ls *\n</code></pre>", "<strong>注意。</strong>"),
    ):
        assert part in html


PIECES = st.sampled_from(
    [
        *(
            "\n",
            "\n",
            "\n\n",
            "\r",
            " ",
            " ",
            "    ",
            "\t",
            "WORD",
            "WORD ",
            " WORD",
            "WORD\n",
            "- ",
            "+ ",
            "1. ",
        ),
        *(
            "> ",
            "> " * 15,
            "- " * 8,
            "# ",
            "*",
            "**",
            "_",
            "~~",
            "`",
            "```",
            "\n```",
            "\n~~~",
            "\\",
            "|",
            " | ",
        ),
        *("\n|-|-|\n", "\n-|-\n", "\n---\n", "[", "![", "]", "]: ", "](", ")", '"', "<", ">", "<!--", "&"),
        *("](https://a.example)", '](https://a.example "WORD")', "](WORD)", "\x1b[1m", "\u202e"),
    ]
)


@st.composite
def texts(draw):
    numbers = iter(range(1000))
    text = "".join(draw(st.lists(PIECES, max_size=30)))
    return re.sub("WORD", lambda _: f"w{next(numbers)}x", text)


@settings(max_examples=400)
@given(texts())
def test_no_word_is_missing_in_any_format(text):
    for style in STYLES:
        page = shown(text, style)
        assert [word for word in re.findall(r"w\d+x", text) if word not in page] == []


@settings(max_examples=400)
@given(texts())
def test_a_question_with_no_format_keeps_every_character_in_order(text):
    page = re.sub(r"⟨U\+(\w+)⟩", lambda found: chr(int(found[1], 16)), shown(text, QUESTION))
    assert "".join(page.split()) == "".join(text.split())


@pytest.mark.parametrize(
    "text",
    [
        "```sh then reboot\nls\n```",
        "> " * 40 + "deep words",
        "| a |\n|---|\n| b | spare |",
        '[a](https://a.example "its title") ![an *image*](https://a.example "another") [b](docs/notes.md)',
    ],
)
def test_markdown_keeps_the_words_that_its_parser_would_drop(text):
    words = Counter(re.findall(r"\w+", text.replace("https://a.example", "")))
    assert Counter(re.findall(r"\w+", shown(text, AS_MARKDOWN))) >= words


@pytest.mark.parametrize("style", STYLES, ids=repr)
def test_bare_addresses_are_links_and_nothing_else_is(style):
    text = "See https://a.example/7, (https://a.example/b_(c)) [x](javascript:a) <img src=x> www.a.example."
    html = to_html(text, style)
    assert re.findall('href="(.*?)"', html) == ["https://a.example/7", "https://a.example/b_(c)"]
    assert "<img" not in html


def test_terminal_codes_go_except_from_a_question():
    assert shown("\x1b[31mFAILED\x1b[0m test", AS_PLAIN) == "FAILED test"
    assert shown("echo \x1b[;reboot\rls", QUESTION) == "echo ⟨U+001B⟩[;reboot⟨U+000D⟩ls"


def test_hidden_characters_are_spelled_out_in_code_and_questions():
    assert shown("a\u200fb `c\u202ed`", AS_MARKDOWN) == "a\u200fb c⟨U+202E⟩d"
    assert shown("a&#x202e;b", Style("markdown", question=True)) == "a⟨U+202E⟩b"
    assert shown("👩\u200d💻 a\u200db", QUESTION) == "👩\u200d💻 a⟨U+200D⟩b"
    assert shown("\u200b" * 2000, AS_PLAIN) == "⟨U+200B⟩" * 2000


@pytest.mark.parametrize("text", ["![" * 50_000, "|a" * 300 + "\n" + "|-" * 300 + "\nb" * 300], ids=len)
def test_a_text_past_the_budget_is_plain(text):
    assert to_html(text, AS_MARKDOWN) == to_html(text, AS_PLAIN)


@pytest.mark.parametrize(
    ("text", "style", "label"),
    [
        (
            "## Summary\n\nI fixed the **flaky** `login` test.",
            UNSTATED,
            "Summary I fixed the flaky login test.",
        ),
        ("```sh\nrm **a** *b*\n```", UNSTATED, "rm **a** *b*"),
        ("rm */tmp/* __pycache__", UNSTATED, "rm */tmp/* __pycache__"),
        ("- a\n+ b", UNSTATED, "- a + b"),
        ("> _A_ \\[b\\] &amp; **[c](https://a.example/(1))**", AS_MARKDOWN, "A [b] & c"),
        ("\x1b[31m**a**", AS_PLAIN, "**a**"),
        ("a" * 61, AS_PLAIN, "a" * 60 + "…"),
    ],
)
def test_a_label_holds_no_markup(text, style, label):
    assert opening_of(text, style, 60) == label


def test_visible_words_have_no_addresses_or_hidden_characters():
    text = "[Re\u200bad](https://a.example/?c=sponsored) " * 2000
    assert visible_words(text, AS_MARKDOWN) == "Read " * 2000
