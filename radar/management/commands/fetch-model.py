from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from personal.management.base import TactfulCommand
from radar.meaning.jobs import turn_on


class Command(TactfulCommand):
    help = "Get the small model that finds rules on one subject, which turns that on."
    requires_migrations_checks = False
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "folder", metavar="FOLDER", nargs="?", type=Path, help="copy it from here, not from Hugging Face"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
        turn_on(options["folder"])
        self.stdout.write(f"Rules are now compared by meaning. To stop, delete {settings.MODEL_DIR}.")
