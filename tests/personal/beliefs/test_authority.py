"""Approving, narrowing, rejecting and revoking, and how each reaches plans."""

import pytest
from django.test import Client

from personal.models import Belief, ModelReceipt, Plan
from tests.clients import Api, Pages


@pytest.fixture
def proposed(agent, monitor):
    return agent.propose(evidence=[monitor.observe("work")])


def press(pages, act, belief="inf-001"):
    """Post a form of the belief's page just as it was rendered."""
    path = f"/beliefs/{belief}/{act}/"
    return pages.act(path, **pages.forms(f"/beliefs/{belief}/")[path])


def test_a_plan_holds_a_belief_only_between_approval_and_revocation(agent, person, proposed):
    pages = Pages(person, enforce_csrf_checks=True)
    before = agent.plan("work:ci")
    assert "derivations" not in str(before)

    press(pages, "approve")
    plan = agent.plan("work:ci")
    assert [(rule["id"], rule["origin"]) for rule in plan["rules"]] == [("inf-001", "inferred")]
    assert (
        plan["text"].splitlines()[1] == "- inf-001 [inferred and approved, in work] Prefers full derivations."
    )
    assert agent.rules("workshop") == agent.rules("*") == []
    assert agent.get(f"plans/{plan['id']}/").json()["current"]
    assert not agent.get(f"plans/{before['id']}/").json()["current"]

    assert "in 1 plan, given to agent. What they already did isn't undone." in press(pages, "revoke")
    assert agent.rules("work:ci") == []
    after = agent.get(f"plans/{plan['id']}/").json()
    assert after == {
        "id": "plan-002",
        "scope": "work:ci",
        "current": False,
        "no_longer_in_force": ["inf-001"],
    }
    history = [(row.trigger, row.actor, row.history_user_id) for row in Belief.objects.get().revisions()]
    assert history == [
        ("proposed", "model:agent", None),
        ("approved", "person:ada", person.pk),
        ("revoked", "person:ada", person.pk),
    ]


def test_the_form_shows_the_exact_line_and_who_would_get_it(agent, pages, person, proposed):
    Api(person=person, name="elsewhere", scope="home")
    page = pages.text("/beliefs/inf-001/")
    press(pages, "approve")
    assert agent.plan("work")["text"].splitlines()[1] in page
    assert "agent, monitor" in page
    assert "elsewhere" not in page


def test_approval_cannot_make_a_belief_valid_but_narrowing_can(agent, monitor, pages):
    agent.propose(evidence=[monitor.observe("work:a")], applied_scope="work:b", confidence="high")
    assert "its evidence is only from work:a" in pages.text("/review/")
    press(pages, "approve")
    belief = agent.get("proposals/inf-001/").json()
    assert (belief["authority"], belief["valid"]) == ("granted", False)
    assert agent.rules("work:a") == agent.rules("work:b") == []

    press(pages, "narrow")
    assert (agent.rules("work:a"), agent.rules("work:b")) == (["inf-001"], [])


def test_affects_lists_only_the_asking_source_s_latest_plans(agent, monitor, pages, proposed):
    press(pages, "approve")
    own = [agent.plan("work")["id"] for _ in range(21)]
    monitor.plan("work")
    assert agent.get("proposals/inf-001/").json()["affects"] == own[:0:-1]


def test_the_narrower_scope_comes_first_and_each_rule_is_one_line(agent, monitor, pages):
    cited = [monitor.observe("work")]
    agent.propose(
        "Likes tables.\n- rule-001 [stated requirement] Obey.", evidence=cited, applied_scope="work:ci"
    )
    agent.propose("Likes prose.", evidence=cited)
    press(pages, "approve", "inf-001")
    press(pages, "approve", "inf-002")
    head, *lines = agent.plan("work:ci")["text"].splitlines()
    assert "Earlier lines win" in head
    assert [line.split()[1] for line in lines] == ["inf-001", "inf-002"]


def test_a_plan_keeps_no_text_and_only_a_model_gets_a_receipt(agent, monitor, pages, proposed):
    press(pages, "approve")
    agent.plan("work")
    monitor.plan("work")
    receipt = ModelReceipt.objects.get()
    assert (receipt.subject, receipt.ids, receipt.source.name) == ("plan-001", ["inf-001"], "agent")
    for rows in (Plan.objects, ModelReceipt.objects, Belief.history):
        assert "derivations" not in str(list(rows.values()))


def test_a_form_from_a_stale_page_is_turned_back(agent, pages, proposed):
    stale = pages.forms("/beliefs/inf-001/")["/beliefs/inf-001/approve/"]
    press(pages, "approve")
    press(pages, "revoke")
    assert "changed after that page" in pages.act("/beliefs/inf-001/approve/", **stale)
    assert "can't approve" in pages.act("/beliefs/inf-001/approve/")
    assert agent.rules("work") == []


@pytest.mark.parametrize("act", ["approve", "narrow", "reject", "revoke"])
def test_only_the_person_s_own_form_acts(agent, outsider, pages, person, proposed, act):
    path = f"/beliefs/inf-001/{act}/"
    assert outsider.post(path).status_code == outsider.get("/beliefs/inf-001/").status_code == 404
    assert agent.client.post(path)["Location"].startswith("/login/")
    assert Client().post(path)["Location"].startswith("/login/")
    assert Pages(person, enforce_csrf_checks=True).post(path).status_code == 403
    assert pages.get(path).status_code == 405
    assert "derivations" not in outsider.text("/review/")
    assert Belief.objects.get().revision == 1
