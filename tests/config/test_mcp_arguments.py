"""Tool calls as real models and hosts make them."""

from datetime import timedelta

import pytest

from personal.beliefs.tools import PLAN, PROPOSE
from personal.rules.refusal import Refusal
from radar.items.tools import SUBMIT
from radar.models import Item
from tests.factories import SourceFactory
from tests.personal.beliefs.control import write


def call(tool, source, arguments):
    return tool.reply(source, tool.run(source, arguments))


def sent(agent, **arguments):
    return Item.objects.get(public_id=call(SUBMIT, agent.source, {"text": "Ship it?", **arguments})["id"])


@pytest.mark.parametrize("unused", ["", "null", None])
def test_an_argument_that_is_not_used_may_be_filled_with_nothing(agent, unused):
    names = set(SUBMIT.takes().fields) - {"text", "acts_within"}
    item = sent(agent, acts_within="2h", **dict.fromkeys(names, unused))
    assert (item.acts_by - item.received_at, item.key, item.scope) == (timedelta(hours=2), "", "*")


def test_text_that_looks_like_nothing_or_like_json_stays_text(agent):
    assert sent(agent, text="null").text == "null"
    assert sent(agent, title='["a"]', choices=["null", "[1]"]).choices == ["null", "[1]"]


def test_a_list_or_an_object_may_come_as_a_string(agent):
    unit = '[{"id": "a", "quote": "Ship", "role": "claim", "depends_on": "[]"}]'
    item = sent(agent, choices='["Yes", "No"]', units=unit)
    assert (item.choices, item.units[0]["quote"]) == (["Yes", "No"], "Ship")


@pytest.mark.parametrize(
    "length", ["30m", "30 minutes", "30 Min", "PT30M", "pt0.5h", "P0DT30M", 1800, 1800.0, "1800", "0.5 hours"]
)
def test_a_duration_may_be_written_in_the_usual_ways(agent, length):
    item = sent(agent, acts_within=length)
    assert item.acts_by - item.received_at == timedelta(minutes=30)


@pytest.mark.parametrize(
    "arguments",
    [
        *({"acts_within": each} for each in ("P1M", "1 month", "5 ms", "PT", "P", True, -5, 1e99, "soon")),
        {"choices": "Yes or no"},
        {"choices": '{"a": 1}'},
    ],
)
def test_what_has_no_one_meaning_is_refused(agent, arguments):
    with pytest.raises(Refusal) as refused:
        sent(agent, **arguments)
    assert [refused.value.field] == list(arguments)


@pytest.mark.parametrize("word", ["medium", "Moderate"])
def test_medium_and_moderate_are_one_level(agent, word):
    terms = {"kind": "preference", "proposition": "Likes charts.", "basis": "Said so."}
    result = call(PROPOSE, agent.source, {**terms, "confidence": word, "consequence": word})
    assert (result["confidence"], result["consequence"]) == ("moderate", "medium")


@pytest.mark.parametrize(
    ("scope", "near"),
    [
        ("shop", ["work:shop", "work:shop:api"]),
        ("work:shopp", ["work:shop"]),
        ("garden", []),
        ("work", None),
        ("work:shop", None),
        ("*", None),
    ],
)
def test_a_plan_for_a_scope_that_nothing_uses_says_so_and_names_the_near_ones(
    agent, monitor, pages, scope, near
):
    write(pages, "Use tabs.", scope="work:shop")
    write(pages, "Version the routes.", scope="work:shop:api")
    monitor.observe("garden")
    for plan in (call(PLAN, agent.source, {"scope": scope}), agent.plan(scope)):
        assert (plan["scope_in_use"], plan["near_scopes"]) == (near is None, near or [])
        assert (f"Nothing uses the scope {scope} itself." in plan["text"]) is (near is not None)
        assert all(each in plan["text"] for each in near or [])


def test_a_scope_that_the_source_may_not_use_is_never_named(person, pages):
    write(pages, "Buy local.", scope="home:shop")
    narrow = SourceFactory(person=person, scope="work")
    assert call(PLAN, narrow, {"scope": "work:shop"})["near_scopes"] == []
