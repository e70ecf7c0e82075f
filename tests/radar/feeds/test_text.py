import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from radar.feeds.text import from_html, from_plain, one_line, strip_tags

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        ("<p>One\n <b>two</b></p><div>Caf&eacute; &amp; AT&T", "One two\n\nCafé & AT&T"),
        ("a<br>b<br><br>c", "a  \nb\n\nc"),
        ("a\nb\n\nc", "a b\n\nc"),
        ("x<ul><li>a<ol><li>b<li>c</ol><li><p>d</ul>y", "x\n\n- a\n  1. b\n  2. c\n\n- d\n\ny"),
        ('See <a href="../a (1)">this </a>now', "See [this](https://example.com/a%20%281%29) now"),
        ('Go!<a\xa0href="/a">here</a>', "Go\\![here](https://example.com/a)"),
        ('<a href="javascript:x()">a</a> <a href="http://[">b</a> <a href>c</a>', "a b c"),
        ('<script>x()</script><style>p{}</style><img src="/pixel"><img alt="A cat">', "A cat"),
        ("<pre>a *\n  <b>b</b> ```</pre>c", "````\na *\n  b ```\n````\n\nc"),
        ("<table><tr><td>a<td>b<tr><td>c</table>", "a b\n\nc"),
        ("&lt;b&gt; snake_case [a](b)", "\\<b> snake_case \\[a\\](b)"),
        ("<![if x]>a<![[odd]><![CDATA[b]]>&#0;", "ab\ufffd"),
    ],
)
def test_html_becomes_markdown(markup, markdown):
    assert from_html(markup, "https://example.com/blog/feed") == markdown


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("10<sup>6</sup> and 10<sup>-3</sup> of H<sub>2</sub>O", "<p>10⁶ and 10⁻³ of H₂O</p>"),
        ("2<sup>n+1</sup>, x<sub>i</sub>, 1<sup>st</sup>", "<p>2^(n+1), x_(i), 1st</p>"),
        ("<del>$100</del> $50", "<p><s>$100</s> $50</p>"),
        ("<s>~5 min</s> <strike>a</strike><s>b</s>", "<p><s>~5 min</s> <s>ab</s></p>"),
        ('<s>Go!<a href="http://a.org">b</a></s>', '<p><s>Go!<a href="http://a.org">b</a></s></p>'),
        ("<del><p>a<p>b</del> c", "<p><s>a</s></p><p><s>b</s> c</p>"),
        ("<ol start=4><li>a<li>b</ol>", '<ol start="4"><li>a</li><li>b</li></ol>'),
        ("<ol><li>a</ol><ol start=4><li>b</ol>", '<ol><li>a</li></ol><ol start="4"><li>b</li></ol>'),
        ("<ol start=x><li>a<li value=7>b</ol>", '<ol><li>a</li></ol><ol start="7"><li>b</li></ol>'),
        ("<ul><li>a<ol start=4><li>b</ul>", '<ul><li><p>a</p><ol start="4"><li>b</li></ol></li></ul>'),
        ('a<iframe src="/video"><p>the rest', "<p>a</p><p>the rest</p>"),
        ("<p>a <s>b <sup>c</p>d", "<p>a b c</p><p>d</p>"),
        ("<OBJECT>a <iframe>b <iframe>No frames</iframe>c <svg>d", "<p>a b c d</p>"),
    ],
)
def test_the_meaning_is_kept(markup, shown):
    assert MARKDOWN.render(from_html(markup, "")).replace("\n", "") == shown


def test_a_title_keeps_its_meaning():
    assert strip_tags("10<sup>6</sup> for <del>$100</del> $50") == "10⁶ for ~~$100~~ $50"


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.text("a1 *_~`#>-+=|:.[]()<!/&;\\", min_size=1, max_size=10).filter(str.strip))
def test_text_is_displayed_as_it_was_written(words):
    shown = f"<p>{html.escape(one_line(words))}</p>\n"
    assert MARKDOWN.render(from_plain(words)) == shown
    assert MARKDOWN.render(from_html(html.escape(words), "")) == shown
