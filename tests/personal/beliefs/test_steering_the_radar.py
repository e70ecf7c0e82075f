"""Boundaries and depth, from the person's forms to the radar's decisions."""

import pytest

from tests.personal.beliefs.control import do, press, write

CLAIM = "The new index halves query time."
SHORTENED = {
    "text": f"{CLAIM} It was built overnight. The cache was warm throughout.",
    "scope": "work:search",
    "units": [{"id": "c", "quote": CLAIM, "role": "claim"}],
    "renderings": [
        {"level": "BRIEF", "text": CLAIM, "units": ["c"]},
        {"level": "DETAIL", "text": f"{CLAIM} It was built overnight.", "units": ["c"]},
    ],
}
BOUNDARY = {"text": "I am writing.", "kind": "boundary", "scope": "work", "ends_at": "2026-10-15T15:00"}


def urgent(agent, scope="work:search"):
    return agent.submit(scope=scope, acts_within="1h")


def test_opening_a_full_text_can_lengthen_later_items_until_it_is_revoked(pages, agent):
    first = agent.submit(**SHORTENED)
    full_text = f"/items/{first['id']}/full-text/"
    pages.act(full_text)
    assert agent.get("observations/").json()["results"] == [], "nothing is noted until they opt in"

    press(pages, "/about/observations/", "/about/observations/full-text/")
    pages.act(full_text)
    [seen] = agent.get("observations/").json()["results"]
    agent.propose("Wants search reports in detail.", evidence=[seen["id"]], depth="DETAIL")
    waiting = agent.submit(**SHORTENED)
    do(pages, "approve")
    longer = agent.submit(**SHORTENED)
    elsewhere = agent.submit(**{**SHORTENED, "scope": "home"})
    assert "inf-001" in [reason["ref"] for reason in longer["reasons"]]
    assert "given to the radar" in do(pages, "revoke")
    shorter = agent.submit(**SHORTENED)

    decisions = [agent.read(item) for item in (first, waiting, longer, elsewhere, shorter)]
    assert [each["resolution"] for each in decisions] == ["BRIEF", "BRIEF", "DETAIL", "BRIEF", "BRIEF"]
    assert {each["revision"] for each in decisions} == {1}

    press(pages, "/about/observations/", "/about/observations/full-text/")
    pages.act(f"/items/{shorter['id']}/full-text/")
    assert len(agent.get("observations/").json()["results"]) == 1


def test_the_first_depth_in_the_plan_sets_the_floor(pages, agent):
    write(pages, "Give me detail.", scope="work", depth="DETAIL")
    assert agent.submit(**SHORTENED)["resolution"] == "DETAIL"
    write(pages, "Only the short version.", kind="override", depth="GLANCE", ends_at="2026-10-15T17:00")
    assert agent.submit(**SHORTENED)["resolution"] == "BRIEF"


def test_a_boundary_holds_new_items_in_its_scope_until_it_ends(time, pages, agent):
    before = urgent(agent)
    write(pages, **BOUNDARY)
    held = urgent(agent)
    assert [agent.read(item)["mode"] for item in (before, held, urgent(agent, "home"))] == [
        *("NOW", "AVAILABLE", "NOW")
    ]
    time.go("15:00")
    assert agent.chain(held)[1:] == ["boundary_ended PENDING/NOW"]


@pytest.mark.parametrize("how", ["retire", "erase", "move", "change of kind"])
def test_ending_a_boundary_early_lets_its_items_go(pages, agent, how):
    write(pages, **BOUNDARY)
    held = urgent(agent)
    if how in ("retire", "erase"):
        pages.act(f"/rules/rule-001/{how}/")
    else:
        change = {"scope": "home"} if how == "move" else {"kind": "standing"}
        write(pages, path="/rules/rule-001/", **{**BOUNDARY, **change})
    assert agent.chain(held)[1:] == ["boundary_ended PENDING/NOW"]


def test_a_boundary_that_is_lengthened_never_lets_go_in_between(time, pages, agent):
    write(pages, **BOUNDARY)
    held = urgent(agent)
    write(pages, path="/rules/rule-001/", **{**BOUNDARY, "ends_at": "2026-10-15T15:20"})
    time.go("15:10")
    assert not any("NOW" in step for step in agent.chain(held))
    time.go("15:20")
    assert agent.read(held)["mode"] == "NOW"
