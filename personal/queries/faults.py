"""What an error from the database means to whoever runs Tactful."""

import sqlite3

_SQLITE_CODES = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
# disk_full and io_error.
_POSTGRESQL_STATES = ("53100", "58030")


def disk_is_at_fault(error: BaseException) -> bool:
    """The disk is full or failing. SQLite reports a quota, or no room for its index, as an I/O error."""
    cause = error.__cause__
    code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
    return code in _SQLITE_CODES or getattr(cause, "sqlstate", "") in _POSTGRESQL_STATES
