"""What the records of both apps share: a checksum, erasable text, and numbered revisions."""

import secrets
from datetime import datetime
from typing import Any, ClassVar

from django.db import models
from simple_history.models import HistoricalRecords

from personal.rules.checksums import digest


def new_salt() -> str:
    return secrets.token_hex(16)


class Checksummed(models.Model):
    """A row with a checksum over a fixed list of its fields.

    Stored checksums name the version of the list. To cover another field, add a version and keep the old.
    """

    CHECKSUM_FIELDS: ClassVar[dict[str, tuple[str, ...]]]

    checksum = models.CharField(max_length=70, editable=False)

    class Meta:
        abstract = True

    @classmethod
    def _checksum(cls, row: Any, version: str) -> str:
        return f"{version}:{digest([getattr(row, name) for name in cls.CHECKSUM_FIELDS[version]])}"

    @classmethod
    def checksum_holds(cls, row: Any) -> bool:
        """`row` is a record of this model or one of its history rows."""
        version = row.checksum.partition(":")[0]
        return version in cls.CHECKSUM_FIELDS and row.checksum == cls._checksum(row, version)

    def set_checksum(self) -> None:
        self.checksum = self._checksum(self, next(reversed(self.CHECKSUM_FIELDS)))


class ErasableText(models.Model):
    """A row with free text, which changes only by erasure. History and receipts hold its salted digest."""

    # The digest covers the first two lists. Erasure empties the first and the third.
    TEXT_FIELDS: ClassVar[tuple[str, ...]]
    DIGESTED_WITH_TEXT: ClassVar[tuple[str, ...]] = ()
    ERASED_WITH_TEXT: ClassVar[tuple[str, ...]] = ()
    # Fields that are newer than some stored digests. Each is covered only when it isn't at its default, so
    # that default may never change. List one that holds words in `ERASED_WITH_TEXT` too.
    DIGESTED_WHEN_SET: ClassVar[tuple[str, ...]] = ()

    salt = models.CharField(max_length=32, blank=True, default=new_salt, editable=False)
    digest = models.CharField(max_length=64, editable=False)
    erased_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True

    def compute_digest(self) -> str:
        values = [getattr(self, name) for name in self.TEXT_FIELDS + self.DIGESTED_WITH_TEXT]
        newer = {
            field.attname: getattr(self, field.attname)
            for field in self._meta.concrete_fields
            if field.attname in self.DIGESTED_WHEN_SET and getattr(self, field.attname) != field.get_default()
        }
        return digest([self.salt, *values, *sorted(newer.items())])

    def text_matches_digest(self) -> bool:
        if self.erased_at:
            newer = (name for name in self.DIGESTED_WHEN_SET if name in self.ERASED_WITH_TEXT)
            return not any(getattr(self, name) for name in (*self.TEXT_FIELDS, *newer))
        return self.digest == self.compute_digest()

    def erase_text(self, now: datetime) -> None:
        for name in (*self.TEXT_FIELDS, *self.ERASED_WITH_TEXT, "salt"):
            setattr(self, name, type(getattr(self, name))())
        self.erased_at = now


class Revised(Checksummed):
    """A row that changes only by gaining a revision. `core.revisions.write_revisions` writes them all."""

    CHAIN = ("revision", "trigger", "actor", "revised_at", "previous_checksum")

    history: ClassVar[Any]

    revision = models.PositiveIntegerField(default=0)
    trigger = models.CharField(max_length=32)
    actor = models.CharField(max_length=200)
    revised_at = models.DateTimeField()
    previous_checksum = models.CharField(max_length=70, blank=True, editable=False)

    class Meta:
        abstract = True

    def revisions(self) -> list[Any]:
        """The history rows, oldest first."""
        return list(self.history.order_by("revision"))


class Revisions(HistoricalRecords):  # type: ignore[misc]
    """History that is unique on record and revision, and is never a side effect of `save` or `delete`."""

    def __init__(self, **options: Any) -> None:
        super().__init__(
            custom_model_name=lambda name: f"{name}Revision",
            history_id_field=models.BigAutoField(),
            # A plain id, since a foreign key would rewrite the row when its user is deleted.
            history_user_id_field=models.BigIntegerField(null=True),
            **options,
        )

    def copy_fields(self, model: type[models.Model]) -> dict[str, Any]:
        fields: dict[str, Any] = super().copy_fields(model)
        for field in fields.values():
            # History is only ever read by record, which the unique constraint serves.
            field.db_index = False
        return fields

    def get_meta_options(self, model: type[models.Model]) -> dict[str, Any]:
        meta = model._meta
        once = models.UniqueConstraint(
            fields=[meta.pk.name, "revision"], name=f"{meta.model_name}_revision_once"
        )
        return {
            "verbose_name": f"{meta.verbose_name} revision",
            "get_latest_by": "revision",
            "constraints": [once],
            "default_permissions": (),
        }

    def post_save(self, *args: Any, **kwargs: Any) -> None:
        pass

    def post_delete(self, *args: Any, **kwargs: Any) -> None:
        pass

    def finalize(self, sender: type[models.Model], **kwargs: Any) -> None:
        super().finalize(sender, **kwargs)
        # While anything listens, even to do nothing, Django loads each row that it deletes.
        models.signals.pre_delete.disconnect(self.pre_delete, sender=sender)
        models.signals.post_delete.disconnect(self.post_delete, sender=sender)


class AppendOnly(models.Model):
    """A receipt. Like revisions, its table gets a trigger that refuses UPDATE."""

    class Meta:
        abstract = True


class Scrub(models.Model):
    """Something was erased, and the database's files may still hold copies. It names nobody and no record."""

    erased_at = models.DateTimeField()
    # When a clock should next try. Empty once it is done; only the latest of those is kept.
    due_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Scrub after an erasure at {self.erased_at}"


class FlaggedWhenEdited(models.Model):
    """A row that a trigger flags when it is written in any way but Tactful's own.

    The flag only says where to look, so that a page finds damage without reading every record. Whether
    the row is damaged is for its checksum to say.
    """

    # The database's default flags a row that was inserted by SQL.
    edited_outside = models.BooleanField(default=False, db_default=True, editable=False)

    class Meta:
        abstract = True


def index_of_edits(name: str) -> models.Index:
    return models.Index(fields=["person"], condition=models.Q(edited_outside=True), name=name)
