import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radar.feeds.deduplication import unseen
from radar.feeds.parsing import news
from radar.feeds.reader import Entry

START = datetime(2026, 1, 5, 9, tzinfo=UTC)


def entry(number, **changes):
    url = f"https://example.com/{number}"
    fields = {"title": f"Title {number}", "url": url, "text": f"Text {number}", "id": f"{url}/id"}
    return Entry(**{**fields, "published_at": START + timedelta(hours=number), **changes})


def arrivals(*fetches):
    """The new entries of each fetch."""
    seen, arrived = set(), []
    for entries in fetches:
        found = unseen(entries, seen)
        seen |= found.marks
        arrived.append(list(found.entries))
    return arrived


def wobble(link, fetch):
    return [link, link.replace("https", "http"), f"{link}/", f"{link}?utm_source={fetch}#xtor=RSS"][fetch % 4]


# What a feed does to entry `n` in fetch `f`.
IDS = {
    "steady": lambda n, f: {},
    "none": lambda n, f: {"id": ""},
    "shared": lambda n, f: {"id": "1"},
    "flipping": lambda n, f: {"id": wobble(f"https://example.com/{n}/id", f)},
    "regenerated": lambda n, f: {"id": f"{n}-{f}"},
}
LINKS = {
    "steady": lambda n, f: {},
    "none": lambda n, f: {"url": None},
    "shared": lambda n, f: {"url": "https://example.com/"},
    "flipping": lambda n, f: {"url": wobble(f"https://example.com/{n}", f)},
}
WORDS = {
    "steady": lambda n, f: {},
    "shared title": lambda n, f: {"title": "Status"},
    "shared text": lambda n, f: {"text": "Read on"},
    "undated": lambda n, f: {"published_at": None},
    "dated today": lambda n, f: {"published_at": START + timedelta(days=f)},
    "edited title": lambda n, f: {"title": f"Title {n}" + "!" * max(f - n + 2, 0)},
    "edited text": lambda n, f: {"text": f"Text {n}" + "!" * max(f - n + 2, 0)},
}


def is_doubtful(ids, links, words):
    """Whether an old entry of such a feed can look just like a new one."""
    own_id, own_link = ids in ("steady", "flipping"), links in ("steady", "flipping")
    if own_id or words in ("steady", "shared title", "shared text"):
        return False
    if ids == "regenerated":
        return words.startswith("edited") or not own_link
    if words == "undated":
        return False
    return not own_link or (ids, words) == ("none", "edited title")


@pytest.mark.parametrize("words", WORDS)
@pytest.mark.parametrize("links", LINKS)
@pytest.mark.parametrize("ids", IDS)
def test_each_entry_of_a_moving_feed_arrives_and_only_a_doubtful_one_twice(ids, links, words):
    fetches = [
        [entry(n, **IDS[ids](n, f), **LINKS[links](n, f), **WORDS[words](n, f)) for n in range(f, f + 6)]
        for f in range(5)
    ]
    first, *later = arrivals(*fetches)
    assert first == fetches[0]
    for fetch, arrived in zip(fetches[1:], later, strict=True):
        assert (arrived[-1:] if is_doubtful(ids, links, words) else arrived) == [fetch[-1]]


@pytest.mark.parametrize("date", [{}, {"published_at": None}])
@pytest.mark.parametrize(
    "common",
    [{"id": "1"}, {"url": "https://example.com/"}, {"title": "Status"}, {"id": "1", "title": "Status"}],
)
def test_entries_that_never_appear_together_all_arrive(common, date):
    first, second = entry(1, **common, **date), entry(2, **common, **date)
    assert arrivals([first], [second], [], [first, second]) == [[first], [second], [], []]


@pytest.mark.parametrize(
    ("before", "edit"),
    [
        ({}, {"title": "New", "text": "New text"}),
        ({}, {"title": "New", "url": "https://example.com/new"}),
        ({}, {"published_at": START}),
        ({"id": ""}, {"text": "New text"}),
        ({"published_at": None}, {"text": "New text"}),
        ({"date_moves": True}, {"text": "New text", "published_at": START}),
        ({"date_moves": True}, {"id": "made up"}),
    ],
)
def test_an_edit_is_not_a_new_entry(before, edit):
    first = entry(1, **before)
    assert arrivals([first], [replace(first, **edit)]) == [[first], []]


@pytest.mark.parametrize(
    ("before", "change"),
    [
        ({"id": ""}, {"title": "Build 42 FAILED"}),
        ({"id": ""}, {"published_at": START}),
        ({"id": "", "published_at": None}, {"title": "Build 42 FAILED"}),
        ({"id": "", "published_at": None}, {"text": "It failed."}),
        ({"published_at": None}, {"title": "Build 42 FAILED"}),
        ({"published_at": None}, {"id": "next"}),
        ({}, {"text": "It failed.", "published_at": START}),
    ],
)
def test_a_change_that_may_be_news_arrives(before, change):
    first = entry(1, **before)
    second = replace(first, **change)
    assert arrivals([first], [second], [second]) == [[first], [second], []]


@pytest.mark.parametrize("date_moves", [False, True])
def test_each_notice_of_a_one_entry_feed_arrives(date_moves):
    said = [
        ("Backup failed", "Full"),
        ("Backup failed", "Full"),
        ("Restore failed", "Full"),
        ("Backup failed", "Off"),
    ]
    fetches = [
        [entry(n, url="https://example.com/", title=title, text=text, date_moves=date_moves)]
        for n, (title, text) in enumerate(said)
    ]
    assert arrivals(*fetches) == fetches


@pytest.mark.parametrize(("count", "link"), [(1, {}), (2, {}), (20, {"url": "https://example.com/"})])
def test_notices_that_recur_together_arrive_again(count, link):
    fetches = [
        [entry(n, id=f"{n}-{day}", published_at=START + timedelta(day), **link) for n in range(count)]
        for day in range(3)
    ]
    assert arrivals(*fetches) == fetches


def test_entries_that_differ_only_by_id_all_arrive():
    one, two, three = (entry(1, id=id) for id in "123")
    assert arrivals([one], [one, two], [two, three], [two, three]) == [[one], [two], [three], []]


def test_a_query_or_fragment_that_is_not_tracking_tells_entries_apart():
    fetches = [
        [entry(1, id="", url=f"https://example.com/{link}")] for link in ["?p=1", "?p=2", "#v1", "#v2"]
    ]
    assert arrivals(*fetches) == fetches


def test_an_upgrade_brings_no_old_entry_again():
    stored = json.loads((Path(__file__).parent / "stored_by_0_1_0.json").read_text())
    feed = stored["feed"].format(id="c").replace("</channel>", "<item><title>New</title></item></channel>")
    first = news(feed.encode(), "", "", stored["marks"], 50)
    assert [each.title for each in first.entries] == ["New"]
    second = news(feed.replace(" 5<", " 4<").encode(), "", "", first.marks, 50)
    assert [each.title for each in second.entries] == ["Struck"]


SMALL = st.sampled_from(["", "a", "b"])
ENTRIES = st.builds(Entry, SMALL, SMALL, SMALL, st.sampled_from([None, START]), SMALL)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(ENTRIES, max_size=4), min_size=1, max_size=3))
def test_a_fetch_that_is_repeated_brings_nothing(fetches):
    assert arrivals(*fetches, fetches[-1][::-1])[-1] == []
