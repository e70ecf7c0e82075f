import getpass
import os
from typing import Any

from django.core.management import CommandError, CommandParser
from django.utils import timezone as clock

from personal.management.base import TactfulCommand
from radar.accounts.opening import open_account


class Command(TactfulCommand):
    help = "Add a person. The password comes from TACTFUL_PASSWORD, or a prompt."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("action", choices=["add"])
        parser.add_argument("name")
        parser.add_argument("--timezone", default="UTC", metavar="ZONE")
        parser.add_argument(
            "--admin", action="store_true", help="staff who audit everyone, as the first account is"
        )
        parser.add_argument(
            "--staff", action="store_true", help="may audit their own records, and use private addresses"
        )
        parser.add_argument("--free-without-calendar", action="store_true")

    def handle(
        self,
        *,
        name: str,
        timezone: str,
        admin: bool,
        staff: bool,
        free_without_calendar: bool,
        **options: Any,
    ) -> None:
        open_account(
            name=name,
            password=os.environ.get("TACTFUL_PASSWORD") or self.ask_for_password(),
            timezone=timezone,
            admin=admin,
            staff=staff,
            free_without_calendar=free_without_calendar,
            now=clock.now(),
        )
        self.stdout.write(f"Added {name}.")

    def ask_for_password(self) -> str:
        try:
            password, again = getpass.getpass("Password: "), getpass.getpass("Password again: ")
        except EOFError:
            raise CommandError("There is no terminal to ask at. Set TACTFUL_PASSWORD.") from None
        if password != again:
            raise CommandError("The two passwords differ.")
        return password
