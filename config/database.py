"""Creating or migrating the database before a command uses it."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

_ADVISORY_LOCK = int.from_bytes(b"tactful")


def prepare_database() -> None:
    try:
        with _one_process_at_a_time():
            executor = MigrationExecutor(connection)
            loader = executor.loader
            if unknown := sorted(set(loader.applied_migrations) - set(loader.disk_migrations)):
                raise CommandError(f"This database is from a later Tactful (it has {'.'.join(unknown[0])}).")
            if executor.migration_plan(loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, interactive=False)
    except OperationalError as error:
        raise CommandError(f"The database can't be used: {error}") from error


@contextmanager
def _one_process_at_a_time() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            # Another server may be migrating, and a migration may take minutes.
            cursor.execute("SET lock_timeout = 0; SET idle_in_transaction_session_timeout = 0")
            cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
            try:
                yield
            finally:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [_ADVISORY_LOCK])
                cursor.execute("RESET lock_timeout; RESET idle_in_transaction_session_timeout")
    else:
        with (settings.DATA_DIR / "migrate.lock").open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield
