"""Web Push to a person's devices: the server's key, sending, and dropping a subscription that has ended."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import transaction
from django.urls import reverse

from personal.core.locks import lock
from personal.models import Person
from radar.models import Channel, VapidKey
from radar.nudges import push
from radar.nudges.rules import Message, Priority


def vapid_key() -> VapidKey:
    """Made when it is first needed. If two servers race, both end up with the one that was stored."""
    if key := VapidKey.objects.first():
        return key
    private, public, for_browsers = push.new_key()
    fields = {"private": private, "public": public, "application_server_key": for_browsers}
    return VapidKey.objects.get_or_create(pk=1, defaults=fields)[0]


def check_subscription(*, by: Person, endpoint: str, keys: Mapping[str, str]) -> str:
    """The endpoint as it is stored, if a message can be encrypted for it. Nothing is connected to."""
    endpoint = push.check_endpoint(endpoint, allow_private=by.is_staff)
    _seal(b"", endpoint, keys)
    return endpoint


def push_nudge(*, channel: Channel, message: Message, now: datetime) -> None:
    """Call it outside any transaction."""
    _send(channel, message, push.NUDGE_TOPIC, now)


def push_test(*, channel: Channel, title: str, lines: Sequence[str], now: datetime) -> None:
    """It has a topic of its own, so that it replaces no nudge."""
    message = Message((), title, tuple(lines), path=reverse("inbox"), priority=Priority.HIGH)
    _send(channel, message, push.TEST_TOPIC, now)


def _send(channel: Channel, message: Message, topic: str, now: datetime) -> None:
    signed_in = Session.objects.filter(channel=channel, expire_date__gt=now).exists()
    try:
        if channel.gone or not signed_in:
            raise push.Gone
        payload = push.payload(title=message.title, lines=message.lines, path=message.path, topic=topic)
        body, headers = _seal(payload, channel.url, channel.push_keys)
        headers |= {"Urgency": message.priority.value, "Topic": topic}
        push.post(channel.url, body, headers, allow_private=channel.person.is_staff)
    except push.Gone as gone:
        _drop_subscription(channel, gone.detail, now)
        raise


def _seal(message: bytes, endpoint: str, keys: Mapping[str, str]) -> tuple[bytes, dict[str, str]]:
    key, sender = vapid_key(), push.contact(settings.BASE_URL)
    return push.seal(
        message, endpoint=endpoint, keys=keys, private=key.private, public=key.public, sender=sender
    )


@transaction.atomic
def _drop_subscription(channel: Channel, fault: str, now: datetime) -> None:
    """Unless the device has subscribed again meanwhile. This ends the lease too, so no retry is planned."""
    lock(channel.person)
    Channel.objects.filter(pk=channel.pk, url=channel.url).update(
        gone=True, url="", push_keys={}, fault=fault, failures=0, not_before=now
    )
