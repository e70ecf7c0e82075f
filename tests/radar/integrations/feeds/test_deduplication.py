from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radar.integrations.feeds.deduplication import unseen
from radar.integrations.feeds.reader import Entry

START = datetime(2026, 1, 5, 9, tzinfo=UTC)


def entry(number, **changes):
    url = f"https://example.com/{number}"
    fields = {"title": f"Title {number}", "url": url, "text": f"Text {number}", "id": f"{url}/id"}
    return Entry(**{**fields, "published_at": START + timedelta(hours=number), **changes})


def arrivals(*fetches):
    seen, counts = set(), []
    for entries in fetches:
        found = unseen(entries, seen)
        seen |= found.marks
        counts.append(len(found.entries))
    return counts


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


@pytest.mark.parametrize("words", WORDS)
@pytest.mark.parametrize("links", LINKS)
@pytest.mark.parametrize("ids", IDS)
def test_each_entry_of_a_moving_feed_arrives_once(ids, links, words):
    def fetch(f):
        return [
            entry(n, **IDS[ids](n, f), **LINKS[links](n, f), **WORDS[words](n, f)) for n in range(f, f + 4)
        ]

    assert arrivals(*map(fetch, range(6))) == [4, 1, 1, 1, 1, 1]


@pytest.mark.parametrize("date", [{}, {"published_at": None}])
@pytest.mark.parametrize(
    "common",
    [{"id": "1"}, {"url": "https://example.com/"}, {"title": "Status"}, {"id": "1", "title": "Status"}],
)
def test_entries_that_never_appear_together_all_arrive(common, date):
    first, second = entry(1, **common, **date), entry(2, **common, **date)
    assert arrivals([first], [second], [], [first, second]) == [1, 1, 0, 0]


@pytest.mark.parametrize(
    ("before", "edit"),
    [
        ({}, {"title": "New", "text": "New text"}),
        ({}, {"title": "New", "url": "https://example.com/new"}),
        ({"id": ""}, {"title": "New", "text": "New text"}),
        ({"id": "", "published_at": None}, {"title": "New"}),
        ({"published_at": None}, {"title": "New", "text": "New text"}),
        ({"date_moves": True}, {"title": "New", "text": "New text", "published_at": START}),
    ],
)
def test_an_edit_is_not_a_new_entry(before, edit):
    assert arrivals([entry(1, **before)], [replace(entry(1, **before), **edit)]) == [1, 0]


def test_a_notice_that_recurs_under_a_new_id_and_date_arrives_again():
    again = entry(1, id="again", published_at=START + timedelta(days=7))
    assert arrivals([entry(1), entry(2)], [again, entry(2)]) == [2, 1]


def test_entries_that_differ_only_by_id_all_arrive():
    one, two, three = (entry(1, id=id, published_at=None) for id in "123")
    assert arrivals([one], [one, two], [two, three], [two, three]) == [1, 1, 1, 0]


def test_a_query_or_fragment_that_is_not_tracking_tells_entries_apart():
    links = ["?p=1", "?p=2", "#v1", "#v2"]
    assert arrivals(*([entry(1, id="", url=f"https://example.com/{link}")] for link in links)) == [1] * 4


def test_regenerated_ids_do_not_grow_the_store():
    seen = set()
    for fetch in range(3):
        size = len(seen)
        seen |= unseen([entry(1, id=str(fetch))], seen).marks
    assert len(seen) == size


SMALL = st.sampled_from(["", "a", "b"])
ENTRIES = st.builds(Entry, SMALL, SMALL, SMALL, st.sampled_from([None, START]), SMALL)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(ENTRIES, max_size=4), min_size=1, max_size=3))
def test_a_fetch_that_is_repeated_brings_nothing(fetches):
    assert arrivals(*fetches, fetches[-1][::-1])[-1] == 0
