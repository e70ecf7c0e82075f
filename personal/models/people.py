"""People, and the short-lived records of their browsers."""

import hashlib
from datetime import timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.db import models

from personal.models.integrity import new_salt


@cache
def zone_names() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def validate_zone(name: str) -> None:
    if name not in zone_names():
        raise ValidationError("Give a time zone by its IANA name, such as Europe/Lisbon.")


class Person(AbstractUser):
    timezone = models.CharField("time zone", max_length=64, default="UTC", validators=[validate_zone])
    observe_full_text = models.BooleanField(
        "note when I open the full text of a shortened item", default=False
    )
    # Salts the fingerprints by which repeated and blocked propositions are known.
    salt = models.CharField(max_length=32, default=new_salt, editable=False)

    class Meta:
        verbose_name_plural = "people"

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def actor(self) -> str:
        """How a revision names them."""
        return f"person:{self.username}"


class SignInCode(models.Model):
    """What the QR code under "Add a phone" holds. Using it deletes it, and a new one replaces it."""

    LASTS = timedelta(minutes=5)

    person = models.OneToOneField(Person, models.CASCADE, related_name="sign_in_code")
    secret_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Sign-in code until {self.expires_at}"

    @staticmethod
    def hash(secret: str) -> str:
        return hashlib.sha256(secret.encode()).hexdigest()


class FormSubmission(models.Model):
    """A form that was sent lately and how it ended, so that sending it again changes nothing.

    It holds nothing that was typed. See `personal.core.repeats`.
    """

    key = models.CharField(max_length=64, primary_key=True)
    # A hash that tells one browser's forms from another's.
    browser = models.CharField(max_length=64)
    in_place = models.BooleanField()
    received_at = models.DateTimeField()
    expires_at = models.DateTimeField(db_index=True)
    # Empty while the act is under way.
    outcome = models.JSONField(null=True, blank=True)
    # Each as its level, words and tags. They may quote a record, so every erasure sets this to NULL.
    messages = models.JSONField(null=True, blank=True, default=list)

    def __str__(self) -> str:
        return f"Form sent at {self.received_at}"
