"""The person's setting for one source. It is 14:40, and the next digest is at 17:00."""

import pytest

from radar.data.integrity import damage
from radar.models import Decision
from tests.radar.inbox.looking import tray_of


@pytest.fixture
def choose(pages, agent):
    return lambda policy: pages.act(f"/sources/{agent.source.pk}/policy/", policy=policy)


def policy_reasons(item):
    return [(each["origin"], each["ref"]) for each in item["reasons"] if each["dimension"] == "policy"]


@pytest.mark.parametrize("deadline", [{}, {"acts_within": "3d"}])
def test_never_held_for_a_digest_it_comes_at_once_or_at_the_break(agent, monitor, choose, time, deadline):
    choose("skip_digest")
    free = agent.submit(**deadline)
    assert (free["mode"], policy_reasons(free)[0]) == ("NOW", ("declared_policy", "source-skips-digest"))
    assert "digest_at" not in [fact["key"] for fact in Decision.objects.get().facts]
    assert monitor.submit(**deadline)["mode"] == "DIGEST"

    monitor.report("in_meeting", time.at("15:30"))
    busy = agent.submit(**deadline)
    assert busy["deliver_after"] == "2026-10-15T15:30:00Z"
    time.go("15:30")
    assert agent.chain(busy) == ["submitted PENDING/QUEUE", "meeting_ended PENDING/NOW"]


def test_skipping_the_digest_gives_no_leave_to_interrupt(pages, monitor):
    pages.act(f"/sources/{monitor.source.pk}/policy/", policy="skip_digest")
    pages.act("/status/focus/")
    item = monitor.submit(delay_exceeds_interruption=True)
    assert (item["mode"], item["acts_by"]) == ("QUEUE", None)
    assert "at your next break" in pages.text("/inbox/waiting/")


def test_list_only_outranks_leave_to_interrupt(pages, monitor):
    pages.act(f"/sources/{monitor.source.pk}/policy/", policy="list_only")
    item = monitor.submit(acts_within="5m", delay_exceeds_interruption=True)
    assert (item["mode"], policy_reasons(item)) == ("AVAILABLE", [("declared_policy", "source-list-only")])


def test_what_already_waits_is_timed_again(agent, monitor, choose):
    waiting, due, muted = agent.submit(), agent.submit(acts_within="1h"), agent.submit(non_interruptive=True)
    other = monitor.submit()
    for policy, trays in [
        ("list_only", ["available", "available"]),
        ("list_only", ["available", "available"]),
        ("as_it_asks", ["waiting", "due"]),
        ("skip_digest", ["due", "due"]),
    ]:
        choose(policy)
        assert [tray_of(waiting), tray_of(due)] == trays
    assert agent.chain(waiting)[1:] == [f"policy_changed PENDING/{m}" for m in ("AVAILABLE", "DIGEST", "NOW")]
    assert agent.read(muted)["revision"] == monitor.read(other)["revision"] == 1
    assert list(damage()) == []


def test_it_is_offered_on_a_sources_page_and_on_its_cards(pages, agent):
    agent.submit(acts_within="10m")
    for page in ("/inbox/", f"/sources/{agent.source.pk}/"):
        assert f"/sources/{agent.source.pk}/policy/" in pages.forms(page)


def test_only_its_own_person_chooses_and_only_among_the_three(agent, outsider, choose):
    assert outsider.post(f"/sources/{agent.source.pk}/policy/", {"policy": "list_only"}).status_code == 404
    assert "Select a valid choice" in choose("never")
    assert agent.submit()["mode"] == "DIGEST"
