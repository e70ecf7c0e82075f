"""What differs between SQLite and PostgreSQL: what an error means, and how to read one snapshot."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

_SQLITE_CODES = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
# disk_full and io_error.
_POSTGRESQL_STATES = ("53100", "58030")


def disk_is_at_fault(error: BaseException) -> bool:
    """The disk is full or failing. SQLite reports a quota, or no room for its index, as an I/O error."""
    cause = error.__cause__
    code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
    return code in _SQLITE_CODES or getattr(cause, "sqlstate", "") in _POSTGRESQL_STATES


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads in this block see the database as it was at the first of them. No writer waits for it."""
    if connection.in_atomic_block:
        # A transaction that has begun can't change what it sees.
        yield
    elif connection.vendor == "sqlite":
        # `atomic` would begin IMMEDIATE, which takes the one writer's turn.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.rollback()
    else:
        with transaction.atomic():
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
