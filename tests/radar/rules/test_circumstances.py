from datetime import UTC, datetime, time
from zoneinfo import ZoneInfo

import pytest

from radar.rules.circumstances import Circumstances, Situation
from radar.rules.context import Fact, Key, Origin, state
from radar.rules.intervals import Interval, QuietHours, next_digest

BERLIN = ZoneInfo("Europe/Berlin")
NIGHTS = tuple(QuietHours(weekday, time(19), time(8)) for weekday in range(7))


def at(text):
    return datetime.fromisoformat(f"2026-{text}" if "T" in text else f"2026-10-15T{text}").replace(tzinfo=UTC)


def fact(value, until=None, key=Key.CALENDAR_STATE):
    return Fact(key, value, Origin.OBSERVED_CONTEXT, "test", at("00:00"), until and at(until))


def situation(now="14:40", meetings=None, **known):
    known = {"zone": ZoneInfo("UTC"), "digest_times": (time(9), time(13), time(17)), **known}
    if meetings is None:
        known.setdefault("free_without_calendar", True)
    else:
        known.setdefault("calendars_known_until", (at("12-31T00:00"),))
        known["meetings"] = tuple(Interval(at(start), at(end)) for start, end in meetings)
    return Situation(Circumstances(**known), at(now))


@pytest.mark.parametrize(
    ("known", "expected"),
    [
        ({}, "free"),
        ({"free_without_calendar": False}, None),
        ({"posted": (fact("free", "15:00"), fact("unknown", "15:00"))}, "unknown"),
        ({"posted": (fact("unknown", "15:00"), fact("in_meeting", "15:00"))}, "in_meeting"),
        ({"posted": (fact("in_meeting", "14:40"),)}, "free"),
        ({"meetings": [("14:40", "15:00")], "posted": (fact("free", "16:00"),)}, "in_meeting"),
        ({"meetings": [("14:00", "14:40")]}, "free"),
        ({"meetings": [("14:00", "15:00")], "declared": (fact("free", "15:00"),)}, "free"),
        (
            {"meetings": [], "calendars_known_until": (at("23:00"), None), "free_without_calendar": True},
            "unknown",
        ),
        ({"meetings": [], "calendars_known_until": (at("14:40"),)}, "unknown"),
    ],
)
def test_the_person_s_word_comes_first_and_then_what_protects_them(known, expected):
    assert state(situation(**known).facts, Key.CALENDAR_STATE) == expected


def test_the_break_looks_through_meetings_quiet_hours_and_timed_facts_together():
    busy = situation(
        "17:00",
        meetings=[("16:30", "18:00"), ("10-16T07:45", "10-16T09:30")],
        declared=(fact("blockers_only", "19:30", Key.FOCUS_MODE),),
        quiet_hours=NIGHTS,
    )
    assert busy.next_break == at("10-16T09:30")
    assert busy.changes_at == at("18:00")


@pytest.mark.parametrize(
    "known",
    [
        {"declared": (fact("blockers_only", key=Key.FOCUS_MODE),), "quiet_hours": NIGHTS},
        {"posted": (fact("in_meeting", "15:30"),), "free_without_calendar": False},
        {"quiet_hours": tuple(QuietHours(weekday, time(0), time(0)) for weekday in range(7))},
    ],
)
def test_there_is_no_break_when_no_end_is_known(known):
    assert situation(**known).next_break is None


def test_the_break_is_now_when_they_are_free():
    assert situation().next_break == at("14:40")


@pytest.mark.parametrize(
    ("meetings", "deadline", "serves"),
    [
        ([], "17:30", True),
        ([], "17:29", False),
        ([("16:30", "18:00")], "18:29", False),
        ([("16:30", "18:00")], "18:30", True),
    ],
)
def test_a_digest_serves_a_deadline_only_with_half_an_hour_to_act(meetings, deadline, serves):
    assert (Key.DIGEST_AT in situation(meetings=meetings).context_for(at(deadline))) is serves


def test_quiet_hours_belong_to_the_weekday_on_which_they_start():
    thursday_night = (QuietHours(3, time(22), time(6)),)
    assert situation("10-15T05:00", quiet_hours=thursday_night).costly_because == ""
    assert situation("10-16T05:00", quiet_hours=thursday_night).costly_because == "do_not_disturb"


@pytest.mark.parametrize(
    ("evening", "morning"), [("10-24T20:00", "10-25T07:00"), ("03-28T20:00", "03-29T06:00")]
)
def test_quiet_hours_keep_to_the_wall_clock_when_clocks_change(evening, morning):
    assert situation(evening, zone=BERLIN, quiet_hours=NIGHTS).next_break == at(morning)


def test_a_repeated_digest_time_means_the_first_and_a_skipped_one_moves_forward():
    half_past_two = [time(2, 30)]
    assert next_digest(half_past_two, BERLIN, at("10-24T23:00")) == at("10-25T00:30")
    assert next_digest(half_past_two, BERLIN, at("10-25T00:30")) == at("10-26T01:30")
    assert next_digest(half_past_two, BERLIN, at("03-28T23:00")) == at("03-29T01:30")
