"""The pages that a nudge leads to."""

import re

from tests.radar.nudges.test_nudge_pacing import ask
from tests.radar.nudges.test_nudges import Phone, soon

NEXT = "/inbox/next-question/"


def test_a_nudge_for_several_opens_the_inbox_with_them_on_top(person, agent, monitor, pages, outsider, time):
    phone = Phone(person, time)
    ask(agent, "Older question?", acts_within="1h")
    phone.gets()
    time.go("14:45")
    flood = [{"text": f"Loop {n}", "acts_within": "15m"} for n in range(25)]
    monitor.created("items/batch/", {"items": flood})
    soon(agent, "Newer note")
    path = phone.claim().message.path

    for _ in ("opened", "reloaded"):
        page = pages.text(path)
        assert re.findall("Just in ·|Newer note|Older question", page)[:2] == ["Just in ·", "Newer note"]
        assert "Older question" in page
    assert "Newer note" not in outsider.text(path)
    assert "Just in" not in pages.text("/inbox/")


def test_an_answer_leads_to_the_next_open_question_and_then_the_inbox(agent, pages, outsider):
    later, first = ask(agent, "Later?", acts_within="2h"), ask(agent, "First?", acts_within="1h")
    assert outsider.get(NEXT).url == "/inbox/"

    for item in (first, later):
        assert pages.get(NEXT).url == f"/items/{item['id']}/"
        pages.text(f"/items/{item['id']}/")
        assert "You answered" in pages.act(f"/items/{item['id']}/reply/", reply="Yes", next=NEXT)
    assert pages.get(NEXT).url == "/inbox/"
