from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction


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
