from itertools import chain
from typing import Any

from django.core.management import BaseCommand, CommandError

from personal.core import integrity as personal
from personal.core import triggers
from personal.core.database import file_faults
from radar.data import integrity as radar


class Command(BaseCommand):
    help = "Check the database's file, and every checksum and history. Exits with 1 if anything is damaged."
    requires_migrations_checks = True

    def handle(self, **options: Any) -> None:
        if broken := file_faults():
            self.stdout.write("\n".join(broken))
            raise CommandError(
                "The database's file is damaged. Bring back a backup with `tactful restore FILE`."
            )
        unguarded = [
            f"{table}: its trigger is missing; `tactful migrate` restores it" for table in triggers.missing()
        ]
        faults = 0
        for fault in chain(unguarded, personal.damage(), radar.damage()):
            self.stdout.write(str(fault))
            faults += 1
        if faults:
            raise CommandError(f"Found {faults} {'fault' if faults == 1 else 'faults'}.")
        self.stdout.write("Every checksum holds.")
