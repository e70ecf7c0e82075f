import pytest

from radar.models import InboxState
from tests.clients import Api
from tests.radar.inbox.looking import presented, send_many, tray_of


@pytest.fixture
def shown(pages, agent):
    item = agent.submit("The deploy needs you.", title="Deploy", acts_within="2h")
    pages.get("/inbox/")
    return item


def put_off(pages, item, until):
    return pages.act(f"/items/{item['id']}/later/", until=until)


@pytest.mark.parametrize(
    ("until", "message"),
    [
        ("hour", "Put off until 15:40."),
        ("digest", "Put off until 17:00, which is after its deadline."),
        ("2026-10-15T16:05", "Put off until 16:05."),
    ],
)
def test_later_hides_an_item(pages, shown, until, message):
    assert put_off(pages, shown, until) == message
    page = pages.text("/inbox/")
    assert "The deploy needs you." not in page
    assert "Put off · 1" in page


def test_the_menu_marks_the_times_that_are_past_the_deadline(pages, shown):
    page = pages.text("/inbox/")
    assert "In an hour <small>15:40</small>" in page
    assert "Next digest <small>17:00, past its deadline</small>" in page


@pytest.mark.parametrize(("within", "warned"), [("20m", True), ("50m", True), ("51m", False), (None, False)])
def test_a_waiting_item_says_when_its_deadline_comes_first(pages, agent, monitor, time, within, warned):
    monitor.report("in_meeting", time.at("15:30"))
    agent.submit(acts_within=within)
    assert ("needed sooner, by 15:" in pages.text("/inbox/")) is warned


def test_it_comes_back_as_new_and_on_time(pages, shown, time):
    put_off(pages, shown, "hour")
    time.go("15:39:59")
    assert "1 new" not in pages.text("/inbox/count/")
    time.go("15:40")
    assert "1 new" in pages.text("/inbox/count/")
    assert "back, as you asked" in pages.text("/inbox/")


def test_a_chosen_time_is_on_the_persons_clock(pages, shown, time):
    pages.act("/settings/", timezone="Asia/Tokyo", digest_times="09:00", free_without_calendar="on")
    put_off(pages, shown, "2026-10-16T09:00")
    assert InboxState.objects.get().later_until == time.at("00:00", day=16)


def test_the_next_break_is_the_end_of_this_meeting(pages, shown, monitor, time):
    monitor.report("in_meeting", time.at("15:30"))
    assert put_off(pages, shown, "break") == "Put off until 15:30."


def test_to_someone_who_is_free_it_follows_their_next_busy_stretch(pages, shown):
    pages.act("/settings/quiet-hours/", thursday="15:00-16:00")
    assert "Next break <small>16:00</small>" in pages.text("/inbox/")
    assert put_off(pages, shown, "break") == "Put off until 16:00."


@pytest.mark.parametrize(
    ("until", "message"),
    [
        ("break", "No break is in sight"),
        ("2026-10-15T14:00", "That time has passed"),
        ("9999-01-01T00:00", "Give a year"),
        ("soon", "Give a time"),
        ("", "Choose a time"),
    ],
)
def test_a_moment_that_cant_be_used_is_refused(pages, shown, until, message):
    assert message in put_off(pages, shown, until)
    assert tray_of(shown) == "shown"


def test_an_item_that_was_never_shown_cant_be_put_off(pages, agent):
    assert put_off(pages, agent.submit(acts_within="20m"), "hour") == "Open the item first."


@pytest.mark.parametrize("act", ["done", "later"])
def test_with_scripts_off_the_next_page_offers_undo(pages, shown, act):
    pages.act(f"/items/{shown['id']}/{act}/", until="hour")
    pages.act("/inbox/undo/", **pages.forms("/inbox/")["/inbox/undo/"])
    assert tray_of(shown) == "shown"


def test_the_digest_is_grouped_by_source_after_what_is_pressing(pages, agent, monitor, time):
    for source in (agent, monitor, agent, monitor):
        source.submit(f"From {source.source.name}.")
    time.go("17:00")
    monitor.submit("Pressing.", acts_within="10m")

    page = pages.text("/inbox/")
    order = ["Pressing.", "2 from agent", "From agent.", "2 from monitor", "From monitor."]
    assert sorted(order, key=page.index) == order
    assert page.rindex("From agent.") < page.index("2 from monitor")


def test_a_source_that_sent_a_flood_doesnt_bury_one_that_sent_little(pages, agent, monitor, time):
    send_many(agent, 30)
    monitor.submit("The one from the monitor.")
    time.go("17:00")
    assert "The one from the monitor." in pages.text("/inbox/")


def test_done_with_all_finishes_only_what_was_on_the_page(pages, agent, time):
    items = send_many(agent, 30)
    time.go("17:00")
    form = pages.forms("/inbox/")["/inbox/done/"]
    assert set(form["items"].split()) == presented()

    assert pages.act("/inbox/done/", **form) == "Done with 20 items."
    assert [tray_of(item) for item in items] == ["done"] * 20 + ["due"] * 10
    pages.act("/inbox/undo/", items=form["items"])
    assert [tray_of(item) for item in items] == ["shown"] * 20 + ["due"] * 10


def test_done_with_all_refuses_an_item_that_no_page_has_shown(pages, shown, agent):
    unseen = agent.submit(acts_within="20m")
    assert pages.act("/inbox/done/", items=f"{shown['id']} {unseen['id']}") == "Open the item first."
    assert (tray_of(shown), tray_of(unseen)) == ("shown", "due")


def test_done_with_all_leaves_what_was_put_off_meanwhile(pages, agent, time):
    items = send_many(agent, 3)
    time.go("17:00")
    form = pages.forms("/inbox/")["/inbox/done/"]
    put_off(pages, items[0], "hour")
    pages.act("/inbox/done/", **form)
    assert [tray_of(item) for item in items] == ["later", "done", "done"]


def test_an_outsider_changes_nothing(pages, outsider, shown):
    assert outsider.post(f"/items/{shown['id']}/later/", {"until": "hour"}).status_code == 404
    assert outsider.post("/inbox/done/", {"items": shown["id"]}).status_code == 404
    assert tray_of(shown) == "shown"

    pages.act(f"/items/{shown['id']}/done/")
    own = Api(person=outsider.person).submit()
    assert outsider.post("/inbox/undo/", {"items": f"{own['id']} {shown['id']}"}).status_code == 404
    assert tray_of(shown) == "done"
