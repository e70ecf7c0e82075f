from collections.abc import Sequence
from datetime import datetime

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.urls import reverse

from personal.models import Person
from radar.models import Channel, Item, Nudge
from radar.queries.items import items


def nudge_link() -> str:
    return settings.BASE_URL + reverse("inbox")


def path_to(ids: Sequence[int]) -> str:
    """Where a nudge about these items leads."""
    return (
        Item.objects.only("public_id").get(pk=ids[0]).get_absolute_url()
        if len(ids) == 1
        else reverse("inbox")
    )


def channels_of(person: Person) -> QuerySet[Channel]:
    """Oldest first, each with the time of its last nudge."""
    latest = Nudge.objects.filter(channel=OuterRef("pk")).order_by("-pk").values("sent_at")[:1]
    return person.channels.annotate(last_nudge_at=Subquery(latest)).order_by("pk")


def channels_to_look_at(now: datetime) -> QuerySet[Channel]:
    return Channel.objects.filter(stirred=True, gone=False, not_before__lte=now, person__is_active=True)


def outbox(channel: Channel) -> QuerySet[Item]:
    """Items that this channel has yet to announce. One that is presented or withdrawn drops out."""
    told = Nudge.items.through.objects.filter(
        item=OuterRef("pk"), nudge__channel=channel, nudge__sent_at__gte=OuterRef("marks__asking_since")
    )
    asking = items().filter(marks__person=channel.person_id, marks__asking_since__isnull=False)
    return asking.filter(~Exists(told), marks__cleared_at=None)
