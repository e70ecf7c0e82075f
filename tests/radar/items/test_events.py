"""What time and changing facts do to decisions. The day's digests are at 09:00, 13:00 and 17:00."""

import pytest

from personal.accounts.sources import change_source, revoke_source
from radar.clock import Clock
from radar.items.submitting import submit_item
from radar.models import Decision, InboxState
from radar.rules.submissions import Submission
from tests.clients import Api
from tests.factories import PersonFactory

QUEUED = "submitted PENDING/QUEUE"
IN_DIGEST = "submitted PENDING/DIGEST"


@pytest.fixture
def meeting(monitor, time):
    monitor.report("in_meeting", until=time.at("15:30"))


def tray(item):
    return InboxState.objects.get(item__public_id=item["id"]).tray


def test_the_clock_releases_an_item_when_the_meeting_ends(agent, meeting, time):
    item = agent.submit(acts_by="2026-10-15T16:30Z")
    assert item["deliver_after"] == "2026-10-15T15:30:00Z"

    time.go("15:29:59")
    Clock().tick()
    assert Decision.objects.get().revision == 1
    time.go("15:30")
    Clock().tick()

    decision = Decision.objects.get()
    assert (decision.revision, decision.mode, decision.actor) == (2, "NOW", "clock")
    assert agent.chain(item) == [QUEUED, "meeting_ended PENDING/NOW"]
    assert agent.read(item)["due"]


def test_a_read_never_shows_what_the_clock_is_late_to_change(agent, meeting, time):
    agent.submit(acts_within="2h")
    time.go("15:30")
    assert agent.get("items/").json()["results"][0]["mode"] == "NOW"


def test_only_what_arrived_in_the_meeting_gains_a_revision_with_its_mode_unchanged(agent, monitor, time):
    before = agent.submit()
    monitor.report("in_meeting", until=time.at("15:30"))
    during, muted = agent.submit(), agent.submit(non_interruptive=True)

    time.go("15:30")
    monitor.report("in_meeting", until=time.at("16:00"))
    time.go("16:00")

    assert agent.chain(before) == [IN_DIGEST]
    assert agent.chain(during) == [IN_DIGEST, "meeting_ended PENDING/DIGEST"]
    assert agent.chain(muted) == ["submitted PENDING/AVAILABLE", "meeting_ended PENDING/AVAILABLE"]


def test_the_end_of_do_not_disturb_is_a_protection_ending(agent, pages, time):
    pages.act("/status/do-not-disturb/", lasts="30m")
    item = agent.submit(acts_within="1h")
    assert item["reasons"][-2]["origin"] == "declared_context"
    time.go("15:10")
    assert agent.chain(item) == [QUEUED, "protection_ended PENDING/NOW"]


def test_a_break_that_moves_is_no_revision_but_pages_show_it(agent, monitor, meeting, pages, time):
    item = agent.submit(acts_by="2026-10-15T16:30Z")
    monitor.report("in_meeting", until=time.at("15:45"))
    assert agent.chain(item) == [QUEUED]
    assert "at your break, 15:45" in pages.text("/inbox/")


def test_a_digest_that_no_longer_serves_changes_the_mode(agent, monitor, time):
    item = agent.submit(acts_by="2026-10-15T17:45Z")
    monitor.report("in_meeting", until=time.at("17:30"))
    assert agent.chain(item) == [IN_DIGEST, "context_changed PENDING/QUEUE"]


def test_a_digest_that_moves_is_a_revision(agent, pages):
    item = agent.submit()
    pages.act("/settings/", timezone="Europe/Berlin", digest_times="8am, 6pm", free_without_calendar="on")
    assert agent.chain(item) == [IN_DIGEST, "context_changed PENDING/DIGEST"]
    assert agent.read(item)["deliver_after"] == "2026-10-15T16:00:00Z"


def test_once_due_it_stays_due_and_no_digest_slips_a_day(agent, monitor, time):
    item = agent.submit(acts_by="2026-10-15T18:00Z")
    time.go("17:00")
    monitor.report("in_meeting")
    time.go("10:00", day=17)
    assert agent.chain(item) == [IN_DIGEST]
    assert agent.read(item)["due"]


def test_with_no_break_in_sight_a_queued_item_falls_due_at_the_digest(agent, pages, time):
    pages.act("/status/focus/")
    item = agent.submit(acts_within="1d")
    assert (item["mode"], item["deliver_after"]) == ("QUEUE", None)
    time.go("16:59")
    assert not agent.read(item)["due"]
    time.go("17:00")
    assert agent.read(item)["due"]


def test_a_deadline_that_passes_first_makes_an_item_missed(agent, meeting, time):
    item, muted = (
        agent.submit(acts_by="2026-10-15T15:30Z"),
        agent.submit(acts_within="5m", non_interruptive=True),
    )
    time.go("15:30")
    assert agent.chain(item) == [QUEUED, "deadline_passed EXPIRED/QUEUE"]
    assert (tray(item), tray(muted)) == ("missed", "lapsed")


def test_after_downtime_deadlines_come_first(agent, meeting, time):
    near, far = agent.submit(acts_within="2h"), agent.submit(acts_within="3d")
    time.go("12:00", day=16)
    assert agent.chain(near) == [QUEUED, "deadline_passed EXPIRED/QUEUE"]
    assert agent.read(far)["due"]


def test_a_stale_item_is_withdrawn_even_if_due(agent, time):
    item = agent.submit(acts_within="10m", valid_until="2026-10-15T15:00Z")
    time.go("15:00")
    assert agent.chain(item) == ["submitted PENDING/NOW", "evidence_stale WITHDRAWN/NOW"]


def test_interrupting_needs_the_person_s_permission(agent, monitor, meeting):
    asked = {"acts_within": "10m", "delay_exceeds_interruption": True}
    refused, granted = agent.submit(**asked), monitor.submit(**asked)
    assert (refused["mode"], refused["reasons"][-1]["ref"]) == ("QUEUE", "interrupt-not-granted")
    assert (granted["mode"], granted["reasons"][-1]["ref"]) == ("NOW", "delay-exceeds-interruption")


def test_granting_the_permission_releases_what_had_asked(agent, meeting, time):
    item = agent.submit(acts_within="10m", delay_exceeds_interruption=True)
    change_source(
        source=agent.source,
        name="agent",
        scope="*",
        permissions=["submit", "interrupt"],
        now=time.at("14:40"),
    )
    assert agent.chain(item) == [QUEUED, "context_changed PENDING/NOW"]


def test_revoking_a_source_withdraws_its_items_and_its_facts(agent, monitor, meeting, person, time):
    theirs = [monitor.submit(), monitor.submit(acts_within="1m", delay_exceeds_interruption=True)]
    other = agent.submit(acts_within="1h")
    revoke_source(source=monitor.source, now=time.at("14:40"))

    reader = Api(person=person, permissions=["read"])
    assert [reader.read(item)["trigger"] for item in theirs] == ["permission_revoked"] * 2
    assert agent.read(other)["mode"] == "NOW"


def test_this_meeting_is_over(agent, meeting, pages, time):
    item = agent.submit(acts_within="1h")
    assert "in a meeting until 15:30" in pages.text("/inbox/")
    pages.act("/status/meeting/end/")
    assert agent.chain(item) == [QUEUED, "meeting_ended PENDING/NOW"]
    assert "don't count as being in a meeting" in pages.act("/status/meeting/end/")


def test_a_request_that_gets_the_lock_after_the_clock_is_not_left_behind(agent, meeting, time):
    time.go("15:30")
    Clock().tick()
    late = submit_item(
        source=agent.source,
        submission=Submission(text="Hello", acts_by=time.at("16:00")),
        now=time.at("15:29:59"),
    )
    assert agent.chain({"id": late.item.public_id}) == [QUEUED, "meeting_ended PENDING/NOW"]


def test_one_person_s_fault_holds_up_nobody_else(agent, meeting, person, time, caplog):
    other = Api(person=PersonFactory())
    item = other.submit()
    person.schedule.digest_times = ["not a time"]
    person.schedule.save(update_fields=["digest_times"])

    time.go("17:00")
    clock = Clock()
    clock.tick()
    clock.tick()

    assert tray(item) == "due"
    assert len(caplog.records) == 1


def test_a_reopened_item_can_be_withdrawn_again(pages, agent):
    item = agent.submit()
    agent.post(f"items/{item['id']}/withdraw/")
    pages.act(f"/items/{item['id']}/reopen/")
    assert (agent.read(item)["status"], agent.read(item)["cleared"]) == ("PENDING", False)
    agent.post(f"items/{item['id']}/withdraw/")

    assert agent.read(item)["status"] == "WITHDRAWN"
