from django.db import models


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
