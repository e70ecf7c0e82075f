"""A question stays in sight, and what pages say of an item stays true."""

import pytest

from radar.items import sweeps
from radar.models import Item
from tests.clients import Api
from tests.personal.beliefs.control import read

YES_OR_NO = {"choices": ["Yes", "No"]}


@pytest.mark.parametrize("flood", [{}, YES_OR_NO], ids=["news", "questions"])
def test_a_flood_that_focus_held_is_never_shown_without_a_question_that_came_with_it(
    person, agent, pages, monkeypatch, flood
):
    monkeypatch.setattr(sweeps, "STEP", 12)
    pages.act("/status/focus/")
    Api(person=person).created(
        "items/batch/", {"items": [{"text": "Noise", "acts_within": "1h", **flood}] * 60}
    )
    agent.submit("May I deploy?", **YES_OR_NO, acts_within="1d")
    pages.act("/status/focus/end/")
    assert "May I deploy?" in pages.text("/inbox/").partition("<aside")[0]


def test_a_question_with_no_deadline_heads_what_waits(agent, pages):
    agent.submit("Which name?", **YES_OR_NO)
    agent.created("items/batch/", {"items": [{"text": "Noise"}] * 30})
    assert "Waiting · 31 Which name? question" in read(pages, "/inbox/")
    assert "Which name?" in pages.text("/inbox/waiting/")


def test_later_is_offered_on_a_first_view(agent, pages):
    page = f"/items/{agent.submit()['id']}/"
    assert f"{page}later/" in pages.forms(page)
    assert "Put off until" in pages.act(f"{page}later/", until="digest")


def test_a_reopened_question_doesnt_say_that_its_agent_still_waits(agent, pages):
    item = agent.submit(**YES_OR_NO, acts_within="1h")
    pages.act(f"/sources/{agent.source.pk}/done/")
    assert agent.get(f"items/{item['id']}/wait/", timeout=0).json()["state"] == "dismissed"
    pages.act(f"/items/{item['id']}/reopen/")
    page = read(pages, f"/items/{item['id']}/")
    assert "was already told that there was no answer" in page
    assert "is waiting" not in page


def test_an_entry_of_a_digest_wasnt_held_for_a_meeting(agent, monitor, pages, time):
    monitor.report("in_meeting", time.at("14:42"))
    agent.submit("For the digest.")
    time.go("17:00")
    page = pages.text("/inbox/")
    assert "For the digest." in page
    assert "held" not in page.partition('id="cards"')[2]


def test_the_weeks_count_of_held_items_outlasts_list_only(agent, monitor, pages, time):
    monitor.report("in_meeting", time.at("15:30"))
    agent.submit(acts_within="2h")
    pages.act(f"/sources/{agent.source.pk}/policy/", policy="list_only")
    assert Item.objects.get().decision.muted_by
    assert pages.get("/week/").context["week"].total["held"] == 1


def test_a_choice_keeps_its_inner_spaces(agent):
    assert agent.read(agent.submit(choices=[" rm  -r\nx "]))["choices"] == ["rm  -r x"]


@pytest.mark.parametrize(
    "typed",
    ['"is really slow"', "b-tree", "B\u2013tree", "runbook.example", "dash.example", "rebuild", "tonight"],
)
def test_history_finds_whatever_the_page_shows(agent, pages, typed):
    text = "The B\u2011tree is **really** slow. See [this](https://runbook.example/a)."
    item = agent.submit(text, format="markdown", url="https://dash.example/", choices=["Rebuild"])
    pages.get(f"/items/{item['id']}/")
    pages.act(f"/items/{item['id']}/reply/", reply="Do it tonight")
    assert item["id"] in pages.text("/history/", words=typed)
    assert item["id"] not in pages.text("/history/", words="nowhere")
