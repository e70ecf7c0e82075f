import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from config.backups import BESIDE_A_DATABASE, run_postgresql, sync_folder
from config.database import prepare_database, refuse_if_in_use, refuse_if_later
from personal.core.database import damage_mark
from personal.rules.text import one_line

IN_USE = "Tactful is using the database that this would replace"


class Command(BaseCommand):
    help = "Put a backup in place of the database, and verify it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", metavar="FILE", type=Path)
        parser.add_argument("--no-input", action="store_true", help="replace the database without asking")

    def handle(self, *, path: Path, no_input: bool, **options: Any) -> None:
        path = Path(path).expanduser().resolve()
        if not path.is_file():
            raise CommandError(f"There is no file at {path}.")
        if connection.vendor == "sqlite":
            self.restore_sqlite(path, Path(connection.settings_dict["NAME"]), ask=not no_input)
        else:
            self.restore_postgresql(path)
        damage_mark().unlink(missing_ok=True)
        prepare_database(keep_copy=False)
        self.stdout.write(f"Restored {path}. Whatever you erased or revoked since is back, so do that again.")
        call_command("verify", stdout=self.stdout)

    def restore_postgresql(self, path: Path) -> None:
        if connection.introspection.table_names():
            refuse_if_in_use(IN_USE)
            raise CommandError("That database isn't empty. Make a new one, and point DATABASE_URL at it.")
        run_postgresql("pg_restore", "--no-owner", "--no-password", "--single-transaction", last=[str(path)])

    def restore_sqlite(self, path: Path, live: Path, *, ask: bool) -> None:
        if live.exists():
            if path.samefile(live):
                raise CommandError(f"{path} is the database itself. Name a backup.")
            refuse_if_in_use(IN_USE)
        with TemporaryDirectory(dir=live.parent, prefix=".restoring-") as folder:
            _copy_if_sound(path, copy := Path(folder, live.name))
            if live.exists():
                if ask and not self.agrees(f"Replace {live} with {path}? Type yes: "):
                    raise CommandError(
                        "Nothing was changed. To go ahead without being asked, add --no-input."
                    )
                refuse_if_in_use(IN_USE)
            kept = settings.DATA_DIR / f"before-restore-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
            # A log that was left behind belongs to the old file, and would damage the new one.
            for ending in ("", *BESIDE_A_DATABASE):
                if (old := Path(f"{live}{ending}")).exists():
                    shutil.move(old, f"{kept}{ending}")
                    Path(f"{kept}{ending}").touch()
            copy.replace(live)
        sync_folder(live.parent)
        if kept.exists():
            self.stdout.write(f"What it replaces is kept as {kept}, for a week or until something is erased.")

    def agrees(self, question: str) -> bool:
        try:
            return input(question).strip().lower() == "yes"
        except EOFError:
            return False


def _copy_if_sound(path: Path, target: Path) -> None:
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as backup:
            (verdict,) = backup.execute("PRAGMA integrity_check(1)").fetchone()
            applied = backup.execute("SELECT app, name FROM django_migrations").fetchall()
            if verdict != "ok" or ("radar", "0001_initial") not in applied:
                raise sqlite3.DatabaseError("it isn't Tactful's" if verdict == "ok" else one_line(verdict))
            refuse_if_later(applied, MigrationLoader(None))
            with closing(sqlite3.connect(target)) as copy:
                backup.backup(copy)
    except sqlite3.DatabaseError as error:
        raise CommandError(f"{path} isn't a sound backup ({error}). Nothing was changed.") from None
