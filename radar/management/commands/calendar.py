import json
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.core.management import CommandError, CommandParser
from django.utils import timezone

from personal.management.base import TactfulCommand
from personal.models.people import zone_names
from personal.rules.times import on_the_clock, read_time, write_time
from radar.calendars.reader import Reading, read_calendar
from radar.outbound.fetch import file_or_url
from radar.rules.circumstances import LOOK_AHEAD
from radar.rules.intervals import busy_until, stretches
from radar.rules.polling import window

STRETCHES_SHOWN = 10


class Command(TactfulCommand):
    help = "Show what Tactful reads from a calendar. Nothing is stored."
    requires_migrations_checks = False
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("place", metavar="FILE_OR_URL")
        parser.add_argument("--at", metavar="TIME", help="such as 2026-10-15T14:40; the default is now")
        parser.add_argument("--timezone", metavar="ZONE", default="UTC", help="yours; the default is UTC")
        parser.add_argument(
            "--email", metavar="ADDRESS", help="yours, so that meetings you declined are free"
        )
        parser.add_argument("--tentative-is-free", action="store_true", help="leave out tentative events")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["timezone"] not in zone_names():
            raise CommandError("Give a time zone by its IANA name, such as Europe/Lisbon.")
        zone = ZoneInfo(options["timezone"])
        at = timezone.now() if options["at"] is None else read_time(options["at"], zone, "at")
        reading = read_calendar(
            file_or_url(options["place"]).body,
            zone=zone.key,
            start=window(at).start,
            end=window(at).end,
            tentative_is_busy=not options["tentative_is_free"],
            addresses=[options["email"]] if options["email"] else [],
        )
        self.stdout.write(_as_json(reading, at) if options["json"] else _in_words(reading, at, zone))
        if reading.faults:
            raise CommandError("Part of the calendar can't be read, so its gaps count as unknown.")


def _as_json(reading: Reading, at: datetime) -> str:
    until = busy_until(reading.intervals, at)
    answer: dict[str, object] = {"busy": bool(until), "busy_until": until and write_time(until)}
    if reading.faults:
        answer |= {"busy": True if until else None, "faults": reading.faults}
    return json.dumps(answer)


def _in_words(reading: Reading, at: datetime, zone: ZoneInfo) -> str:
    def local(moment: datetime) -> str:
        return on_the_clock(moment, zone, "%a %Y-%m-%d %H:%M")

    until = busy_until(reading.intervals, at)
    state = f"busy until {local(until)}" if until else "unknown" if reading.faults else "free"
    ahead = [each for each in stretches(reading.intervals) if at < each.start < at + LOOK_AHEAD]
    return "\n".join(
        [
            f"At {local(at)} ({zone.key}): {state}.",
            "Next busy:" if ahead else f"No meeting was found to start in the next {LOOK_AHEAD.days} days.",
            *(f"  {local(each.start)} to {local(each.end)}" for each in ahead[:STRETCHES_SHOWN]),
            *(f"Not read: {fault}" for fault in reading.faults),
        ]
    )
