"""A consistent copy of the database, taken while it is in use."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import DatabaseError, connection

from personal.management.base import TactfulCommand
from personal.models import Person


class Command(TactfulCommand):
    help = "Write a consistent copy of the database to PATH. The server can keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", metavar="PATH", type=Path, help="replaced once the new copy is whole")

    def handle(self, *, path: Path, **options: Any) -> None:
        path, people = Path(path).expanduser().resolve(), Person.objects.count()
        # A mistyped TACTFUL_DATA_DIR gives a new, empty database.
        if not people and path.is_file() and path.stat().st_size:
            raise CommandError(f"This database has no account, so {path} was kept. Check TACTFUL_DATA_DIR.")
        try:
            back_up(path)
        except OSError as error:
            raise CommandError(f"Can't write {path}: {error.strerror}.") from error
        except DatabaseError as error:
            raise CommandError(f"No backup was written: {error}.") from error
        self.stdout.write(f"Backed up {people} {'account' if people == 1 else 'accounts'} to {path}")


_BESIDE_A_DATABASE = ("-wal", "-shm", "-journal")


def back_up(path: Path) -> None:
    """`path` ends up with the whole copy, readable by its owner only, or stays as it was."""
    _check_target(path)
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".partial")
    partial = Path(name)
    try:
        (_copy_sqlite if connection.vendor == "sqlite" else _dump_postgresql)(partial)
        os.fsync(handle)
        partial.replace(path)
    finally:
        os.close(handle)
        partial.unlink(missing_ok=True)
    _sync_folder(path.parent)


def _check_target(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise CommandError(f"{path} isn't a file. Name the file to write, such as backups/tactful.backup.")
    if any(path == own or (path.exists() and own.exists() and path.samefile(own)) for own in _own_files()):
        raise CommandError(f"{path} is one of Tactful's own files. Name another.")
    if Path(f"{path}-wal").exists():
        raise CommandError(f"{path} is a database in use, since it has a -wal file. Name another.")


def _own_files() -> list[Path]:
    databases = [settings.DATA_DIR / "tactful.sqlite3"]
    if connection.vendor == "sqlite":
        databases.append(Path(connection.settings_dict["NAME"]).resolve())
    files = [Path(f"{database}{ending}") for database in databases for ending in ("", *_BESIDE_A_DATABASE)]
    return [*files, settings.DATA_DIR / "secret_key"]


def _copy_sqlite(target: Path) -> None:
    # Unlike a copy of the pages, this reads one snapshot without restarting, and carries no erased words.
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(target)])


def _dump_postgresql(target: Path) -> None:
    if not (pg_dump := shutil.which("pg_dump")):
        raise CommandError(
            "A backup of PostgreSQL needs pg_dump on PATH. Install PostgreSQL's client programs."
        )
    # pg_dump takes psql's arguments. The password goes in the environment, where other users can't see it.
    (_, *database), secrets = connection.client.settings_to_cmd_args_env(connection.settings_dict, [])
    dump = subprocess.run(
        [pg_dump, "--format=custom", "--no-password", f"--file={target}", *database],
        env={**os.environ, **(secrets or {})},
        capture_output=True,
        text=True,
        errors="replace",
    )
    if dump.returncode:
        raise CommandError(f"pg_dump failed, so no backup was written. {dump.stderr.strip()}")


def _sync_folder(folder: Path) -> None:
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
