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
def time_of_day(moment: datetime) -> str:
    """Use this and not Django's `time` or `date`, which can't name the zone of an hour that comes twice."""
    return times.on_the_clock(moment, timezone.get_current_timezone())


@register.filter
def exact_time(moment: datetime) -> str:
    zone = timezone.get_current_timezone()
    return f"{moment.astimezone(zone).day} {times.on_the_clock(moment, zone, '%b %Y, %H:%M:%S')}"


@register.filter
def length_of_time(duration: timedelta) -> str:
    return times.length_in_words(duration)


@register.filter
def where(scope: str) -> str:
    return "everywhere" if scope == EVERYTHING else f"in {scope}"


@register.filter
def plain(name: str) -> str:
    return name.replace("_", " ")
