from django.utils import timezone

from personal.rules.refusal import Refusal
from radar.integrations.nudges import notify
from radar.models import Channel
from radar.queries.nudges import nudge_link
from radar.services.nudges import claim_nudge, record_failure, record_nudge
from radar.services.push import push_nudge


def send_nudge(channel: Channel) -> None:
    claim = claim_nudge(channel=channel, now=timezone.now())
    if claim is None:
        return
    fault = ""
    try:
        if claim.channel.is_device:
            push_nudge(channel=claim.channel, message=claim.message, now=timezone.now())
        else:
            fault = notify.send(
                claim.channel.url,
                title=claim.message.title,
                lines=claim.message.lines,
                link=nudge_link(claim.message.path),
                priority=claim.message.priority,
                allow_private=claim.channel.person.is_staff,
            )
    except Refusal as refusal:
        record_failure(claim=claim, fault=refusal.detail, now=timezone.now())
    else:
        record_nudge(claim=claim, fault=fault, now=timezone.now())
