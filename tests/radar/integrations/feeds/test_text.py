import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from radar.integrations.feeds.text import from_html, from_plain, one_line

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


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.text("a1 *_~`#>-+=|:.[]()<!/&;\\", min_size=1, max_size=10).filter(str.strip))
def test_text_is_displayed_as_it_was_written(words):
    shown = f"<p>{html.escape(one_line(words))}</p>\n"
    assert MARKDOWN.render(from_plain(words)) == shown
    assert MARKDOWN.render(from_html(html.escape(words), "")) == shown
