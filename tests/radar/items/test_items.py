import pytest

from radar.items.replies import DecisionSerializer, ItemSerializer
from radar.models import ContextFact, Item
from tests.clients import Api, error

UNIT = {"id": "a", "quote": "Hello", "role": "claim"}


def test_an_item_needs_only_text(agent):
    decision = agent.submit("Hello")
    assert set(decision) == set(DecisionSerializer().fields)
    assert set(agent.read(decision)) == set(ItemSerializer().fields)
    assert (decision["status"], decision["resolution"], decision["mode"]) == ("PENDING", "SOURCE", "DIGEST")
    assert decision["message"] == "It will surface in the person's digest at 2026-10-15T17:00:00Z."
    assert decision["page_url"] == f"http://127.0.0.1:8228/items/{decision['id']}/"
    assert all(reason["ref"] and reason["text"].endswith(".") for reason in decision["reasons"])


def test_a_time_without_an_offset_is_in_the_person_s_zone(agent, pages):
    pages.act("/settings/", timezone="America/New_York", digest_times="09:00")
    assert agent.submit(acts_by="2026-10-15T18:00")["acts_by"] == "2026-10-15T22:00:00Z"


@pytest.mark.parametrize(
    ("fields", "code", "field"),
    [
        ({"text": None}, "MISSING_FIELD", "text"),
        ({"text": " \n"}, "INVALID_FIELD", "text"),
        ({"text": 17}, "INVALID_FIELD", "text"),
        ({"text": "a\0b"}, "INVALID_FIELD", "text"),
        ({"title": "\ud800"}, "INVALID_FIELD", "title"),
        ({"text": "a" * 100_001}, "LIMIT_EXCEEDED", "text"),
        ({"title": "a" * 301}, "LIMIT_EXCEEDED", "title"),
        ({"key": "a" * 201}, "LIMIT_EXCEEDED", "key"),
        ({"scope": "a" * 201}, "LIMIT_EXCEEDED", "scope"),
        ({"scope": ":".join("a" * 9)}, "LIMIT_EXCEEDED", "scope"),
        ({"units": [UNIT] * 201}, "LIMIT_EXCEEDED", "units"),
        ({"act_by": "2026-10-16"}, "UNKNOWN_FIELD", "act_by"),
        ({"\ud800": 1}, "UNKNOWN_FIELD", "?"),
        ({"acts_by": "tomorrow"}, "INVALID_TIME", "acts_by"),
        ({"acts_by": "0001-01-01T00:00:00+14:00"}, "INVALID_TIME", "acts_by"),
        ({"valid_until": "9999-12-31T23:59:59-12:00"}, "INVALID_TIME", "valid_until"),
        ({"acts_within": "soon"}, "INVALID_DURATION", "acts_within"),
        ({"acts_within": "1h", "acts_by": "2026-10-16"}, "INVALID_FIELD", "acts_within"),
        ({"non_interruptive": "perhaps"}, "INVALID_FIELD", "non_interruptive"),
        ({"non_interruptive": {}}, "INVALID_FIELD", "non_interruptive"),
        ({"url": "javascript:alert(1)"}, "INVALID_FIELD", "url"),
        ({"evidence_standing": "true"}, "INVALID_FIELD", "evidence_standing"),
        ({"choices": "yes"}, "INVALID_FIELD", "choices"),
        ({"choices": ["yes", None]}, "INVALID_FIELD", "choices[1]"),
        ({"units": [{**UNIT, "quote": "Goodbye"}]}, "QUOTE_NOT_IN_TEXT", "units[0].quote"),
        ({"units": [{**UNIT, "weight": 1}]}, "UNKNOWN_FIELD", "units[0].weight"),
        ({"bridge": {"relation": "likes"}}, "INVALID_FIELD", "bridge.relation"),
    ],
)
def test_bad_input_names_its_field_and_stores_nothing(agent, fields, code, field):
    assert error(agent.post("items/", {"text": "Hello", **fields})) == (400, code, field)
    assert not Item.objects.exists()


def test_input_at_each_limit_is_taken(agent):
    item = agent.submit("a" * 100_000, title="t" * 300, key="k" * 200, scope=":".join(["s" * 24] * 8))
    assert len(agent.read(item)["text"]) == 100_000


def test_a_batch_is_all_or_nothing_and_an_error_names_the_index(person):
    source, good = Api(person=person, scope="work"), {"text": "Hello"}
    for items, refusal in [
        ([good, {"text": ""}], (400, "INVALID_FIELD", "items[1].text")),
        ([good, good, {**good, "scope": "home"}], (403, "SCOPE_NOT_ALLOWED", "items[2].scope")),
        ([good] * 501, (400, "LIMIT_EXCEEDED", "items")),
    ]:
        assert error(source.post("items/batch/", {"items": items})) == refusal
    assert not Item.objects.exists()

    results = source.created("items/batch/", {"items": [{"text": "Hi", "key": str(n)} for n in range(500)]})[
        "results"
    ]
    assert [(each["key"], each["scope"]) for each in results] == [(str(n), "work") for n in range(500)]


def test_the_list_is_paged_and_holds_no_text(agent):
    agent.created("items/batch/", {"items": [{"text": "Secret words", "key": str(n)} for n in range(150)]})
    first = agent.get("items/")
    second = agent.client.get(first.json()["next"]).json()
    assert [int(each["key"]) for each in first.json()["results"] + second["results"]] == list(
        range(149, -1, -1)
    )
    assert second["next"] is None
    assert "Secret words" not in first.text
    assert len(agent.get("items/", key="7", status="pending").json()["results"]) == 1
    assert error(agent.get("items/", cursor="x")) == (400, "INVALID_FIELD", "cursor")


def test_a_source_sees_its_own_items_or_with_read_those_in_its_scope(agent, person, outsider):
    at_work, at_workshop = agent.submit(scope="work:ci"), agent.submit(scope="workshop")
    for fields, visible in [
        ({"person": person}, []),
        ({"person": person, "scope": "work", "permissions": ["read"]}, [at_work]),
        ({"person": outsider.person, "trusted": True}, []),
    ]:
        source = Api(**fields)
        assert [each["id"] for each in source.get("items/").json()["results"]] == [
            each["id"] for each in visible
        ]
        for item in (at_work, at_workshop):
            assert source.get(f"items/{item['id']}/").status_code == (200 if item in visible else 404)
            assert source.post(f"items/{item['id']}/withdraw/").status_code in (403, 404)


FACT = {"key": "calendar_state", "value": "IN_MEETING", "ref": "standup"}


def test_a_posted_fact_lasts_an_hour_and_the_last_for_a_key_counts(agent, monitor, time):
    stored = monitor.created("context/", {"facts": [{**FACT, "value": "free"}, FACT]})["facts"]
    assert [(each["value"], each["origin"], each["until"]) for each in stored] == [
        ("in_meeting", "observed_context", "2026-10-15T15:40:00Z")
    ]
    time.go("15:40")
    assert agent.submit(acts_within="5m")["mode"] == "NOW"


@pytest.mark.parametrize(
    ("changes", "code", "field"),
    [
        ({"key": "stress"}, "CONTEXT_KEY_NOT_ALLOWED", "key"),
        ({"key": "next_break_at", "value": "2026-10-15T15:00Z"}, "CONTEXT_KEY_NOT_ALLOWED", "key"),
        ({"value": "tired"}, "CONTEXT_VALUE_NOT_ALLOWED", "value"),
        ({"ref": None}, "CONTEXT_NO_REF", "ref"),
        ({"until": "2026-10-16T14:41Z"}, "INVALID_TIME", "until"),
        ({"until": "2026-10-15T14:00Z"}, "INVALID_TIME", "until"),
        ({"origin": "declared_context"}, "UNKNOWN_FIELD", "origin"),
    ],
)
def test_one_bad_fact_stores_none(monitor, changes, code, field):
    assert error(monitor.post("context/", {"facts": [FACT, {**FACT, **changes}]})) == (
        400,
        code,
        f"facts[1].{field}",
    )
    assert not ContextFact.objects.exists()


def test_another_person_s_context_holds_nothing_of_ours(agent, outsider):
    Api(person=outsider.person, trusted=True).report("in_meeting")
    assert agent.submit(acts_within="5m")["mode"] == "NOW"


def test_timing_runs_the_table_alone(person):
    source = Api(person=person, permissions=[])
    seen = {"origin": "observed_context", "ref": "calendar", "at": "2026-01-01T14:00Z"}
    context = [
        {**seen, "key": "calendar_state", "value": "free"},
        {**seen, "key": "calendar_state", "value": "in_meeting"},
        {**seen, "key": "next_break_at", "value": "2026-01-01T15:30Z"},
    ]
    question = {"now": "2026-01-01T14:40Z", "acts_by": "2026-01-01T18:00Z", "context": context}
    answer = source.post("timing/", question).json()
    assert [reason["ref"] for reason in answer.pop("reasons")] == [
        "after-break",
        "calendar_state",
        "medium-urgency-high-cost",
    ]
    assert answer == {
        "urgency": "MEDIUM",
        "cost": "HIGH",
        "mode": "QUEUE",
        "deliver_after": "2026-01-01T15:30:00Z",
    }
    assert not ContextFact.objects.exists()

    inferred = {**question, "context": [{**context[0], "origin": "model_proposal"}]}
    assert error(source.post("timing/", inferred)) == (400, "CONTEXT_ORIGIN", "context[0].origin")


def test_a_source_learns_only_the_scopes_within_its_own(monitor, person, outsider):
    monitor.observe("work:ci")
    monitor.observe("home")
    Api(person=outsider.person, trusted=True).observe("work:theirs")
    assert Api(person=person, name="coder", scope="work").get("source/").json() == {
        "away": False,
        "name": "coder",
        "kind": "model",
        "scope": "work",
        "permissions": ["submit", "propose", "plan"],
        "scopes": ["work", "work:ci"],
    }
