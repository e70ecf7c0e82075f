import pytest

from radar.models import ContextFact, Schedule


def test_focus_lasts_until_it_is_turned_off(agent, pages, time):
    pages.act("/status/focus/")
    time.go("10:00", day=25)
    assert "Focus is on until you turn it off" in pages.text("/inbox/")
    item = agent.submit(acts_within="1h")
    pages.act("/status/focus/end/")
    assert agent.chain(item) == ["submitted PENDING/QUEUE", "protection_ended PENDING/NOW"]


def test_quiet_hours_for_every_day_fill_in_the_empty_ones(pages):
    pages.act("/settings/quiet-hours/", every_day="19-8", sunday="all day")
    page = pages.text("/settings/quiet-hours/")
    assert (page.count('value="19:00-08:00"'), page.count('value="all day"')) == (6, 1)


def test_quiet_hours_hold_items_until_morning_and_can_be_lifted(agent, pages, time):
    pages.act("/settings/quiet-hours/", thursday="12-1pm, 7pm to 8am", sunday="All day")
    assert 'value="12:00-13:00, 19:00-08:00"' in pages.text("/settings/quiet-hours/")
    time.go("22:00")
    assert "quiet hours until 08:00 tomorrow" in pages.text("/inbox/")
    item = agent.submit(acts_by="2026-10-16T09:00Z")
    assert item["deliver_after"] == "2026-10-16T08:00:00Z"

    pages.act("/status/do-not-disturb/lift/", lasts="1h")
    assert agent.read(item)["mode"] == "NOW"


def test_the_status_line_says_why_and_until_when(monitor, pages, time):
    pages.act("/settings/", timezone="Europe/Berlin", digest_times="09:00")
    assert "tell whether you" in pages.text("/inbox/")
    monitor.report("free", until=time.at("20:00"))
    monitor.report("on", key="do_not_disturb", until=time.at("15:00"))
    page = pages.text("/inbox/")
    assert "Do not disturb is on until 17:00" in page
    assert "Reported by monitor. Next digest at 09:00 tomorrow." in page


@pytest.mark.parametrize(
    ("path", "data", "message"),
    [
        ("/settings/", {"timezone": "UTC", "digest_times": "9, 25:00"}, "“25:00” isn"),
        ("/settings/", {"timezone": "UTC", "digest_times": "11,12,13,14,15,16,17"}, "from one to 6"),
        ("/settings/", {"timezone": "Mars/Olympus", "digest_times": "9"}, "valid choice"),
        ("/settings/quiet-hours/", {"monday": "evenings"}, "“evenings” isn"),
    ],
)
def test_bad_settings_are_explained_and_change_nothing(pages, path, data, message):
    before = list(Schedule.objects.values())
    assert message in pages.post(path, data).text
    assert list(Schedule.objects.values()) == before


def test_another_person_s_settings_are_their_own(agent, outsider, person):
    for button in [
        "focus/",
        "do-not-disturb/",
        "do-not-disturb/lift/",
        "focus/end/",
        "do-not-disturb/end/",
        "meeting/end/",
    ]:
        outsider.act(f"/status/{button}")
    outsider.act("/settings/", timezone="Asia/Tokyo", digest_times="3am")
    outsider.act("/settings/quiet-hours/", thursday="all day")
    assert not ContextFact.objects.filter(person=person).exists()
    assert agent.submit(acts_within="10m")["mode"] == "NOW"
