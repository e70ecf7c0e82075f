"""How soon after an item falls due a push service on loopback has its nudge.

Each of 20 people has a device, and a question that waits for a meeting's end. The ends are 1.05 s apart, so
they fall at every point between two of the clock's rounds.
"""

import statistics
from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from radar.rules.context import Fact, Key
from radar.rules.reasons import Origin
from radar.rules.submissions import Submission
from radar.services.channels import add_device
from radar.services.context import post_facts
from radar.services.items import submit_items
from tests.benchmarks.speed.harness import MESSAGE, installed, person_with_source, row
from tests.loopback import http_server
from tests.push_service import PushService
from tests.server import wait_for

PEOPLE = 20


def _person_in_a_meeting(name, ends, service):
    source, now, session = person_with_source(name)[0], timezone.now(), SessionStore()
    session.create()
    keys = dict(service.subscription)
    endpoint = keys.pop("endpoint")
    add_device(
        by=source.person, session_key=session.session_key, endpoint=endpoint, keys=keys, name=name, now=now
    )
    meeting = Fact(Key.CALENDAR_STATE, "in_meeting", Origin.OBSERVED_CONTEXT, "meeting", now, ends)
    post_facts(source=source, facts=[meeting], now=now)
    item = Submission(text=MESSAGE, acts_within=timedelta(minutes=20))
    submit_items(source=source, submissions=[item], now=now)


def push():
    with installed() as tactful, http_server() as site:
        service, arrivals = PushService(site), []
        accept = site.scripts[None]
        site.scripts[None] = lambda handler: (arrivals.append(timezone.now()), accept(handler))
        first = timezone.now() + timedelta(seconds=20)
        ends = [first + timedelta(seconds=1.05 * number) for number in range(PEOPLE)]
        for number, end in enumerate(ends):
            _person_in_a_meeting(f"person{number}", end, service)
        tactful.start()
        assert timezone.now() < first, "setting up took longer than the meeting"
        wait_for(lambda: len(arrivals) == PEOPLE, "the pushes", seconds=90)
        assert len({each.message["path"] for each in service.pushes}) == PEOPLE
    delays = [(arrival - end).total_seconds() for arrival, end in zip(arrivals, ends, strict=True)]
    median = statistics.median(delays)
    row(
        "From falling due to the push service",
        f"median {median:.2f} s, at most {max(delays):.2f}",
        median < 1,
    )
