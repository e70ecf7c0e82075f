"""Small calendars written inline, and readings of them in a form that is easy to compare."""

from datetime import UTC, datetime

from radar.calendars.ical.expansion import expand
from radar.calendars.reader import ReadOptions
from radar.rules.intervals import Interval

# Berlin moves from UTC+1 to UTC+2 on 29 March, New York from UTC-5 to UTC-4 on 8 March. The 2nd is a Monday.
MARCH = Interval(datetime(2026, 3, 1, tzinfo=UTC), datetime(2026, 4, 1, tzinfo=UTC))
NINE = ("DTSTART:20260302T090000Z", "DTEND:20260302T100000Z")


def block(kind, *lines):
    return "\r\n".join([f"BEGIN:{kind}", *lines, f"END:{kind}"])


def event(*lines, uid="one"):
    return block("VEVENT", *([f"UID:{uid}"] if uid else []), "SUMMARY:Secret plans", *lines)


def calendar(*parts):
    return (block("VCALENDAR", "VERSION:2.0", *parts) + "\r\n").encode()


def read(*parts, zone="Europe/Berlin", window=MARCH, **options):
    data = parts[0] if isinstance(parts[0], bytes) else calendar(*parts)
    return expand(data, ReadOptions(window, zone, **options))


def shown(reading):
    """Each interval in UTC, as "day start-end"."""
    return [f"{each.start:%d %H:%M}-{each.end:%H:%M}" for each in reading.intervals]


def busy(*parts, **options):
    reading = read(*parts, **options)
    assert reading.faults == ()
    return shown(reading)


def days(*parts, **options):
    return [int(each[:2]) for each in busy(*parts, **options)]


def fault(*parts, **options):
    (only,) = read(*parts, **options).faults
    assert "secret" not in only.lower()
    return only
