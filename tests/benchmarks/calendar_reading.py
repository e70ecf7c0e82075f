"""How long a calendar takes to read, child process included: `python -m tests.benchmarks.calendar_reading`.

The exports are synthetic: ten years of meetings with five attendees each, one in ten a weekly series.
"""

import random
import resource
import sys
import time
from datetime import timedelta

from radar.calendars.reader import read_calendar
from tests.radar.calendars.ical_files import MARCH, calendar, event


def export(size):
    chance = random.Random(0)
    events = []
    for number in range(size):
        start = MARCH.end - timedelta(days=chance.randrange(3650), hours=chance.randrange(7, 16))
        lines = [
            f"DTSTART;TZID=Europe/Berlin:{start:%Y%m%dT%H%M%S}",
            f"DTEND;TZID=Europe/Berlin:{start + timedelta(minutes=30):%Y%m%dT%H%M%S}",
            *(f"ATTENDEE;PARTSTAT=ACCEPTED;CN=Guest {n}:mailto:guest{n}@example.org" for n in range(5)),
            "DESCRIPTION:" + "\r\n ".join(["agenda " * 9] * 7),
        ]
        if number % 10 == 0:
            lines.append("RRULE:FREQ=WEEKLY" + chance.choice(["", ";COUNT=30", ";UNTIL=20240101T000000Z"]))
        events.append(event(*lines, uid=f"event-{number}"))
    return calendar(*events)


def main():
    for size in (10, 5_000, 20_000):
        data = export(size)
        began = time.perf_counter()
        reading = read_calendar(
            data, zone="UTC", start=MARCH.start, end=MARCH.end, addresses=["guest0@example.org"]
        )
        seconds = time.perf_counter() - began
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (
            2**20 if sys.platform == "darwin" else 2**10
        )
        print(
            f"{size:,} events, {len(data) / 2**20:.1f} MB: {seconds:.1f} s, {peak:.0f} MB at most, "
            f"{len(reading.intervals):,} intervals, {len(reading.faults)} faults"
        )


if __name__ == "__main__":
    main()
