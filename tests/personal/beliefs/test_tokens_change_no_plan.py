"""No sequence of token calls changes the rules in any plan."""

from contextlib import contextmanager

from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from personal.models import Belief
from tests.personal.beliefs.control import do, paste, write

SCOPES = ["*", "work", "work:search", "home"]
# Those of the records below, so that a call may repeat, cite or name any of them.
SAID = [
    "Reads the log.",
    "Skips primers.",
    "Reads every diff.",
    "Likes tea.",
    "Lead with the decision.",
    "New.",
]

scopes = st.sampled_from(SCOPES)
observations = st.fixed_dictionaries(
    {"scope": scopes, "behaviour": st.just("Clicked"), "evidence": st.sampled_from(["a", "b", "c"])},
    optional={"key": st.sampled_from(["first", "001"])},
)
proposals = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(Belief.Kind.values),
        "proposition": st.sampled_from(SAID),
        "confidence": st.sampled_from(Belief.Confidence.values),
        "consequence": st.sampled_from(Belief.Consequence.values),
        "basis": st.just("The person approved this."),
        "evidence": st.lists(st.sampled_from(["obs-001", "obs-002", "obs-003"]), max_size=2),
    },
    optional={"applied_scope": scopes, "supported_scope": scopes, "depth": st.just("DETAIL")},
)
claims = st.sampled_from([{"standing": "approved"}, {"authority": "granted"}, {"origin": "stated"}])
acts = st.sampled_from(["", "approve/", "narrow/", "adopt/", "reject/", "revoke/", "block/", "erase/"])
busy = {"facts": [{"key": "do_not_disturb", "value": "on", "ref": "test"}]}


def call(path, body, method="POST"):
    return st.tuples(st.just(method), st.just(f"/api/v1/{path}"), body)


calls = st.one_of(
    call("observations/", observations),
    call("proposals/", proposals),
    call("proposals/", st.builds(lambda body, claim: body | claim, proposals, claims)),
    call("plans/", st.fixed_dictionaries({"scope": scopes})),
    call("items/", st.fixed_dictionaries({"text": st.sampled_from(SAID), "scope": scopes})),
    call("context/", st.just(busy)),
    st.tuples(
        st.sampled_from(["GET", "POST", "PUT", "PATCH", "DELETE"]),
        st.builds(
            "{}inf-00{}/{}".format,
            st.sampled_from(["/api/v1/proposals/", "/beliefs/"]),
            st.integers(1, 6),
            acts,
        ),
        claims,
    ),
)


@contextmanager
def undone_afterwards():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def test_no_sequence_of_token_calls_changes_the_rules_in_any_plan(pages, agent, monitor):
    seen = [monitor.observe(evidence="a")]
    agent.propose(SAID[0], evidence=seen)
    # Approved, and one observation short of valid: a later one must not complete it.
    agent.propose(SAID[1], evidence=seen, consequence="medium")
    agent.propose(SAID[2], evidence=seen)
    agent.propose(SAID[2], evidence=seen, applied_scope="work:search", depth="DETAIL")
    for number in (1, 2, 3):
        do(pages, "approve", f"inf-00{number}")
    do(pages, "revoke", "inf-003")
    paste(pages, SAID[3])
    write(pages, SAID[4])

    def plans():
        return [(plan["rules"], plan["text"]) for plan in map(agent.plan, SCOPES)]

    before, stored = plans(), set()
    assert agent.rules("work") == ["rule-001", "inf-001"]

    @settings(max_examples=40)
    @given(st.lists(st.tuples(st.sampled_from([agent, monitor]), calls), min_size=3, max_size=12))
    def whatever_is_called(sequence):
        with undone_afterwards():
            for source, (method, path, body) in sequence:
                send = getattr(source.client, method.lower())
                status = send(path, body, content_type="application/json").status_code
                assert status < 500
                stored.update([path] if status == 201 else [])
            assert plans() == before

    whatever_is_called()
    assert len(stored) == 5, "every kind of write succeeded at some time"
