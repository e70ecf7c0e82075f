from typing import Any

from django.core.management import CommandParser
from django.utils import timezone

from personal.accounts.sources import add_source
from personal.management.base import TactfulCommand
from personal.models import Permission, Source


class Command(TactfulCommand):
    help = "Add a source, and print its token alone."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("action", choices=["add"])
        parser.add_argument("name")
        parser.add_argument("--person", required=True, metavar="NAME")
        parser.add_argument("--kind", required=True, type=str.lower, choices=Source.Kind.values)
        parser.add_argument("--scope", default="*")
        parser.add_argument(
            "--allow",
            metavar="A,B",
            help=f"in place of the default permissions: {', '.join(Permission.values)}",
        )

    def handle(
        self, *, name: str, person: str, kind: str, scope: str, allow: str | None, **options: Any
    ) -> None:
        permissions = None if allow is None else allow.lower().replace(",", " ").split()
        _, token = add_source(
            person=self.person(person),
            name=name,
            kind=kind,
            scope=scope,
            permissions=permissions,
            now=timezone.now(),
        )
        self.stdout.write(token)
