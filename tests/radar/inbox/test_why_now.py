"""An item's page answers "Why now?" in one sentence, and folds the exact terms away."""

import re
from html import unescape

import pytest


def why(pages, item):
    return re.search(r'id="why".*?<p>(.*?)</p>', pages.text(f"/items/{item['id']}/"), re.DOTALL)[1]


@pytest.mark.parametrize(
    ("busy", "fields", "looked_at", "sentence"),
    [
        (False, {"acts_within": "10m"}, "14:41", "You were free, and"),
        (False, {}, "14:41", "You opened it before its turn: it would have come in the digest at 17:00."),
        (False, {}, "17:00", "so it waited for your digest at 17:00."),
        (False, {"non_interruptive": True}, "14:41", "because its source said"),
        (False, {"valid_until": "2026-10-15T15:00Z"}, "15:10", "It went stale"),
        (True, {"acts_within": "1h"}, "15:00", "came at 15:00, once you were free."),
        (True, {"acts_within": "5m"}, "15:00", "Its deadline passed at 14:45"),
        (
            True,
            {"acts_within": "5m", "delay_exceeds_interruption": True},
            "14:41",
            "its source interrupt you",
        ),
    ],
)
def test_one_sentence_says_why(pages, monitor, time, busy, fields, looked_at, sentence):
    if busy:
        monitor.report("in_meeting", time.at("15:00"))
    item = monitor.submit(**fields)
    time.go(looked_at)
    assert sentence in why(pages, item)


@pytest.mark.parametrize(("within", "ending"), [("1h", ", and its deadline passed."), ("10h", ".")])
def test_downtime_is_given_as_the_reason(pages, agent, time, within, ending):
    pages.act("/status/do-not-disturb/", lasts="30m")
    item = agent.submit(acts_within=within, skip_digest=True)
    time.go("20:40")
    assert unescape(why(pages, item)) == f"It should have come at 15:10, but Tactful wasn't running{ending}"


def test_one_that_was_put_off_came_back_as_asked(pages, agent, time):
    item = agent.submit(acts_within="2h")
    pages.get("/inbox/")
    pages.act(f"/items/{item['id']}/later/", until="hour")
    time.go("15:40")
    assert why(pages, item) == "You put it off, and it came back at 15:40 as you asked."


def test_the_exact_terms_are_folded_away(pages, agent):
    item = agent.submit(acts_within="10m")
    pages.get("/inbox/")
    page = pages.text(f"/items/{item['id']}/")
    unfolded = re.sub(r"<summary>Every step.*?Erase this item", "", page, flags=re.DOTALL)
    assert "Shown in full in your inbox at 14:40" in unfolded
    for term in ("GLANCE", "SOURCE", "receipt", "PENDING"):
        assert (term in page, term in unfolded) == (True, False)
