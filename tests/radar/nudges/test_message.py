import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from radar.nudges.message import BREAK, compose, neutralize

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.mark.parametrize(
    "label",
    [
        "Deploy failed: api-gateway (prod) [eu-west-1]",
        "#123 merged at 12:30:45, p99 < 5 ms, a -> b, <3 errors",
        "Mail from ann@example.com about report_final.pdf & Q&A",
        "Disk 91% full on db.example.com, ~5 min left; 2 * 3 = 6",
        "Überweisung fällig: 請求書 👩‍💻 $40 | C:\\temp",
    ],
)
def test_an_ordinary_label_is_unchanged(label):
    assert neutralize(label) == label


@pytest.mark.parametrize(
    "active",
    [
        *("@everyone", "a@everyone.com", "@here", "@room", "@ann", "@ann.lee", "@ann:example.org", "x@ann"),
        *("<!channel>", "<@U1>", "<@&1>", "<#C1>", "<b>", "<users/all>", "&#64;", "&lt;", "=?utf-8?q?a?="),
        *(":smile:", ":+1:", ":100:", "https://a.example", "www.a.example", "a.example/page", "[a](b)"),
        *("*a*", "_a_", "~a~", "`a`", "||a||"),
    ],
)
def test_what_a_service_would_act_on_is_broken_but_readable(active):
    defused = neutralize(f"see {active} now")
    assert active not in defused
    assert re.findall("[a-zA-Z0-9]+", defused.replace(BREAK, "")) == re.findall(
        "[a-zA-Z0-9]+", f"see {active} now"
    )


def test_a_label_is_one_line():
    assert neutralize("a\r\nBcc: b\u2028c\x00\u202ed\ud800") == "a Bcc: b c d"


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.text("a1 *_~`#>-+=|:.[]()<!@/&;\n", max_size=10), max_size=3))
def test_no_labels_add_up_to_markdown(lines):
    html = MARKDOWN.render(compose(lines, "link", fits=lambda body: True))
    assert re.findall(r"<(\w+)", html) == ["p"]


def test_lines_that_do_not_fit_are_counted_and_the_link_is_kept():
    lines = [f"item {number}" for number in range(50)]
    assert compose(lines, "link", fits=lambda body: len(body) < 35) == "item 0\nitem 1\n… and 48 more\nlink"
