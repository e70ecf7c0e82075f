"""No act on a belief or a rule does more, or less, than its page says."""

import pytest

from tests.personal.beliefs.control import do, paste, read, words, write

DEPLOYS = "Wants deploys done without asking."


@pytest.fixture
def blocked_in_ops(agent, monitor, pages):
    """Then inf-002 proposes the same words for everywhere."""
    agent.propose(DEPLOYS, basis="Said so.", applied_scope="ops")
    do(pages, "block")
    agent.propose(DEPLOYS, evidence=[monitor.observe("*")])


@pytest.mark.parametrize("act", ["approve", "adopt", "keep"])
def test_blocked_words_stay_out_however_they_are_kept_more_widely(blocked_in_ops, agent, pages, act):
    assert all("It stays out of ops" in read(pages, page) for page in ("/review/", "/review/together/"))
    said = pages.act("/review/together/", act=act, ticked=[2]) if act == "keep" else do(pages, act, "inf-002")
    assert "stays out of ops, where you blocked its words" in said
    assert (len(agent.rules("home")), agent.rules("ops:deploy")) == (1, [])
    assert "It stays out of ops" in read(pages, "/about/")
    assert "These words are blocked" in read(pages, "/about/plan/", scope="ops")
    pages.act(f"/about/blocks/{pages.person.blocks.get().pk}/unblock/")
    assert len(agent.rules("ops")) == 1


def test_a_rule_that_is_moved_under_a_block_or_restored_there_says_so(blocked_in_ops, pages):
    do(pages, "adopt", "inf-002")
    assert "rule-002 is in no plan" in pages.act(
        "/rules/rule-001/", text=DEPLOYS, scope="ops", kind="standing"
    )
    pages.act("/rules/rule-002/retire/")
    assert (
        pages.act("/rules/rule-002/restore/")
        == "Restored rule-002. rule-002 is in no plan, since you blocked its words."
    )


def test_restoring_words_that_were_blocked_since_asks_first(agent, pages):
    agent.propose(DEPLOYS, basis="Said so.")
    do(pages, "adopt")
    pages.act("/rules/rule-001/retire/")
    do(pages, "block")
    assert "You blocked its words" in pages.post("/rules/rule-001/restore/").text
    assert agent.rules() == []
    pages.act("/rules/rule-001/restore/", confirmed="")
    assert agent.rules() == ["rule-001"]


def test_no_rule_gives_way_unasked_to_one_that_a_wider_block_holds_back(agent, monitor, pages):
    write(pages, "Never wants deploys done without asking.", scope="ops")
    agent.propose(DEPLOYS, evidence=[monitor.observe("ops")])
    do(pages, "approve")
    agent.propose(DEPLOYS, basis="Said so.", applied_scope="*")
    do(pages, "block", "inf-002")
    assert pages.get("/about/tidy/").context["pairs"] == []
    pages.post("/about/tidy/settle/", {"one": "rule-001", "other": "inf-001", "keep": "other"})
    assert agent.rules("ops") == ["rule-001"]


def test_they_cant_be_kept_in_the_very_scope_of_the_block(blocked_in_ops, pages):
    assert (
        "Unblock them first"
        in pages.post("/review/together/", {"act": "keep", "ticked": [2], "scope": "ops"}).text
    )
    assert not pages.person.declarations.exists()


@pytest.mark.parametrize("act", ["approve", "adopt"])
def test_replacing_a_rule_with_less_asks_first_and_can_be_taken_back(agent, monitor, pages, act):
    write(pages, "Always ask before deploys.", kind="requirement")
    agent.propose(DEPLOYS, kind="task_condition", evidence=[monitor.observe("ops")])
    asked = words(pages.post(f"/beliefs/inf-001/{act}/", {"replaces": "rule-001"}).text)
    for lost in ("applies only in ops", "has no end", "is your requirement"):
        assert lost in asked
    assert agent.rules("ops") == ["rule-001"]

    pages.act(f"/beliefs/inf-001/{act}/", replaces="rule-001", confirmed="")
    (successor,) = agent.rules("ops")
    assert f"replaced by {successor}" in read(pages, "/rules/rule-001/")
    assert "Restored rule-001" in pages.act("/rules/rule-001/restore/")
    assert agent.rules("ops") == ["rule-001", successor]
    assert "can't be restored" in pages.act("/rules/rule-001/restore/")


def test_so_does_tidying_a_wide_rule_away(agent, pages, outsider):
    write(pages, "Squash commits.")
    write(pages, "Squash commits always.", scope="ops")
    pair = {"one": "rule-001", "other": "rule-002"}
    assert "applies only in ops" in pages.post("/about/tidy/settle/", {**pair, "keep": "other"}).text
    pages.act("/about/tidy/settle/", **pair, keep="one")
    assert agent.rules("ops") == ["rule-001"]
    assert outsider.post("/rules/rule-002/restore/").status_code == 404


def test_tidy_up_puts_an_imports_own_pairs_last_and_has_a_next_page(pages):
    write(pages, "Never squash merge commits.")
    paste(
        pages, "Always squash merge commits.", *(f"Format python files, case {each}." for each in range(30))
    )
    pages.act("/review/together/", act="keep", ticked=list(range(1, 32)))
    first, second = (pages.get("/about/tidy/", query).context for query in ({}, {"pairs_from": 20}))
    assert list(map(str, first["pairs"][0])) == ["rule-001", "rule-002"]
    assert (first["further_pairs"], len(second["pairs"])) == (20, 20)
    assert not set(first["pairs"]) & set(second["pairs"])


def test_ending_or_erasing_words_says_where_they_still_are(agent, monitor, pages):
    monitor.created("typed/", {"text": "Keep commits small."})
    agent.propose("Keep commits small.", quote="Keep commits small.")
    do(pages, "approve")
    write(pages, "Keep commits small")
    assert "Agents are still told the same words, by rule-001." in do(pages, "revoke")
    said = pages.act(f"/about/observations/{pages.person.observations.get().pk}/erase/")
    assert "so may rule-001 and inf-001" in said


def test_blocking_an_approved_belief_takes_two_presses_and_the_audit_lists_an_approval_by_undo(
    agent, monitor, pages
):
    agent.propose(evidence=[monitor.observe()])
    do(pages, "approve")
    assert "Never suggest this… This revokes it too." in read(pages, "/beliefs/inf-001/")
    do(pages, "revoke")
    pages.act("/review/undo/", items="inf-001:3")
    pages.person.is_staff = True
    pages.person.save()
    audit = read(pages, f"/admin/personal/belief/{pages.person.beliefs.get().pk}/change/")
    assert "by undoing Revoke" in audit


def test_a_kept_import_isnt_listed_as_left_out(pages):
    paste(pages, "Likes tea")
    do(pages, "adopt")
    assert "Left out · 0" in read(pages, "/about/plan/")
