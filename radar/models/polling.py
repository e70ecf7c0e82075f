from django.db import models

from radar.rules.polling import Version


class Polled(models.Model):
    """Something that the clock reads again and again."""

    # A secret: whoever has it can read what is there.
    url = models.CharField(max_length=2000, blank=True)
    # Where it redirects for good. `url` stays, so that adding the same link again is still noticed.
    moved_to = models.CharField(max_length=2000, blank=True, default="")
    etag = models.CharField(max_length=500, blank=True)
    last_modified = models.CharField(max_length=500, blank=True)
    digest = models.CharField(max_length=64, blank=True)

    # Empty once its server has said that it is gone.
    poll_at = models.DateTimeField(null=True, blank=True, db_index=True)
    leased_until = models.DateTimeField(null=True, blank=True)
    # When it was last read in full, or found to be as it was then.
    synced_at = models.DateTimeField(null=True, blank=True)
    failures = models.PositiveIntegerField(default=0)
    fault = models.TextField(blank=True)

    class Meta:
        abstract = True

    @property
    def address(self) -> str:
        return self.moved_to or self.url

    @property
    def version(self) -> Version:
        return Version(self.etag, self.last_modified, self.digest)

    @version.setter
    def version(self, version: Version) -> None:
        self.etag, self.last_modified, self.digest = version.etag, version.last_modified, version.digest
