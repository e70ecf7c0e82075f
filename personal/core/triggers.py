"""Database triggers that refuse UPDATE on revisions and receipts, and flag records edited outside Tactful.

They are installed after every `migrate`, not by a migration, because SQLite drops a table's triggers
whenever a migration rebuilds it.
"""

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, connections
from simple_history.models import HistoricalChanges

from personal.models.integrity import AppendOnly, FlaggedWhenEdited, Revised

_REFUSAL = "Revisions and receipts are never changed."
_REFUSE = {
    "sqlite": "CREATE TRIGGER IF NOT EXISTS {table}_unchanging BEFORE UPDATE ON {table} "
    f"BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END",
    "postgresql": "CREATE OR REPLACE FUNCTION refuse_update() RETURNS trigger LANGUAGE plpgsql AS "
    f"$$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{_REFUSAL}'; END $$; "
    "CREATE OR REPLACE TRIGGER {table}_unchanging BEFORE UPDATE ON {table} "
    "FOR EACH ROW EXECUTE FUNCTION refuse_update()",
}
_FLAG = {
    "sqlite": "CREATE TRIGGER IF NOT EXISTS {table}_marking AFTER UPDATE ON {table} WHEN NOT ({own_write}) "
    "BEGIN UPDATE {table} SET edited_outside = TRUE WHERE id = NEW.id; END",
    "postgresql": "CREATE OR REPLACE FUNCTION mark_edit() RETURNS trigger LANGUAGE plpgsql AS "
    "$$ BEGIN NEW.edited_outside = TRUE; RETURN NEW; END $$; "
    "CREATE OR REPLACE TRIGGER {table}_marking BEFORE UPDATE ON {table} "
    "FOR EACH ROW WHEN (NOT ({own_write})) EXECUTE FUNCTION mark_edit()",
}
# Tactful changes a record only by writing its next revision or, where it has none, by erasing it.
_NEXT_REVISION = "NEW.previous_checksum = OLD.checksum AND NEW.checksum <> OLD.checksum"
_ERASURE = "NEW.erased_at IS NOT NULL AND NEW.checksum <> OLD.checksum"
_LIST = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger'",
    "postgresql": "SELECT tgname FROM pg_trigger WHERE tgenabled <> 'D'",
}


def guarded_tables() -> list[str]:
    guarded = (AppendOnly, HistoricalChanges)
    return [model._meta.db_table for model in apps.get_models() if issubclass(model, guarded)]


def _wanted(vendor: str) -> Iterator[tuple[str, str, str]]:
    """Each trigger's table, name and SQL."""
    for table in guarded_tables():
        yield table, f"{table}_unchanging", _REFUSE[vendor].format(table=table)
    for model in apps.get_models():
        if issubclass(model, FlaggedWhenEdited):
            table = model._meta.db_table
            own_write = _NEXT_REVISION if issubclass(model, Revised) else _ERASURE
            yield table, f"{table}_marking", _FLAG[vendor].format(table=table, own_write=own_write)


def _absent(using: str) -> dict[str, str]:
    connection = connections[using]
    with connection.cursor() as cursor:
        cursor.execute(_LIST[connection.vendor])
        installed = {name for (name,) in cursor.fetchall()}
    existing = connection.introspection.table_names()
    return {
        table: sql
        for table, name, sql in _wanted(connection.vendor)
        if table in existing and name not in installed
    }


def missing() -> list[str]:
    """The tables that exist and should have a trigger, but have none."""
    return list(_absent(DEFAULT_DB_ALIAS))


def install(using: str = DEFAULT_DB_ALIAS, **signal: Any) -> None:
    for sql in _absent(using).values():
        with connections[using].cursor() as cursor:
            cursor.execute(sql)
