"""Replace it, Keep both and the tidy-up list, as they work with shared words alone."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from tests.clients import Pages
from tests.personal.beliefs.control import do, lines, press, read, write

TIDY, SETTLE = "/about/tidy/", "/about/tidy/settle/"


@pytest.fixture
def seen(monitor):
    return [monitor.observe()]


def pairs(pages):
    return [sorted(map(str, pair)) for pair in pages.get(TIDY).context["pairs"]]


def test_only_pairs_that_one_plan_could_hold_are_listed(pages):
    write(pages, "Short answers.", scope="work")
    write(pages, "Long answers.", scope="home")
    write(pages, "Indent with tabs.")
    assert pairs(pages) == []
    write(pages, "Answers in full.", scope="work:search")
    assert pairs(pages) == [["rule-001", "rule-004"]]


def test_a_settled_pair_stays_settled_through_an_edit(pages, agent):
    write(pages, "Short answers.")
    write(pages, "Long answers.")
    assert "won't be raised again" in press(pages, TIDY, SETTLE, keep="both")
    write(pages, "Very short answers.", "/rules/rule-001/")
    assert (pairs(pages), agent.rules()) == ([], ["rule-002", "rule-003"])


@pytest.mark.parametrize(("keep", "left"), [("one", "rule-001"), ("other", "rule-002")])
def test_keeping_one_ends_the_other_and_a_stale_page_never_ends_both(pages, agent, keep, left):
    write(pages, "Short answers.")
    write(pages, "Long answers.")
    pages.act(SETTLE, one="rule-001", other="rule-002", keep=keep)
    assert "isn't in force" in pages.act(SETTLE, one="rule-002", other="rule-001", keep=keep)
    assert agent.rules() == [left]


@pytest.mark.parametrize(("act", "kept"), [("approve", "inf-001"), ("adopt", "rule-002")])
def test_keep_both_on_a_card_accepts_it_and_settles_the_pair(pages, agent, seen, act, kept):
    write(pages, "Skip full derivations.")
    agent.propose(evidence=seen)
    assert "May repeat or conflict with Skip full derivations." in read(pages, "/review/")
    assert "beside rule-001" in do(pages, act, keeps="rule-001")
    assert (set(agent.rules("work")), pairs(pages)) == ({"rule-001", kept}, [])


def test_replace_it_gives_no_more_than_the_main_button_would(pages, agent, seen):
    write(pages, "Skip full derivations.")
    agent.propose(evidence=seen, applied_scope="*")
    assert pages.text("/review/").count('action="/beliefs/inf-001/narrow/"') == 2
    do(pages, "narrow", replaces="rule-001", confirmed="")
    assert lines(agent, "work") == ["- inf-001 [inferred and approved, in work] Prefers full derivations."]
    assert agent.rules("home") == []


def test_what_would_have_no_effect_replaces_nothing(person, pages, agent):
    write(pages, "Skip full derivations.")
    agent.propose(basis="Said so.")
    assert "nothing was done" in do(pages, "approve", replaces="rule-001")
    assert (agent.rules(), person.beliefs.get().standing) == (["rule-001"], "proposed")


@pytest.mark.parametrize(("act", "said"), [("reject", "rejected"), ("block", "blocked")])
def test_a_proposal_like_one_that_was_turned_down_says_so(pages, agent, act, said):
    agent.propose(basis="Said so.")
    do(pages, act)
    agent.propose("Wants derivations in full.", basis="Said so.")
    for path in ("/review/", "/review/together/", "/beliefs/inf-002/"):
        assert f"You {said} something close to this: Prefers full derivations." in read(pages, path)


def test_a_belief_is_listed_once_no_plan_has_used_it_for_90_days(time, person, pages, agent, monitor):
    for scope in ("work", "home"):
        agent.propose(f"Reads at {scope}.", evidence=[monitor.observe(scope)])
    do(pages, "approve", "inf-001")
    do(pages, "approve", "inf-002")
    assert pages.get(TIDY).context["unused"] == []
    time.go("14:40", day=17)
    agent.plan("work")
    with time_machine.travel(timezone.now() + timedelta(days=89)):
        assert [str(entry.record) for entry in Pages(person).get(TIDY).context["unused"]] == ["inf-002"]


def test_it_is_the_owners_alone_and_text_stays_text(pages, outsider, agent):
    write(pages, "<img src=x> answers.")
    write(pages, "Long answers.")
    assert "&lt;img src=x&gt; answers." in pages.text(TIDY)
    assert "answers." not in outsider.text(TIDY)
    assert outsider.post(SETTLE, {"one": "rule-001", "other": "rule-002", "keep": "one"}).status_code == 404
    assert outsider.post("/about/tidy/fetch-model/").status_code == 403
    for path in (TIDY, SETTLE, "/about/tidy/fetch-model/"):
        assert agent.client.post(path).url.startswith("/login/")
    assert len(agent.rules()) == 2
