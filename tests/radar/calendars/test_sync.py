"""Stored calendars: what they make of the person's day, and what happens when they fail."""

import json
import logging
from datetime import datetime, timedelta
from itertools import groupby

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from personal.accounts.people import set_timezone
from radar.calendars.sync import (
    add_link,
    add_upload,
    claim_calendar,
    record_calendar_failure,
    record_reading,
    remove_calendar,
    rename_calendar,
    sync_calendar,
)
from radar.items.situation import situation_at
from radar.models import BusyInterval, Calendar
from radar.rules.context import Key
from radar.rules.polling import LEASE
from tests.needs import shared_data
from tests.radar.calendars.ical_files import calendar, event
from tests.radar.files import UNREADABLE, meeting, poll, writes

pytestmark = pytest.mark.slow

DAILY = meeting("1400", "1530", "RRULE:FREQ=DAILY")


def state(person):
    return situation_at(person, timezone.now()).facts[Key.CALENDAR_STATE].value


def subscribe(person, site, *events, etag='"1"'):
    site.serve(calendar(*events), etag=etag)
    return add_link(person=person, url=site.url("/s3cret.ics"), name="Work")


def test_the_public_probes_hold_through_stored_calendars(person):
    folder = shared_data("calendars")
    probes = json.loads((folder / "probes.json").read_text())
    assert len(probes) == 45
    for (name, zone), group in groupby(probes, key=lambda probe: (probe["file"], probe["timezone"])):
        set_timezone(person=person, timezone=zone)
        person.calendars.all().delete()
        for probe in sorted(group, key=lambda probe: probe["at"]):
            at = datetime.fromisoformat(probe["at"])
            with time_machine.travel(at, tick=False):
                if not person.calendars.exists():
                    add_upload(person=person, content=(folder / name).read_bytes(), name=name)
                poll()
                fact = situation_at(person, at).facts[Key.CALENDAR_STATE]
            until = datetime.fromisoformat(probe["busy_until"]) if probe["busy"] else None
            assert (fact.value, fact.until) == ("in_meeting" if until else "free", until), probe


def test_a_meeting_that_is_cancelled_releases_what_it_held(person, site, agent, time):
    subscribe(person, site, meeting())
    item = agent.submit(acts_within="2h")
    site.serve(calendar(meeting("1400", "1530", "STATUS:CANCELLED")), etag='"2"')
    time.go("14:44:59")
    assert poll() == 0
    time.go("14:45")
    assert poll() == 1
    assert agent.chain(item) == ["submitted PENDING/QUEUE", "meeting_ended PENDING/NOW"]


@pytest.mark.parametrize("again", ["304", "same bytes", "same meetings"])
def test_an_unchanged_sync_writes_only_its_lease(person, site, time, again):
    subscribe(person, site, DAILY, etag='"1"' if again == "304" else None)
    if again == "same meetings":
        site.serve(calendar(DAILY, "X-EXPORTED:later"))
    time.go("14:45")
    with CaptureQueriesContext(connection) as captured:
        poll()
    assert [sql.split()[1] for sql in writes(captured)] == ['"radar_calendar"'] * 2
    assert site.requests[-1].headers["If-None-Match"] == ('"1"' if again == "304" else None)
    assert Calendar.objects.get().synced_at == time.at("14:45")


def test_of_a_fetched_calendar_no_words_are_stored(person, site):
    with CaptureQueriesContext(connection) as captured:
        subscribe(person, site, DAILY, UNREADABLE)
    assert not [sql for sql in writes(captured) if "Secret plans" in sql or "calendarfile" in sql]


@pytest.mark.parametrize("uploaded", [False, True])
def test_the_window_moves_although_the_file_stays_the_same(person, site, time, uploaded):
    daily = meeting("1400", "1530", "RRULE:FREQ=DAILY", day=10)
    if uploaded:
        add_upload(person=person, content=calendar(daily), name="Work")
    else:
        subscribe(person, site, daily)
    before = list(BusyInterval.objects.order_by("start").values_list("start", flat=True))
    time.go("00:00", day=16)
    assert poll() == 1
    after = list(BusyInterval.objects.order_by("start").values_list("start", flat=True))
    assert after == [start + timedelta(days=1) for start in before]
    assert before[0] < time.at("00:00", day=14)
    assert before[-1] > time.at("14:40") + timedelta(days=32)


def test_a_break_more_than_a_day_away_is_known(person, site, time):
    subscribe(person, site, event("DTSTART:20261015T090000Z", "DTEND:20261019T090000Z"))
    assert situation_at(person, timezone.now()).next_break == time.at("09:00", day=19)


@pytest.mark.parametrize(
    ("busy", "settings"),
    [
        (event("DTSTART:20261015T140000", "DURATION:PT1H"), None),
        (meeting("1400", "1530", "STATUS:TENTATIVE"), {}),
        (
            meeting("1400", "1530", "ATTENDEE;PARTSTAT=DECLINED:mailto:ada@example.org"),
            {"tentative_is_busy": "on", "email": "Ada@example.org"},
        ),
    ],
    ids=["time zone", "tentative", "address"],
)
def test_a_changed_setting_has_it_read_again_at_once(person, pages, site, busy, settings):
    subscribe(person, site, busy)
    assert state(person) == "in_meeting"
    if settings is None:
        set_timezone(person=person, timezone="Asia/Tokyo")
    else:
        pages.act("/settings/calendars/what-counts/", **settings)
    assert (poll(), poll()) == (1, 0)
    assert state(person) == "free"


def test_a_setting_changed_during_a_failure_keeps_the_back_off_and_is_not_forgotten(person, site, time):
    subscribe(person, site, event("DTSTART:20261015T140000", "DURATION:PT1H"))
    working = site.scripts[None]
    site.fail()
    set_timezone(person=person, timezone="Asia/Tokyo")
    assert (poll(), poll()) == (1, 0)
    site.scripts[None] = working
    time.go("14:45")
    poll()
    assert state(person) == "free"


@pytest.mark.parametrize("failure", ["status", "web page"])
def test_a_failing_calendar_counts_for_a_day_and_is_then_unknown(person, pages, site, time, caplog, failure):
    caplog.set_level(logging.DEBUG)
    subscribe(person, site, DAILY)
    site.fail(404) if failure == "status" else site.serve("<html>Sign in</html>")
    time.go("14:45")
    poll()
    inbox = pages.text("/inbox/")
    assert "can't be read" in inbox
    assert "counts until 14:40 tomorrow" in inbox
    assert "s3cret" not in inbox + pages.text("/settings/calendars/") + caplog.text
    states = [time.go(clock, day=16) and state(person) for clock in ("10:00", "14:39", "14:50", "18:00")]
    assert states == ["free", "in_meeting", "unknown", "unknown"]

    site.serve(calendar(DAILY), etag='"1"')
    poll()
    assert state(person) == "free"
    assert "can't be read" not in pages.text("/inbox/")


def test_failures_back_off_to_an_hour_and_a_304_ends_them(person, site, time):
    stored = subscribe(person, site, DAILY)
    known_until, working = stored.known_until, site.scripts[None]
    site.fail()
    waits = []
    for _ in range(6):
        now = time.go(f"{stored.poll_at:%H:%M}")
        poll()
        stored.refresh_from_db()
        waits.append((stored.poll_at - now).seconds // 60)
    assert waits == [5, 10, 20, 40, 60, 60]
    site.scripts[None] = working
    sync_calendar(stored)
    assert (stored.fault, stored.failures, stored.known_until) == ("", 0, known_until)


def test_a_calendar_never_read_in_full_protects_its_meetings_and_its_gaps_are_unknown(person, pages, time):
    add_upload(person=person, content=calendar(DAILY, UNREADABLE), name="Work")
    assert state(person) == "in_meeting"
    time.go("15:30")
    assert state(person) == "unknown"
    assert "can't be read in full" in pages.text("/inbox/")
    assert "line 10" in pages.text("/settings/calendars/")


def test_a_partial_reading_adds_to_the_last_good_one_and_a_304_does_not_mend_it(person, site, time):
    subscribe(person, site, DAILY)
    site.serve(calendar(meeting("1600", "1700", "RRULE:FREQ=DAILY"), UNREADABLE), etag='"2"')

    def polled_at(clock, day=15):
        time.go(clock, day)
        poll()
        return state(person)

    assert [polled_at(clock) for clock in ("14:45", "15:45", "16:30")] == ["in_meeting", "free", "in_meeting"]
    assert [polled_at(clock, 17) for clock in ("14:45", "15:45", "16:30")] == [*["unknown"] * 2, "in_meeting"]
    site.serve(calendar(DAILY), etag='"3"')
    assert polled_at("16:45", 17) == "free"


def test_an_upload_has_its_day_from_when_a_fault_enters_the_window(person, time):
    far = event("DTSTART;TZID=Nowhere:20261128T090000", "DURATION:PT1H")
    stored = add_upload(person=person, content=calendar(far), name="Work")
    assert not stored.unread
    now = time.go("12:00", day=28)
    poll()
    stored.refresh_from_db()
    assert (len(stored.unread), stored.known_until) == (1, now + timedelta(days=1))


def test_one_clock_at_a_time_polls_and_a_late_result_is_dropped(person, site, time):
    subscribe(person, site, DAILY)
    now = time.go("14:45")
    mine, yours = Calendar.objects.get(), Calendar.objects.get()
    assert claim_calendar(calendar=mine, now=now)
    assert not claim_calendar(calendar=yours, now=now)
    assert poll() == 0
    now = time.go(f"{now + LEASE:%H:%M}")
    assert poll() == 1
    assert not claim_calendar(calendar=yours, now=now)
    record_calendar_failure(calendar=mine, fault="Too late.", now=now)
    assert Calendar.objects.get().fault == ""


def test_a_calendar_removed_while_it_is_read_stays_removed(person, site):
    stored, now = subscribe(person, site, DAILY), timezone.now()
    assert claim_calendar(calendar=stored, now=now)
    remove_calendar(calendar=Calendar.objects.get(), by=person, now=now)
    record_reading(calendar=stored, expansion=None, now=now)
    assert not Calendar.objects.exists()


def test_a_calendar_renamed_while_it_is_read_keeps_its_new_name(person):
    stored, now = add_upload(person=person, content=calendar(DAILY), name="Work"), timezone.now()
    assert claim_calendar(calendar=stored, now=now)
    rename_calendar(calendar=Calendar.objects.get(), by=person, name="Office")
    record_reading(calendar=stored, expansion=None, now=now)
    assert Calendar.objects.get().name == "Office"


def test_a_fault_of_our_own_is_recorded_too(person):
    stored = add_upload(person=person, content=calendar(DAILY), name="Work")
    stored.file.delete()
    with pytest.raises(Calendar.file.RelatedObjectDoesNotExist):
        sync_calendar(Calendar.objects.get())
    assert "Tactful failed" in Calendar.objects.get().fault


def test_someone_who_is_no_longer_staff_is_no_longer_fetched_for_on_this_machine(person, site, time):
    subscribe(person, site, DAILY)
    person.is_staff = False
    person.save()
    time.go("14:45")
    poll()
    assert "private or local" in Calendar.objects.get().fault
    assert site.connections == 1
