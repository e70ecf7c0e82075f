"""Zones as producers name and define them."""

import pytest

from tests.radar.calendars.ical_files import block, busy, calendar, event, fault


def noons(tzid):
    """Noon on 2 March, which is winter in the north, and on 30 March, which is summer."""
    return event(f"DTSTART{tzid}:20260302T120000", "DURATION:PT1H", "RRULE:FREQ=WEEKLY;INTERVAL=4")


def starts(*parts):
    return [each[3:8] for each in busy(*parts, zone="Asia/Tokyo")]


def definition(name, winter="-0500", summer="-0400", year="1601", rule="FREQ=YEARLY"):
    def observance(kind, before, after, day):
        offsets = f"TZOFFSETFROM:{before}", f"TZOFFSETTO:{after}"
        return block(kind, f"DTSTART:{year}0101T020000", *offsets, f"RRULE:{rule};{day}")

    return block(
        "VTIMEZONE",
        f"TZID:{name}",
        observance("STANDARD", summer, winter, "BYDAY=1SU;BYMONTH=11"),
        observance("DAYLIGHT", winter, summer, "BYDAY=2SU;BYMONTH=3"),
    )


BERLIN, NEW_YORK, TOKYO = ["11:00", "10:00"], ["17:00", "16:00"], ["03:00", "03:00"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Europe/Berlin", BERLIN),
        ('"europe/berlin";VALUE=DATE-TIME', BERLIN),
        ("W. Europe Standard Time", BERLIN),
        ("Eastern Daylight Time", NEW_YORK),
        ("GMT Standard Time", ["12:00", "11:00"]),
        ("/mozilla.org/20050126_1/Europe/Berlin", BERLIN),
        ("/freeassociation.sourceforge.net/Tzfile/America/Argentina/Buenos_Aires", ["15:00", "15:00"]),
        ('"(UTC+01:00) Amsterdam, Berlin, Bern, Rome, Stockholm, Vienna"', BERLIN),
        ("(UTC+01:00) Amsterdam, Berlin, Bern, Rom, Stockholm, Wien", BERLIN),
        ("Amsterdam\\, Berlin\\, Bern", BERLIN),
        ("(GMT+01.00) Sarajevo/Warsaw/Zagreb", BERLIN),
        ('"(UTC-05:00) Eastern Time (US & Canada)"', NEW_YORK),
        ('"(UTC-06:00) Central Time (US & Canada)"', ["18:00", "17:00"]),
        ('"(UTC-06:00) Central America"', ["18:00", "18:00"]),
        ('"(UTC-07:00) Arizona"', ["19:00", "19:00"]),
        ('"(UTC-07:00) Chihuahua, La Paz, Mazatlan"', ["19:00", "19:00"]),
        ('"(GMT) Greenwich Mean Time : Dublin, Edinburgh, Lisbon, London"', ["12:00", "11:00"]),
        ('"(GMT+10:00) Canberra, Melbourne, Sydney"', ["01:00", "01:00"]),
        ('"(UTC+05:30) Chennai, Kolkata, Mumbai, New Delhi"', ["06:30", "06:30"]),
        ('"(UTC+08:00) 北京，重庆"', ["04:00", "04:00"]),  # noqa: RUF001
        ('"(UTC) Coordinated Universal Time"', ["12:00", "12:00"]),
        ('"tzone://Microsoft/Utc"', ["12:00", "12:00"]),
        ("UTC", ["12:00", "12:00"]),
        ("GMT+05:30", ["06:30", "06:30"]),
        ("UTC-3", ["15:00", "15:00"]),
        ("EST", NEW_YORK),
        ("Customized Time Zone 1", TOKYO),
        ('"tzone://Microsoft/Custom"', TOKYO),
        ("", TOKYO),
    ],
)
def test_zones_that_the_file_does_not_define(name, expected):
    assert starts(noons(f";TZID={name}")) == expected


@pytest.mark.parametrize("name", ["Secret/Base", "(UTC+01:00) Secret", "UTC+99", "../../secret", "localtime"])
def test_a_zone_that_would_be_a_guess_is_a_fault(name):
    assert "time zone" in fault(noons(f";TZID={name}"))


def test_a_quote_that_closes_after_the_time():
    assert starts(event('DTSTART;TZID="W. Europe Standard Time:20260302T120000"', "DURATION:PT1H")) == [
        "11:00"
    ]


@pytest.mark.parametrize("year", ["0001", "1601", "2007"])
def test_a_zone_defined_after_its_use(year):
    assert starts(noons(';TZID="Here, there: all"'), definition("Here\\, there: all", year=year)) == NEW_YORK


def test_a_zone_defined_by_dates():
    winter = "DTSTART:20241027T030000", "RDATE:20251026T030000", "TZOFFSETFROM:+0200", "TZOFFSETTO:+0100"
    summer = "DTSTART:20250330T020000", "RDATE:20260329T020000", "TZOFFSETFROM:+0100", "TZOFFSETTO:+0200"
    zone = block("VTIMEZONE", "TZID:Here", block("STANDARD", *winter), block("DAYLIGHT", *summer))
    assert starts(zone, noons(";TZID=Here")) == BERLIN


@pytest.mark.parametrize("name", ["Here", "America/New_York"])
def test_a_time_that_the_clock_skips_is_read_with_the_earlier_offset(name):
    meeting = event(f"DTSTART;TZID={name}:20260308T023000", f"DTEND;TZID={name}:20260308T030000")
    assert busy(definition("Here"), meeting) == ["08 07:30-08:00"]


@pytest.mark.parametrize("name", ["Europe/Berlin", "W. Europe Standard Time"])
def test_the_database_beats_a_wrong_copy_of_a_known_zone(name):
    assert starts(definition(name), noons(f";TZID={name}")) == BERLIN


@pytest.mark.parametrize("flaw", [{"rule": "FREQ=YEARLY;INTERVAL=0"}, {"winter": "secret"}])
def test_a_broken_definition_is_a_fault_only_where_it_is_used(flaw):
    assert "time zone" in fault(definition("Here", **flaw), noons(";TZID=Here"))
    assert starts(definition("Here", **flaw), noons(";TZID=Europe/Berlin")) == BERLIN


def test_calendars_in_one_file_keep_their_own_zones():
    name = "Customized Time Zone"
    meeting = event(f"DTSTART;TZID={name}:20260302T120000", "DURATION:PT1H", uid=None)
    data = calendar(definition(name), meeting) + calendar(definition(name, "+0100", "+0200"), meeting)
    assert starts(data + calendar(meeting)) == ["03:00", "11:00", "17:00"]


def test_floating_times_are_in_the_calendars_zone_or_else_the_persons():
    assert starts(noons("")) == TOKYO
    assert starts("X-WR-TIMEZONE;VALUE=TEXT:US/Eastern", noons("")) == NEW_YORK
    assert starts("X-WR-TIMEZONE:Secret/Base", noons(";TZID=Europe/Berlin")) == BERLIN
    assert "time zone" in fault("X-WR-TIMEZONE:Secret/Base", noons(""))
