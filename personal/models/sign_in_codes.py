import hashlib
from datetime import timedelta

from django.db import models

from personal.models.people import Person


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
