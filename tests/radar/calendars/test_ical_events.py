"""Which events and free/busy periods take a person's time, and for how long."""

import pytest

from tests.radar.calendars.ical_files import NINE, block, busy, days, event, fault, read, shown


@pytest.mark.parametrize(
    ("line", "counts"),
    [
        ("STATUS:CONFIRMED", True),
        ("STATUS:CANCELLED", False),
        ("status:cancelled ", False),
        ("TRANSP:TRANSPARENT", False),
        ("X-MICROSOFT-CDO-BUSYSTATUS:FREE", False),
        ("X-MICROSOFT-CDO-BUSYSTATUS:WORKINGELSEWHERE", False),
        ("X-MICROSOFT-CDO-BUSYSTATUS:OOF", True),
        ("X-MICROSOFT-CDO-INTENDEDSTATUS:FREE", True),
        ("X-MICROSOFT-CDO-ALLDAYEVENT:TRUE", False),
        ("X-MICROSOFT-CDO-ALLDAYEVENT:FALSE", True),
        (block("VALARM", "STATUS:CANCELLED", "DURATION:PT5M"), True),
    ],
)
def test_what_counts_as_a_meeting(line, counts):
    assert busy(event(*NINE, line)) == (["02 09:00-10:00"] if counts else [])


@pytest.mark.parametrize("start", [";VALUE=DATE:20260302", ":20260302", ";VALUE=DATE:20260302T000000"])
def test_an_all_day_event_is_no_meeting(start):
    assert busy(event(f"DTSTART{start}", "DURATION:P1D")) == []


@pytest.mark.parametrize("kind", ["VTODO", "VJOURNAL"])
def test_tasks_and_notes_are_no_meetings(kind):
    assert busy(block(kind, *NINE)) == []


@pytest.mark.parametrize(
    "line",
    [
        "STATUS:TENTATIVE",
        "X-MICROSOFT-CDO-BUSYSTATUS:TENTATIVE",
        "ATTENDEE;PARTSTAT=TENTATIVE:mailto:me@x.org",
    ],
)
def test_tentative_counts_unless_turned_off(line):
    assert days(event(*NINE, line), addresses=("me@x.org",)) == [2]
    assert days(event(*NINE, line), addresses=("me@x.org",), tentative_is_busy=False) == []


@pytest.mark.parametrize(
    ("lines", "counts"),
    [
        (["ATTENDEE;PARTSTAT=DECLINED:MAILTO:Me@X.org"], False),
        (['ATTENDEE;CN="Me: myself; I";PARTSTAT=declined:mailto:m', " e@x.org"], False),
        (["ATTENDEE;EMAIL=me@x.org;PARTSTAT=DECLINED:/aMTIz/principal/"], False),
        (["ATTENDEE;PARTSTAT=DECLINED:mailto:not-me@x.org"], True),
        (["ATTENDEE;PARTSTAT=NEEDS-ACTION:mailto:me@x.org"], True),
        (["ATTENDEE;PARTSTAT=DECLINED:mailto:me@x.org", "ATTENDEE;PARTSTAT=ACCEPTED:mailto:me@y.org"], True),
        (["ATTENDEE;;DECLINED:mailto:me@x.org"], True),
    ],
)
def test_only_the_persons_own_refusal_frees_them(lines, counts):
    assert days(event(*NINE, *lines), addresses=("me@x.org", "me@y.org")) == ([2] if counts else [])


@pytest.mark.parametrize("owner", ["X-WR-CALNAME:me@x.org", 'X-OWNER;CN="Me":mailto:me@x.org'])
def test_the_producer_can_name_the_owner(owner):
    declined = event(*NINE, "ATTENDEE;PARTSTAT=DECLINED:mailto:me@x.org")
    assert days(owner, declined) == []
    assert days("X-WR-CALNAME:Team", declined) == [2]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([], []),
        (["DTEND:"], []),
        (["DURATION:PT90M"], ["28 11:00-12:30"]),
        (["DURATION:P1D"], ["28 11:00-10:00"]),
        (["DURATION:PT24H"], ["28 11:00-11:00"]),
        (["DTEND:20260328T130000"], ["28 11:00-12:00"]),
        (["DTEND:2026-03-28T13:00:00+01:00"], ["28 11:00-12:00"]),
        (["DTEND;TZID=America/New_York:20260328T130000"], ["28 11:00-17:00"]),
        (["DTEND;VALUE=DATE:20260328"], ["28 11:00-23:00"]),
        (["DTEND:20260328T130000", "DURATION:PT5M"], ["28 11:00-12:00"]),
        (["DTEND:20260328T120000", "DURATION:PT5M"], ["28 11:00-11:05"]),
    ],
)
def test_ways_to_end(lines, expected):
    assert busy(event("DTSTART;TZID=Europe/Berlin:20260328T120000", *lines), zone="Asia/Tokyo") == expected


def test_intervals_overlap_the_window_and_are_neither_clipped_nor_merged():
    assert busy(
        event("DTSTART:20260228T230000Z", "DURATION:PT1H", uid="ends as it opens"),
        event("DTSTART:20260401T000000Z", "DURATION:PT1H", uid="starts as it closes"),
        event(*NINE),
        event("DTSTART:20250105T080000Z", "DTEND:20260302T093000Z", uid="long"),
    ) == ["05 08:00-09:30", "02 09:00-10:00"]


BROKEN = [
    (["DTSTART:{}0302T090000Z", "DTEND:{}0302T080000Z"], "ends before it starts"),
    (["DTSTART:{}0302T090000Z", "DURATION:-PT1H"], "ends before it starts"),
    (["DTSTART:{}0302T090000Z", "DURATION:secret"], "duration"),
    (["DTSTART:{}0302T090000Z", "DTEND:secret"], "date or time"),
    (["DTSTART:{}0302T250000Z", "DURATION:PT1H"], "date or time"),
    (["DTSTART:{}0302T090000Z", "DTSTART:{}0302T100000Z"], "disagree"),
    (["DTSTART;TZID=Secret/Base:{}0302T090000", "DURATION:PT1H"], "time zone"),
    (["DTSTART;TZID=Secret/Base:{}0302T090000", "DURATION:PT1H", "RRULE:FREQ=DAILY;COUNT=9"], "time zone"),
    (["DTSTART:{}0302T090000Z", "DURATION:PT1H", "RRULE:FREQ=SECRET;UNTIL={}0401"], "repeat rule"),
]


def broken(lines, year, *more):
    return event(*(line.format(year) for line in lines), *more, uid="broken")


@pytest.mark.parametrize(("lines", "problem"), BROKEN)
def test_a_broken_event_is_named_and_the_rest_is_read(lines, problem):
    parts = broken(lines, 2026), event("DTSTART:20260310T090000Z", "DURATION:PT1H")
    assert fault(*parts).startswith("The event at line 3, dated 2026-03-02, ")
    assert problem in fault(*parts)
    assert "10 09:00-10:00" in shown(read(*parts))


@pytest.mark.parametrize("lines", [lines for lines, _ in BROKEN])
def test_a_broken_event_that_cannot_matter_is_no_fault(lines):
    assert busy(broken(lines, 2024)) == []
    assert busy(broken(lines, 2027)) == []
    assert busy(broken(lines, 2026, "TRANSP:TRANSPARENT")) == []
    assert busy(broken(lines, 2026, "STATUS:CANCELLED")) == []
    assert busy(broken(lines, 2026, "X-MICROSOFT-CDO-ALLDAYEVENT:TRUE")) == []


@pytest.mark.parametrize(
    "lines",
    [
        ["DTEND:20260302T100000Z"],
        ["DTSTART:secret"],
        ["DTSTART:20200302T090000Z", "DURATION:PT1H", "RRULE:FREQ=SECRET"],
        ["DTSTART;TZID=Secret/Base:20200302T090000", "DURATION:PT1H", "RRULE:FREQ=YEARLY;COUNT=7"],
        ["DTSTART;TZID=Secret/Base:20200302T090000", "DURATION:PT1H", "RDATE:20260305T090000"],
        ["DTSTART;TZID=Secret/Base:20200302T090000", "DTEND:20270101T000000"],
    ],
)
def test_a_broken_event_that_may_reach_the_window_is_a_fault(lines):
    assert fault(event(*lines)).startswith("The event at line 3")


def test_a_flood_of_faults_is_counted():
    faults = read(*(event("DTSTART:soon", uid=None) for _ in range(50))).faults
    assert len(faults) == 21
    assert faults[-1] == "30 more things can't be read."


def test_free_busy_lists():
    listing = block(
        "VFREEBUSY",
        "FREEBUSY:20260302T090000Z/PT1H, 20260303T090000Z/20260303T093000Z,",
        "FREEBUSY;FBTYPE=FREE:20260304T090000Z/PT1H",
        "FREEBUSY;FBTYPE=BUSY-TENTATIVE:20260305T090000Z/PT1H",
        "FREEBUSY;FBTYPE=BUSY-UNAVAILABLE:20260306T090000/PT1H",
        "FREEBUSY;FBTYPE=X-AWAY:20260307T090000Z/PT1H",
    )
    assert busy(listing) == ["02 09:00-10:00", "03 09:00-09:30", *(f"0{d} 09:00-10:00" for d in (5, 6, 7))]
    assert days(listing, tentative_is_busy=False) == [2, 3, 6, 7]


def test_a_broken_period_costs_only_itself():
    listing = block("VFREEBUSY", "FREEBUSY:20200302T090000Z/x,20260302T090000Z,20260303T090000Z/PT1H")
    assert (
        fault(listing) == "The free/busy list at line 3 has a period, dated 2026-03-02, that can't be read."
    )
    assert shown(read(listing)) == ["03 09:00-10:00"]
