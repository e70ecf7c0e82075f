from contextlib import contextmanager

from django.contrib.contenttypes.models import ContentType
from django.db import connection, connections
from django.db.utils import ConnectionHandler

from config.database import prepare_database

# Migrating takes seconds, so it is done once.
_migrated = bytearray()


@contextmanager
def sqlite_file(path):
    """Put a real SQLite file in place of the tests' database, with the real options if that is SQLite."""
    usual = connections["default"]
    options = usual.settings_dict["OPTIONS"] if usual.vendor == "sqlite" else {}
    file = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}
    connections["default"] = ConnectionHandler({"default": file})["default"]
    try:
        if _migrated:
            path.write_bytes(_migrated)
        else:
            prepare_database(create=True)
            connection.close()
            _migrated.extend(path.read_bytes())
        yield
    finally:
        connection.close()
        connections["default"] = usual
        ContentType.objects.clear_cache()
