from typing import Any

from django.core.management import CommandError, CommandParser
from django.utils import timezone

from personal.core import export as personal
from personal.management.base import TactfulCommand
from radar.data import export as radar


class Command(TactfulCommand):
    help = "Write everything that is held about a person to standard output, as JSON."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--person", required=True, metavar="NAME")

    def handle(self, *, person: str, **options: Any) -> None:
        sections = personal.SECTIONS + radar.SECTIONS
        try:
            file = personal.export_file(self.person(person), sections, timezone.now())
        except OSError as error:
            raise CommandError(
                f"The export couldn't be written in the data folder: {error.strerror}."
            ) from error
        with file:
            for line in file:
                self.stdout.write(line.decode(), ending="")
