"""Files as they are really saved, damaged or mistaken."""

import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from personal.rules.refusal import Refusal
from radar.calendars.ical.expansion import expand
from radar.calendars.reader import ReadOptions
from tests.radar.calendars.ical_files import (
    MARCH,
    NINE,
    block,
    busy,
    calendar,
    days,
    event,
    fault,
    read,
    shown,
)

CLEAN = calendar(
    block("VTIMEZONE", "TZID:Zürich", block("STANDARD", "DTSTART:19700101T000000", "TZOFFSETTO:+0300")),
    event("DTSTART;TZID=Zürich:20260302T120000", "DURATION:PT1H", "RRULE:FREQ=DAILY;COUNT=3"),
    event("RECURRENCE-ID;RANGE=THISANDFUTURE:20260303T090000Z", "DTSTART:20260303T100000Z"),
    block("VFREEBUSY", "FREEBUSY:20260305T090000Z/PT1H"),
)


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(CLEAN, id="clean"),
        pytest.param(b"\xef\xbb\xbf" + CLEAN, id="BOM"),
        pytest.param(CLEAN.replace(b"\r\n", b"\n"), id="LF"),
        pytest.param(CLEAN.replace(b"\r\n", b"\r"), id="CR"),
        pytest.param(CLEAN.replace(b"\r\n", b"\r\r\n"), id="blank lines"),
        pytest.param(CLEAN.replace(b"\r\n", b" \t\r\n"), id="trailing space"),
        pytest.param(b"\n  " + CLEAN.strip(), id="space before, no last line end"),
        pytest.param(CLEAN.lower(), id="lower case"),
        pytest.param(CLEAN.decode().encode("cp1252"), id="Windows-1252"),
        pytest.param(CLEAN.replace(b"=Z\xc3", b"=Z\xc3\r\n "), id="fold inside a character"),
        pytest.param(CLEAN.replace(b":", b"\n\t:"), id="fold before each value"),
        pytest.param(CLEAN.replace(b"Secret plans", b'Secret\nplans\nEnd: noon\n"?'), id="unescaped text"),
        pytest.param(CLEAN + b"<!-- served from a cache -->", id="junk after"),
        pytest.param(calendar() + b"\xef\xbb\xbf" + CLEAN, id="two files joined"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(data):
    assert busy(data) == ["02 09:00-10:00", "03 10:00-11:00", "04 10:00-11:00", "05 09:00-10:00"]


def test_a_calendar_with_no_events_is_free():
    assert busy(calendar()) == []


def zipped():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("me.ics", CLEAN)
    return archive.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf\r\n", "empty"),
        (b"<!doctype html><title>Sign in</title>", "web page"),
        (zipped(), "zip"),
        (b"Subject,Start Date\nLunch,3/2/2026", "BEGIN:VCALENDAR"),
        (CLEAN.decode().encode("utf-16"), "UTF-8"),
        (CLEAN[:200] + b"\r\n" + CLEAN, "cut short"),
        (CLEAN + CLEAN[:200], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_calendar_is_refused(data, cause):
    with pytest.raises(Refusal, match=cause) as refused:
        read(data)
    assert refused.value.code == "CALENDAR_UNREADABLE"


def test_a_file_cut_at_any_byte_is_refused():
    for length in range(len(CLEAN.rstrip())):
        with pytest.raises(Refusal):
            read(CLEAN[:length])


def test_a_lost_boundary_is_named_and_the_next_event_is_read():
    following = event("DTSTART:20260310T090000Z", "DURATION:PT1H", uid="next")
    unended = event(*NINE).removesuffix("\r\nEND:VEVENT")
    assert "lacks an END line" in fault(unended, following)
    assert shown(read(unended, following)) == ["02 09:00-10:00", "10 09:00-10:00"]
    assert "lacks an END line" in fault(event(*NINE, "BEGIN:VALARM", "RRULE:FREQ=DAILY"))
    assert "has no beginning" in fault(event(*NINE).removeprefix("BEGIN:VEVENT\r\n"), following)
    assert days(calendar() + following.encode()) == [10]


@pytest.mark.parametrize("line", ["RRULE FREQ=DAILY", "RDATE;;:20260310T090000Z"])
def test_a_malformed_line_that_bears_on_time_is_named(line):
    assert "malformed" in fault(event(*NINE, line))


def test_past_the_most_intervals_the_earliest_are_kept():
    data = calendar(event(*NINE, "RRULE:FREQ=DAILY;COUNT=4"))
    assert expand(data, ReadOptions(MARCH, "UTC"), max_intervals=4).faults == ()
    reading = expand(data, ReadOptions(MARCH, "UTC"), max_intervals=3)
    assert [each.start.day for each in reading.intervals] == [2, 3, 4]
    assert reading.faults == (
        "The calendar has more than 3 busy times; those from 2026-03-05 on are not all read.",
    )


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    at=st.integers(0, len(CLEAN)),
    lost=st.integers(0, 8),
    put=st.sampled_from([b"", b"0", b"9999", b"0001", b":", b";", b'"', b"\n", b"\xff", b"\0", b"=", b"/"]),
)
def test_damage_gives_a_reading_or_a_refusal(at, lost, put):
    try:
        reading = read(CLEAN[:at] + put + CLEAN[at + lost :])
    except Refusal:
        return
    assert reading.intervals or reading.faults
    assert "secret" not in str(reading.faults).lower()
