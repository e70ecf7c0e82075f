"""Filters that every template has: times, scopes, names and hidden characters in words."""

from datetime import datetime, timedelta

from django import template
from django.utils import timezone

from personal.rules import times
from personal.rules.display.characters import revealed
from personal.rules.scopes import EVERYTHING

register = template.Library()
register.filter(revealed)


@register.filter
def when(moment: datetime | str | None) -> str:
    if not moment:
        return ""
    moment = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    return times.in_words(moment, timezone.now(), timezone.get_current_timezone())


@register.filter
def length_of_time(duration: timedelta) -> str:
    return times.length_in_words(duration)


@register.filter
def where(scope: str) -> str:
    return "everywhere" if scope == EVERYTHING else f"in {scope}"


@register.filter
def plain(name: str) -> str:
    return name.replace("_", " ")
