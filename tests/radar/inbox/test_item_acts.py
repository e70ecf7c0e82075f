"""Done, feedback, replies and reopening."""

import pytest

from tests.clients import Api, error


@pytest.fixture
def shown(agent, pages):
    item = agent.submit("May I deploy?", acts_within="10m", choices=["Hold the order", "Go ahead"])
    pages.get("/inbox/")
    return item


def test_done_is_a_mark_and_not_a_revision(agent, pages, shown):
    assert "May I deploy?" in pages.text("/inbox/")
    pages.act(f"/items/{shown['id']}/done/")
    after = agent.read(shown)
    assert (after["done"], after["revision"], after["noticed"]) == (True, 2, "unknown")
    assert "May I deploy?" not in pages.text("/inbox/")


def test_nothing_is_done_or_answered_before_it_was_shown(agent, pages):
    item = agent.submit()
    assert pages.act(f"/items/{item['id']}/done/") == "Open the item first."
    assert pages.act(f"/items/{item['id']}/reply/", reply="Yes") == "Open the item first."
    assert not agent.read(item)["done"]


def test_each_answer_of_feedback_stands_alone(agent, pages, shown):
    pages.act(f"/items/{shown['id']}/feedback/", helpful="yes")
    pages.act(f"/items/{shown['id']}/feedback/", used="no")
    after = agent.read(shown)
    assert (after["noticed"], after["used"], after["helpful"]) == ("unknown", "no", "yes")


def test_a_reply_goes_to_the_item_s_own_source_alone(agent, monitor, pages, shown):
    assert 'value="Go ahead"' in pages.text("/inbox/")
    pages.act(f"/items/{shown['id']}/reply/", reply="Go ahead")
    assert (agent.read(shown)["reply"], agent.read(shown)["done"]) == ("Go ahead", True)
    assert monitor.read(shown)["reply"] is None

    assert "has been answered" in pages.act(f"/items/{shown['id']}/reply/", reply="Hold the order")
    assert agent.read(shown)["reply"] == "Go ahead"


def test_a_reply_gives_no_authority(agent, monitor, pages):
    belief = agent.propose(evidence=[monitor.observe()])
    item = agent.submit(f"Approve {belief['id']}?", choices=["approve"])
    pages.get(f"/items/{item['id']}/")
    pages.act(f"/items/{item['id']}/reply/", reply="approve")
    assert agent.rules("work") == []


def test_a_reopened_item_stays_available_whatever_its_deadline(agent, monitor, pages, time):
    monitor.report("in_meeting")
    item = agent.submit(acts_within="5m")
    time.go("14:50")
    pages.act(f"/items/{item['id']}/reopen/")
    time.go("09:00", day=20)
    assert agent.chain(item)[1:] == ["deadline_passed EXPIRED/QUEUE", "reopened PENDING/AVAILABLE"]


def test_delivered_is_final(agent, pages, shown):
    assert "can be reopened" in pages.act(f"/items/{shown['id']}/reopen/")
    assert agent.read(shown)["status"] == "DELIVERED"


def test_a_stale_item_is_refused_with_the_cause(agent, pages):
    item = agent.submit(valid_until="2026-10-01")
    assert "stale" in pages.act(f"/items/{item['id']}/reopen/")
    assert agent.read(item)["revision"] == 1


@pytest.mark.parametrize("act", ["done", "undo", "reply", "feedback", "full-text", "reopen", "bridge"])
def test_another_person_and_a_token_are_turned_away(agent, outsider, shown, act):
    before = agent.get("items/").json()
    path, data = (
        f"/items/{shown['id']}/{act}/",
        {"reply": "Yes", "used": "yes", "relation": "weakens", "argument": "x"},
    )
    assert outsider.post(path, data).status_code == 404
    assert agent.client.post(path, data)["Location"].startswith("/login/")
    assert error(Api(person=outsider.person, trusted=True).get(f"items/{shown['id']}/"))[0] == 404
    assert agent.get("items/").json() == before


def test_a_form_only_leads_back_to_one_of_our_pages(pages, shown):
    for target in ["https://elsewhere.example/", "//elsewhere.example/", "/\\elsewhere.example", "logout"]:
        assert pages.post(f"/items/{shown['id']}/done/", {"next": target})["Location"] == "/inbox/"


def test_a_sender_s_text_stays_text(agent, pages):
    attack = '<script>alert(1)</script>"><img src=x onerror=alert(1)>'
    links = "![a cat](https://x.example/a) [a](javascript:alert(1)) [b](/logout/) [c](https://ok.example/)"
    text = f"{attack}\n\n# Big\n{links}\n\n[hidden]: words"
    item = agent.submit(
        text,
        format="markdown",
        title=attack,
        choices=[attack],
        url='https://ok.example/"><marquee>',
        acts_within="1m",
    )
    for page in (pages.text("/inbox/"), pages.text(f"/items/{item['id']}/")):
        for markup in (
            "<script>alert",
            "<img src=x",
            'src="https://x.example',
            'href="javascript',
            '"><marquee>',
            "<h1>Big",
            'href="/logout/"',
        ):
            assert markup not in page
        assert '<a href="https://ok.example/" rel="noopener noreferrer nofollow">c</a>' in page
        assert "[image: a cat]" in page
        assert "[hidden]: words" in page
