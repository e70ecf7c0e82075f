"""Observations and proposals."""

import hashlib

import pytest

from personal.beliefs import proposals
from personal.models import Belief, ModelReceipt
from tests.clients import Api, error, proposal

SEEN = {"scope": "work", "behaviour": "Opened a derivation", "evidence": " click 17\n"}


def test_an_observation_is_known_by_its_evidence_and_infers_nothing(monitor):
    recorded = monitor.created("observations/", SEEN)
    assert recorded["id"] == "obs-001"
    assert recorded["evidence_id"] == f"ev_{hashlib.sha256(SEEN['evidence'].encode()).hexdigest()[:32]}"
    again = monitor.post("observations/", SEEN)
    assert (again.status_code, again.json()) == (200, recorded)
    assert monitor.created("observations/", {**SEEN, "scope": "home"})["id"] == "obs-002"
    assert not Belief.objects.exists()


def test_a_key_names_an_observation_once(monitor):
    assert monitor.created("observations/", {**SEEN, "key": "expand"})["id"] == "obs-expand"
    assert monitor.post("observations/", {**SEEN, "key": "expand"}).status_code == 200
    assert error(monitor.post("observations/", {**SEEN, "key": "expand", "evidence": "x"})) == (
        409,
        "KEY_REUSED",
        "key",
    )


@pytest.mark.parametrize(
    "change",
    [
        {"key": "007"},
        {"key": "a b"},
        {"evidence": "a" * 20_001},
        {"observed_at": "2027-01-01"},
        {"origin": "x"},
    ],
)
def test_a_bad_observation_names_its_field(monitor, change):
    status, _, field = error(monitor.post("observations/", {**SEEN, **change}))
    assert (status, field) == (400, *change)


def test_a_model_lists_observations_in_its_scope_with_a_receipt(monitor, person, outsider):
    inside, _ = monitor.observe("work:ci"), monitor.observe("home")
    Api(person=outsider.person, trusted=True).observe("work")
    listed = Api(person=person, scope="work").get("observations/").json()["results"]
    assert [each["id"] for each in listed] == [inside]
    assert ModelReceipt.objects.get().subject == "observations"


def test_a_proposal_authorises_nothing_whatever_its_confidence(agent, monitor):
    belief = agent.propose(evidence=[monitor.observe()], confidence="HIGH")
    assert (belief["id"], belief["standing"], belief["valid"], belief["authority"]) == (
        "inf-001",
        "proposed",
        True,
        "refused",
    )
    assert "authorises nothing" in belief["message"]
    assert agent.rules("work") == []


def test_scopes_default_to_the_reach_of_the_evidence(agent, monitor):
    belief = agent.propose(evidence=[monitor.observe("work:a:x"), monitor.observe("work:a:y")])
    assert (belief["supported_scope"], belief["applied_scope"]) == ("work:a", "work:a")


def test_with_no_observation_nothing_is_supported(person):
    belief = Api(person=person, scope="work").propose(basis="They told me.")
    assert (belief["supported_scope"], belief["applied_scope"], belief["valid"]) == (None, "work", False)


@pytest.mark.parametrize(
    ("fields", "valid"),
    [
        ({"evidence": ["obs-001"], "applied_scope": "work:ci"}, True),
        ({"evidence": ["obs-001"], "applied_scope": "*"}, False),
        ({"evidence": ["obs-001"], "consequence": "medium"}, False),
        ({"evidence": ["obs-001", "OBS-001"], "consequence": "high"}, False),
        ({"evidence": ["obs-001", "obs-002"], "consequence": "high"}, True),
    ],
)
def test_validity_is_computed(agent, monitor, fields, valid):
    monitor.observe(evidence="one")
    monitor.observe(evidence="two")
    assert agent.propose(**fields)["valid"] is valid


def test_a_task_condition_ends_within_a_day(agent, monitor, time):
    belief = agent.propose("Is migrating the database.", kind="task_condition", evidence=[monitor.observe()])
    assert belief["valid_until"] == "2026-10-16T14:40:00Z"
    time.go("14:40", day=16)
    assert not agent.get("proposals/inf-001/").json()["valid"]


@pytest.mark.parametrize(
    ("fields", "refusal"),
    [
        ({"evidence": []}, (400, "UNKNOWN_EVIDENCE", "evidence")),
        ({"evidence": ["obs-404"]}, (400, "UNKNOWN_EVIDENCE", "evidence")),
        ({"evidence": ["obs-at-home"]}, (400, "UNKNOWN_EVIDENCE", "evidence")),
        ({"evidence": ["obs-theirs"]}, (400, "UNKNOWN_EVIDENCE", "evidence")),
        ({"evidence": ["obs-001"] * 51}, (400, "LIMIT_EXCEEDED", "evidence")),
        ({"supported_scope": "work"}, (400, "SCOPE_NOT_SUPPORTED", "supported_scope")),
        ({"applied_scope": "home"}, (403, "SCOPE_NOT_ALLOWED", "applied_scope")),
        ({"proposition": "a" * 2001}, (400, "LIMIT_EXCEEDED", "proposition")),
        ({"proposition": "They are feeling anxious today."}, (400, "INNER_STATE", "proposition")),
        ({"proposition": "Prefers\u200b tabs."}, (400, "HIDDEN_TEXT", "proposition")),
        ({"kind": "personality"}, (400, "PERSON_TYPE", "kind")),
        ({"kind": "hunch"}, (400, "INVALID_FIELD", "kind")),
        ({"standing": "approved"}, (400, "UNKNOWN_FIELD", "standing")),
        ({"valid_until": "2026-01-01"}, (400, "INVALID_TIME", "valid_until")),
    ],
)
def test_refusals_store_nothing(monitor, person, outsider, fields, refusal):
    monitor.observe("work:ci")
    monitor.observe("home", key="at-home")
    Api(person=outsider.person, trusted=True).observe("work:ci", key="theirs")
    response = Api(person=person, scope="work").post(
        "proposals/", proposal(**{"evidence": ["obs-001"], **fields})
    )
    assert error(response) == refusal
    assert refusal[1] != "SCOPE_NOT_SUPPORTED" or "reaches work:ci" in response.json()["detail"]
    assert not Belief.objects.exists()


def test_a_repeat_changes_nothing(agent, monitor):
    cited = [monitor.observe()]
    agent.propose("Prefers full derivations.", evidence=cited)
    again = agent.post("proposals/", proposal("prefers FULL derivations!", evidence=cited, confidence="high"))
    assert (again.status_code, again.json()["id"], again.json()["confidence"]) == (200, "inf-001", "moderate")
    assert agent.propose(evidence=cited, depth="detail")["id"] == "inf-002"


def test_what_was_turned_down_comes_back_only_with_new_evidence(agent, monitor, pages):
    cited = [monitor.observe()]
    agent.propose(evidence=cited)
    pages.act("/beliefs/inf-001/reject/")
    for same in ({"evidence": cited}, {"basis": "I still think so."}):
        assert error(agent.post("proposals/", proposal(**same)))[1] == "BLOCKED"
    assert agent.propose(evidence=[*cited, monitor.observe(evidence="Again.")])["id"] == "inf-002"


def test_a_source_may_have_only_so_many_waiting(agent, monitor, pages):
    for number in range(proposals.MAX_WAITING):
        agent.propose(f"Uses tool {number}.", basis="Seen in a chat.")
    one_more = proposal("Uses one more tool.", basis="Seen in a chat.")
    assert error(agent.post("proposals/", one_more))[:2] == (400, "TOO_MANY_PROPOSALS")
    pages.act("/beliefs/inf-001/reject/")
    assert agent.post("proposals/", one_more).status_code == 201


def test_another_source_s_proposals_and_plans_are_not_found(agent, monitor, outsider):
    agent.propose(basis="They said so.")
    agent.plan()
    for other in (monitor, Api(person=outsider.person)):
        assert error(other.get("proposals/inf-001/"))[0] == error(other.get("plans/plan-001/"))[0] == 404
