"""System checks for settings that would otherwise fail later, and obscurely."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.checks import CheckMessage, Error, register
from django.db import connection

from personal.core.tokens import read_limit
from radar.items.submitting import open_limit


@register()
def check_settings(**options: Any) -> list[CheckMessage]:
    return list(_faults())


def _faults() -> Iterator[Error]:
    base = urlsplit(settings.BASE_URL)
    if base.scheme not in ("http", "https") or not base.hostname or base.path or base.query:
        hint = "Give a scheme and a host with no path, such as https://tactful.example.org."
        yield Error("TACTFUL_BASE_URL isn't an origin.", hint=hint, id="tactful.E001")
    try:
        read_limit(settings.RATE_LIMIT)
    except ValueError:
        hint = "Give a number per s, min, hour or day, such as 600/min; or off."
        yield Error("TACTFUL_RATE_LIMIT can't be read.", hint=hint, id="tactful.E002")
    try:
        open_limit()
    except ValueError:
        hint = "Give a number above 0, such as 25000; or off."
        yield Error("TACTFUL_MAX_OPEN_ITEMS can't be read.", hint=hint, id="tactful.E004")
    if connection.vendor not in ("sqlite", "postgresql"):
        yield Error("DATABASE_URL must name SQLite or PostgreSQL.", id="tactful.E003")
