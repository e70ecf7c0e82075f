"""The browsers in which a person is signed in. Each is one of Django's sessions."""

import hashlib
from dataclasses import dataclass, field
from datetime import datetime

from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.models import Session
from django.db.models import QuerySet

from personal.models import Person, SignInCode
from personal.rules.user_agents import UNKNOWN

# What signing in adds to the session. One that an earlier release began has neither.
NAME, SIGNED_IN_AT = "device_name", "signed_in_at"


@dataclass(frozen=True)
class Device:
    session_key: str = field(repr=False)
    name: str
    signed_in_at: datetime | None

    @property
    def id(self) -> str:
        """For pages, which must never hold the session's key."""
        return hashlib.sha256(self.session_key.encode()).hexdigest()[:20]


def sessions_of(person: Person) -> list[Session]:
    sessions = Session.objects.order_by("-expire_date").iterator()
    return [each for each in sessions if each.get_decoded().get(SESSION_KEY) == str(person.pk)]


def devices_of(person: Person, now: datetime) -> list[Device]:
    """Without the sessions that have expired, or that began under an earlier password."""
    devices = []
    for session in sessions_of(person):
        data = session.get_decoded()
        if session.expire_date > now and data.get(HASH_SESSION_KEY) == person.get_session_auth_hash():
            since = datetime.fromisoformat(data[SIGNED_IN_AT]) if SIGNED_IN_AT in data else None
            devices.append(Device(session.session_key, data.get(NAME, UNKNOWN), since))
    return devices


def usable_codes(secret: str, now: datetime) -> QuerySet[SignInCode]:
    return SignInCode.objects.filter(secret_hash=SignInCode.hash(secret), expires_at__gt=now)
