"""What pages show of calendars, feeds and channels."""

from django import template
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from personal.models import Person
from personal.rules.times import length_in_words
from radar.calendars.storing import faulty_calendars
from radar.feeds.storing import feeds_of
from radar.models import Calendar, Channel
from radar.nudges.devices import vapid_key
from radar.outbound.addresses import mask
from radar.rules.meetings import Interval

register = template.Library()
register.filter("masked", mask)
register.simple_tag(faulty_calendars)


@register.simple_tag
def feed_counts(person: Person) -> dict[str, int]:
    return feeds_of(person).aggregate(all=Count("pk"), failing=Count("pk", filter=~Q(fault="")))


@register.filter
def still_known(calendar: Calendar) -> bool:
    return calendar.known_until is not None and timezone.now() < calendar.known_until


@register.filter
def lasting(stretch: Interval) -> str:
    return length_in_words(stretch.end - stretch.start)


@register.simple_tag
def failing_channels(person: Person) -> QuerySet[Channel]:
    return person.channels.exclude(fault="").order_by("pk")


@register.simple_tag
def application_server_key() -> str:
    return vapid_key().application_server_key


@register.filter
def is_notified(request: HttpRequest) -> bool:
    key = request.session.session_key
    return key is not None and Channel.objects.filter(session=key, gone=False).exists()
