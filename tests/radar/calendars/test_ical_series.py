"""Repeat rules, added and excluded dates, and overrides."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.radar.calendars.ical_files import MARCH, NINE, busy, calendar, days, event, fault, read, shown

BERLIN = ("DTSTART;TZID=Europe/Berlin:20260302T100000", "DTEND;TZID=Europe/Berlin:20260302T110000")
MONDAYS = event(*BERLIN, "RRULE:FREQ=WEEKLY")


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("FREQ=WEEKLY; COUNT=3;BYDAY=MO, TU, WE ", [2, 3, 4]),
        ("FREQ=DAILY;;COUNT=2;", [2, 3]),
        ("freq=weekly;count=2;byday=mo,tu,;bymonth=", [2, 3]),
        ("FREQ=DAILY;UNTIL=20260304", [2, 3, 4]),
        ("FREQ=DAILY;UNTIL=20260304T090000Z", [2, 3, 4]),
        ("FREQ=DAILY;UNTIL=20260304T085959Z", [2, 3]),
        ("FREQ=DAILY;UNTIL=20260304T093000", [2, 3]),
        ("FREQ=DAILY;UNTIL=20260301", [2]),
        ("FREQ=WEEKLY;INTERVAL=2;UNTIL=99991231T235959Z", [2, 16, 30]),
        ("FREQ=DAILY;COUNT=2;UNTIL=20260310", [2, 3]),
        ("FREQ=DAILY;COUNT=9;UNTIL=20260303", [2, 3]),
        ("FREQ=DAILY;COUNT=-1;UNTIL=20260303", [2, 3]),
        ("FREQ=DAILY;COUNT=2;X-EVOLUTION-ENDDATE=20260303T090000Z;RSCALE=GREGORIAN", [2, 3]),
        ("FREQ=WEEKLY;BYDAY=WE;COUNT=3", [2, 4, 11]),
        ("FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1", [2, 31]),
        ("FREQ=WEEKLY;INTERVAL=2;BYDAY=SU,MO;WKST=SU;COUNT=3", [2, 15, 16]),
        ("FREQ=DAILY;COUNT=2\r\nRRULE:COUNT=2;FREQ=DAILY", [2, 3]),
        ("FREQ=DAILY;COUNT=2\r\nRRULE:FREQ=WEEKLY;COUNT=2", [2, 3, 9]),
        ("FREQ=DAILY;COUNT=8\r\nEXRULE:FREQ=WEEKLY;BYDAY=SA,SU", [2, 3, 4, 5, 6, 9]),
        ("", [2]),
    ],
)
def test_rules_as_producers_write_them(rule, expected):
    assert days(event(*BERLIN, f"RRULE:{rule}")) == expected


def test_a_date_only_until_includes_that_day_in_the_events_zone():
    late = "DTSTART;TZID=America/Los_Angeles:20260302T220000", "DURATION:PT1H"
    assert days(event(*late, "RRULE:FREQ=DAILY;UNTIL=20260303")) == [3, 4]


@pytest.mark.parametrize(
    "rule",
    [
        "FREQ=DAILY;INTERVAL=0",
        "FREQ=DAILY;INTERVAL=-1",
        "FREQ=SECONDLY",
        "FREQ=MINUTELY",
        "FREQ=DAILY;COUNT=0",
        "FREQ=DAILY;UNTL=20260310",
        "FREQ=DAILY;UNTIL=soon",
        "FREQ=DAILY;FREQ=WEEKLY",
        "BYDAY=MO",
        "FREQ=WEEKLY;BYDAY=XX",
        "FREQ=DAILY;BYMONTH=13",
        "FREQ=MONTHLY;BYMONTHDAY=0",
        "FREQ=MONTHLY;BYDAY=MO,1FR",
        "FREQ=YEARLY;RSCALE=HEBREW",
        "W1 MO #0",
    ],
)
def test_a_faulty_rule_is_named_and_its_first_occurrence_kept(rule):
    series = event(*NINE, f"RRULE:{rule}")
    assert fault(series).startswith("The event at line 3, dated 2026-03-02, ")
    assert shown(read(series))[0] == "02 09:00-10:00"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("EXDATE;TZID=Europe/Berlin:20260302T100000,20260330T100000", [9, 16, 23]),
        ("EXDATE:20260309T090000Z\r\nEXDATE:20260330T080000Z", [2, 16, 23]),
        ("EXDATE:20260309T100000", [2, 16, 23, 30]),
        ("EXDATE;VALUE=DATE:20260309,20260316", [2, 23, 30]),
        ("EXDATE;TZID=Europe/Berlin:20260309", [2, 16, 23, 30]),
        ("EXDATE:20260309T100000Z", [2, 9, 16, 23, 30]),
        ("EXDATE:20200230T100000Z\r\nRDATE:20200230T100000Z\r\nEXDATE:", [2, 9, 16, 23, 30]),
        ("RDATE:20260303T233000Z\r\nEXDATE:20260304", [2, 9, 16, 23, 30]),
    ],
)
def test_excluded_dates(line, expected):
    assert days(event(*BERLIN, "RRULE:FREQ=WEEKLY", line), zone="Asia/Tokyo") == expected


@pytest.mark.parametrize("line", ["EXDATE:secret", "RDATE:20260309T990000Z", "EXRULE:FREQ=SECRET"])
def test_a_broken_date_in_a_list_is_named_and_the_series_kept(line):
    series = event(*BERLIN, "RRULE:FREQ=WEEKLY", line)
    assert "can't be read" in fault(series)
    assert len(read(series).intervals) == 5


def test_added_dates_and_periods():
    assert busy(
        event(
            *BERLIN,
            "RDATE:20260302T090000Z,20260303T120000Z",
            "RDATE;VALUE=DATE:20260304",
            "RDATE;VALUE=PERIOD:20260305T120000Z/PT2H,20260306T120000Z/20260306T121500Z",
            "RDATE;TZID=Asia/Tokyo;VALUE=PERIOD:20260307T120000/20260307T123000",
        )
    ) == [
        "02 09:00-10:00",
        "03 12:00-13:00",
        "04 09:00-10:00",
        "05 12:00-14:00",
        "06 12:00-12:15",
        "07 03:00-03:30",
    ]


TUESDAY = ("DTSTART:20260310T140000Z", "DTEND:20260310T143000Z")
NINTH = "RECURRENCE-ID:20260309T090000Z"
ONWARD = "RECURRENCE-ID;RANGE=THISANDFUTURE:20260309T090000Z"


@pytest.mark.parametrize(
    "lines",
    [
        [NINTH],
        ["RECURRENCE-ID;TZID=W. Europe Standard Time:20260309T100000"],
        ["RECURRENCE-ID:20260309T100000"],
        ["RECURRENCE-ID;VALUE=DATE:20260309"],
        ["RECURRENCE-ID;TZID=Europe/Berlin:20260309T000000"],
        [NINTH, "RRULE:FREQ=WEEKLY"],
    ],
)
def test_an_override_replaces_its_occurrence(lines):
    assert days(event(*lines, *TUESDAY), MONDAYS, zone="Asia/Tokyo") == [2, 10, 16, 23, 30]


@pytest.mark.parametrize(
    "lines",
    [["STATUS:CANCELLED"], [*TUESDAY, "TRANSP:TRANSPARENT"], ["DTSTART;VALUE=DATE:20260309"]],
)
def test_an_override_can_free_its_occurrence(lines):
    assert days(MONDAYS, event(NINTH, *lines)) == [2, 16, 23, 30]


def test_an_override_counts_whatever_became_of_its_master():
    moved = event(NINTH, *TUESDAY)
    assert days(moved) == [10]
    assert days(moved, event(*BERLIN, "RRULE:FREQ=WEEKLY", "TRANSP:TRANSPARENT")) == [10]
    assert days(moved, event("DTSTART:20200106T090000Z", "DURATION:PT1H", "RRULE:FREQ=DAILY;COUNT=2")) == [10]


def test_an_override_with_no_master_can_carry_the_series():
    assert days(
        event(ONWARD, *TUESDAY, "RDATE;VALUE=PERIOD:20260310T140000Z/PT30M,20260312T140000Z/PT1H")
    ) == [10, 12]
    assert days(event(NINTH, *TUESDAY, "RRULE:FREQ=WEEKLY")) == [10, 17, 24, 31]
    assert days(event("RECURRENCE-ID:20260310T140000Z", *TUESDAY, "RRULE:FREQ=WEEKLY")) == [10, 17, 24, 31]


def test_an_override_without_an_end_lasts_as_long_as_its_master():
    assert busy(MONDAYS, event(NINTH, TUESDAY[0]))[1] == "10 14:00-15:00"


@pytest.mark.parametrize(("sequence", "expected"), [(0, [2, 10]), (1, [2])])
def test_only_a_newer_master_deletes_a_moved_occurrence(sequence, expected):
    master = event(*BERLIN, "RRULE:FREQ=WEEKLY;COUNT=2", "EXDATE:20260309T090000Z", f"SEQUENCE:{sequence}")
    assert days(master, event(NINTH, *TUESDAY)) == expected


def test_an_unreadable_override_is_a_fault_only_near_the_window():
    assert "date or time" in fault(MONDAYS, event("RECURRENCE-ID:20260309T99", "STATUS:CANCELLED"))
    assert len(days(MONDAYS, event("RECURRENCE-ID:20200309T99", "STATUS:CANCELLED"))) == 5


def test_this_and_future_moves_the_rest_on_the_wall_clock():
    single = event("RECURRENCE-ID:20260323T090000Z", "DTSTART:20260323T060000Z", "DURATION:PT1H")
    assert busy(MONDAYS, event(ONWARD, *TUESDAY), single) == [
        "02 09:00-10:00",
        "10 14:00-14:30",
        "17 14:00-14:30",
        "23 06:00-07:00",
        "31 13:00-13:30",
    ]


def test_this_and_future_can_cancel_bring_forward_or_change_the_rule():
    assert days(MONDAYS, event(ONWARD, "STATUS:CANCELLED")) == [2]
    assert days(MONDAYS, event(ONWARD, *TUESDAY, "RRULE:FREQ=DAILY;COUNT=3")) == [2, 10, 11, 12]
    stop = event("RECURRENCE-ID;RANGE=THISANDFUTURE:20260312T140000Z", "STATUS:CANCELLED")
    assert days(MONDAYS, event(ONWARD, *TUESDAY, "RRULE:FREQ=DAILY"), stop) == [2, 10, 11]
    from_may = "RECURRENCE-ID;RANGE=THISANDFUTURE:20260504T080000Z", "DTSTART:20260324T090000Z"
    assert days(MONDAYS, event(*from_may)) == [2, 9, 16, 23, 24, 30, 31]


def test_a_broken_this_and_future_from_long_ago_still_matters():
    old = event("DTSTART:20200106T090000Z", "DURATION:PT1H", "RRULE:FREQ=WEEKLY")
    change = "RECURRENCE-ID;RANGE=THISANDFUTURE:20200113T090000Z", "DTSTART;TZID=Nowhere:20200114T090000"
    assert any("line 10" in each and "time zone" in each for each in read(old, event(*change)).faults)


def test_ranges_that_cannot_be_followed_are_named():
    assert "isn't in the file" in fault(event(ONWARD, *TUESDAY))
    assert "range" in fault(MONDAYS, event(ONWARD.replace("FUTURE", "PRIOR"), *TUESDAY))


@pytest.mark.parametrize("uid", [None, "same"])
def test_events_without_a_uid_of_their_own_all_count(uid):
    assert days(event(*NINE, uid=uid), event(*TUESDAY, uid=uid)) == [2, 10]


def test_a_later_revision_supersedes():
    assert days(event(*TUESDAY, "SEQUENCE:10"), event(*NINE, "SEQUENCE:9")) == [10]
    assert days(calendar(event(*NINE)) + calendar(event(*NINE, "SEQUENCE:1", "STATUS:CANCELLED"))) == []
    revisions = event(NINTH, "STATUS:CANCELLED", "SEQUENCE:2"), event(NINTH, *TUESDAY, "SEQUENCE:1")
    assert days(MONDAYS, *revisions) == [2, 16, 23, 30]


@settings(derandomize=True, max_examples=80, deadline=None)
@given(
    first=st.datetimes(datetime(2019, 1, 1), datetime(2026, 3, 20)),  # noqa: DTZ001
    pattern=st.sampled_from(
        [
            "DAILY",
            "WEEKLY",
            "WEEKLY;BYDAY=SU,TU;WKST=SU",
            "MONTHLY",
            "MONTHLY;BYDAY=-1FR",
            "MONTHLY;BYDAY=MO,TU;BYSETPOS=2",
            "YEARLY;BYMONTH=3",
            "YEARLY;BYWEEKNO=11;BYDAY=WE",
        ]
    ),
    interval=st.integers(1, 5),
)
def test_skipping_ahead_gives_what_stepping_from_the_start_does(first, pattern, interval):
    first = first.replace(microsecond=0, fold=0, tzinfo=ZoneInfo("Europe/Berlin"))
    rule = f"FREQ={pattern};INTERVAL={interval}"
    stepped = {first, *rrulestr(rule, dtstart=first).between(first, MARCH.end)}
    expected = sorted(s.astimezone(UTC) for s in stepped if s > MARCH.start - timedelta(hours=1))
    series = event(f"DTSTART;TZID=Europe/Berlin:{first:%Y%m%dT%H%M%S}", "DURATION:PT1H", f"RRULE:{rule}")
    assert [each.start for each in read(series).intervals] == expected


def test_a_copied_series_with_a_stray_recurrence_id_and_no_master_is_a_series():
    copied = event("RECURRENCE-ID:20260302T080000Z", *BERLIN, "RRULE:FREQ=WEEKLY;COUNT=3")
    assert busy(copied) == busy(event(*BERLIN, "RRULE:FREQ=WEEKLY;COUNT=3"))
    assert len(busy(copied)) == 3
