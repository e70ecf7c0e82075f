"""A consistent copy of the database, taken while it is in use."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from config.data_folder import DATABASE

BESIDE_A_DATABASE = ("-wal", "-shm", "-journal")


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
    sync_folder(path.parent)


def _check_target(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise CommandError(f"{path} isn't a file. Name the file to write, such as backups/tactful.backup.")
    if any(path == own or (path.exists() and own.exists() and path.samefile(own)) for own in _own_files()):
        raise CommandError(f"{path} is one of Tactful's own files. Name another.")
    if Path(f"{path}-wal").exists():
        raise CommandError(f"{path} is a database in use, since it has a -wal file. Name another.")


def _own_files() -> list[Path]:
    databases = [settings.DATA_DIR / DATABASE]
    if connection.vendor == "sqlite":
        databases.append(Path(connection.settings_dict["NAME"]).resolve())
    files = [Path(f"{database}{ending}") for database in databases for ending in ("", *BESIDE_A_DATABASE)]
    return [*files, settings.DATA_DIR / "secret_key"]


def _copy_sqlite(target: Path) -> None:
    # Unlike a copy of the pages, this reads one snapshot without restarting, and carries no erased words.
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(target)])


def _dump_postgresql(target: Path) -> None:
    run_postgresql("pg_dump", "--format=custom", "--no-password", f"--file={target}")


def run_postgresql(program: str, *options: str, last: Sequence[str] = ()) -> None:
    """One of its client programs, on the configured database."""
    if not (found := shutil.which(program)):
        raise CommandError(f"This needs {program} on PATH. Install PostgreSQL's client programs.")
    # They take psql's arguments. The password goes in the environment, where other users can't see it.
    (_, *server, name), secrets = connection.client.settings_to_cmd_args_env(connection.settings_dict, [])
    done = subprocess.run(
        [found, *options, *server, f"--dbname={name}", *last],
        env={**os.environ, **(secrets or {})},
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise CommandError(f"{program} failed, so nothing was written. {done.stderr.strip()}")


def sync_folder(folder: Path) -> None:
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
