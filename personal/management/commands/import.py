import sys
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.utils import timezone

from personal.importing.documents import Reading
from personal.importing.imports import import_file
from personal.importing.memories import MAX_BYTES
from personal.management.base import TactfulCommand
from personal.rules.scopes import EVERYTHING


class Command(TactfulCommand):
    help = "Import another assistant's memories as proposals, and list what was refused or skipped."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", help="a list, Markdown, or JSON from Claude, mem0 or the MCP memory server; - for stdin"
        )
        parser.add_argument("--person", required=True, metavar="NAME")
        parser.add_argument("--scope", default=EVERYTHING)
        parser.add_argument(
            "--lines", action="store_true", help="take each line as a memory, whatever the text is"
        )

    def handle(self, *, file: str, person: str, scope: str, lines: bool, **options: Any) -> None:
        try:
            with sys.stdin.buffer if file == "-" else Path(file).open("rb") as opened:
                data = opened.read(MAX_BYTES + 1)
        except OSError as error:
            raise CommandError(f"{file} can't be read: {error.strerror}.") from error

        reading = Reading.LINES if lines else Reading.AS_FITS
        report = import_file(
            person=self.person(person), data=data, scope=scope, reading=reading, now=timezone.now()
        )
        self.stdout.write(str(report))
        for note in report.notes:
            self.stdout.write(note)
        for line in report.refused:
            self.stdout.write(f'{line.where}: "{line.text}": {line.code}: {line.reason}')
        for part in report.skipped:
            self.stdout.write(f'{part.where}: "{part.text}": skipped: {part.reason}')
        if report.added:
            self.stdout.write("They have no effect until you keep them, on the Review page.")
