import json
from datetime import UTC, datetime

import pytest

from personal.rules.refusal import Refusal
from radar.feeds.deduplication import unseen
from radar.feeds.parsing import read, read_feed, read_opml
from radar.feeds.reader import Entry, Feed, Subscription
from tests.needs import shared_data

BASE = "https://me:secret@example.com/blog/feed?key=secret"
CAFE = Feed(
    "News", (Entry("Café", "https://example.com/blog/1", "Open", datetime(2026, 1, 5, 8, tzinfo=UTC), "a"),)
)


def rss(item, prolog=""):
    return f'{prolog}<rss version="2.0"><channel><title>News</title><item>{item}</item></channel></rss>'


def atom(entry):
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title><entry>{entry}</entry></feed>'


def json_feed(**item):
    return json.dumps({"version": "https://jsonfeed.org/version/1.1", "title": "News", "items": [item, 7]})


def only(document, base_url=BASE):
    (entry,) = read_feed(document.encode(), base_url=base_url).entries
    return entry


RSS = rss(
    "<title><![CDATA[\n Café ]]></title><link> 1 </link><description>&lt;p>Open</description>"
    "<guid>a</guid><pubDate>Mon, 05 Jan 2026 09:00:00 +0100</pubDate>"
)
ATOM = atom(
    '<title type="html">&lt;b>Caf&amp;eacute;&lt;/b></title><link href="1"/><summary>Open</summary>'
    "<content>More</content><id>a</id><published>2026-01-05T09:00:00+01:00</published>"
)
JSON = json_feed(
    title="Café", url="1", external_url="2", summary="Open", id="a", date_published="2026-01-05T09:00+01:00"
)
OPML = """<opml version="1.0"><body><outline text="Folder">
<outline text="Café & co" xmlUrl=" https://example.com/?a=1&amp;b=2 "/></outline>
<outline\xa0title="Two" xmlurl="feed://example.org/"/><outline text="Again" xmlUrl="feed://example.org/"/>
<outline text="A page" htmlUrl="https://example.net/"/></body></opml>"""


def test_the_public_files_give_their_expected_results():
    folder = shared_data("feeds")
    for expected in json.loads((folder / "expected.json").read_bytes()):
        found = read((folder / expected["file"]).read_bytes())
        if isinstance(found, Feed):
            first, new = found.entries[0], unseen(found.entries, set()).entries
            result = {"entries": len(new), "first_title": first.title, "first_link": first.url}
        else:
            result = {"feeds": len(found)}
        assert {"file": expected["file"], **result} == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("document", [RSS, ATOM, JSON], ids=["rss", "atom", "json"])
def test_each_format_reads_alike_however_it_is_saved(document, encoding):
    assert read(f"\r\n{document}\r\n".encode(encoding), base_url=BASE) == CAFE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_opml(encoding):
    expected = (
        Subscription("Café & co", "https://example.com/?a=1&b=2"),
        Subscription("Two", "feed://example.org/"),
    )
    assert read_opml(OPML.encode(encoding)) == read(OPML.encode(encoding)) == expected


@pytest.mark.parametrize(
    ("prolog", "content_type"),
    [
        ('<?xml version="1.0" encoding="koi8-r"?>', ""),
        ('\n<?xml version="1.0" encoding="koi8-r"?>', "text/html"),
        ("", "text/xml; charset=koi8-r"),
    ],
)
def test_a_stated_encoding_is_used(prolog, content_type):
    data = rss("<title>Новости</title>", prolog).encode("koi8-r")
    assert read_feed(data, content_type=content_type).entries[0].title == "Новости"


@pytest.mark.parametrize(
    ("document", "title"),
    [
        (rss("<title>a&nbsp;b & c</title>"), "a b & c"),
        (rss("<title>a\x00\x0b&#0;b&#xD800;&#99999999999999;</title>"), "ab\ufffd\ufffd"),
        (rss("<title>\x1b[32ma\x1b[0m</title>"), "a"),
        (rss("<title>a</title><description><summary/></description><guid><id/></guid>"), "a"),
        (rss("<title>&#55357;&#56832;</title>"), "😀"),
        (rss("<title>Vec&lt;T&gt; is 1 &lt; 2</title>"), "Vec<T> is 1 < 2"),
        (rss("<title>&co;</title>", '<!DOCTYPE rss [<!ENTITY co "Caf&#233;">]>'), "Café"),
        (rss("<title>a</title>", "<b>Warning</b>: late<!-- <html> -->"), "a"),
        (rss("<title>a</title><description><![CDATA[<html> <!ENTITY a '&b;'>]]></description>"), "a"),
        (rss("<title>é</title>", '<?xml version="1.0"?>') + '<a encoding="koi8-r"/><?a?>', "é"),
        (rss("<title>a</title><pubDate>mer, 16 nov 2022</pubDate>"), "a"),
        (json_feed(title="a\x00\ud800b", id=1, url=[], date_published="soon"), "ab"),
    ],
)
def test_a_flawed_feed_is_still_read(document, title):
    assert only(document).title == title


@pytest.mark.parametrize(
    ("document", "base", "url"),
    [
        (atom('<link href="/a"/><id>/a</id>'), "", "/a"),
        (atom('<link href="#a"/>'), BASE, "https://example.com/blog/feed#a"),
        (atom('<link xml:base="/b/" href="a"/>'), BASE, "https://example.com/b/a"),
        (rss("<guid>https://example.com/a</guid>"), BASE, "https://example.com/a"),
        (rss("<title>a</title><guid>1234</guid>"), BASE, None),
        (rss("<title>a</title><link>javascript:x()</link>"), BASE, None),
        (rss("<link>https://example.com/?a=1&amp;copy=2</link>"), "", "https://example.com/?a=1&copy=2"),
    ],
)
def test_links(document, base, url):
    assert only(document, base).url == url


@pytest.mark.parametrize(
    ("document", "text"),
    [
        (atom('<summary type="html">&lt;img src="a"></summary><content>*More*</content>'), "\\*More\\*"),
        (atom("<title>Only</title><summary> </summary>"), "Only"),
        (atom("<summary>a &lt;b&gt;</summary>"), "a \\<b>"),
        (atom('<content type="xhtml"><div><a href="/a">b</a></div></content>'), "[b](https://example.com/a)"),
        (json_feed(content_html="<p>a<p>b", content_text="c"), "a\n\nb"),
    ],
)
def test_text_is_the_summary_else_the_content_else_the_title(document, text):
    assert only(document).text == text


def test_a_time_of_last_edit_is_told_from_a_time_of_publication():
    entry = only(atom("<title>a</title><updated>2026-01-05T08:00:00Z</updated>"))
    assert (entry.published_at, entry.date_moves) == (CAFE.entries[0].published_at, True)


def test_an_entry_is_cut_to_an_items_limits():
    entry = only(rss(f"<title>{'a' * 301}</title><description>{'b' * 100_001}</description>"))
    assert (len(entry.title), len(entry.text)) == (300, 100_000)


def test_a_feed_with_nothing_in_it_yet_is_a_feed():
    assert read_feed(rss("").encode()) == Feed("News", ())


REFUSED = {
    "empty": (" \n", "empty"),
    "page": ("<!DOCTYPE html><html><body><rss></rss></body></html>", "web page"),
    "path": (__file__, "isn't an RSS"),
    "other XML": ("<urlset></urlset>", "isn't an RSS"),
    "cut short": (RSS[:-30], "cut short"),
    "endless declaration": ("<?xml " + 'encoding="' * 5000, "isn't an RSS"),
    "other JSON": ('{"items": []}', "isn't a JSON Feed"),
    "bad JSON": (JSON[:-5], "line 1"),
    "deep JSON": ('{"a":' * 100_000, "nested too deeply"),
    "list": (OPML, "OPML list"),
    "nested entities": (rss("&b;", '<!DOCTYPE a [<!ENTITY a "a"><!ENTITY b "&a;&a;">]>'), "entities"),
    "outside entity": (rss("&a;", '<!DOCTYPE a [<!ENTITY a SYSTEM "other.xml">]>'), "entities"),
    "wide entity": (rss("&a;" * 5000, f'<!DOCTYPE a [<!ENTITY a "{"a" * 5000}">]>'), "20 MB"),
}


@pytest.mark.parametrize(("document", "cause"), REFUSED.values(), ids=REFUSED)
def test_what_is_not_a_feed_is_refused_with_its_cause(document, cause):
    with pytest.raises(Refusal, match=cause):
        read_feed(document.encode())


def test_a_file_past_the_limit_is_refused():
    with pytest.raises(Refusal, match="20 MB"):
        read(bytes(20 * 1024 * 1024 + 1))


def test_a_feed_is_not_a_list_of_feeds():
    with pytest.raises(Refusal, match="add it by its address"):
        read_opml(RSS.encode())
