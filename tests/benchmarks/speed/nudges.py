"""How soon after an item falls due a service on loopback has its nudge.

Each of 20 people has a channel, and an item that waits for a meeting's end. The ends are 2.05 s apart, so
they fall at every point between two of the clock's rounds.
"""

import statistics
from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from radar.items.submitting import submit_items
from radar.nudges.channels import add_device
from radar.rules.context import Fact, Key, Origin
from radar.rules.submissions import Submission
from radar.schedule.context import post_facts
from tests.benchmarks.speed.harness import MESSAGE, installed, person_with_source, row
from tests.loopback import http_server
from tests.push_service import PushService
from tests.server import wait_for

PEOPLE = 20
APART = timedelta(seconds=2.05)


def _person_in_a_meeting(name, ends):
    source, now = person_with_source(name)[0], timezone.now()
    meeting = Fact(Key.CALENDAR_STATE, "in_meeting", Origin.OBSERVED_CONTEXT, "meeting", now, ends)
    post_facts(source=source, facts=[meeting], now=now)
    item = Submission(text=MESSAGE, acts_within=timedelta(minutes=20))
    submit_items(source=source, submissions=[item], now=now)
    return source.person


def measure(work, site, add_channel, aim):
    """`add_channel` gives a person a channel that leads to `site`."""
    with installed() as tactful:
        arrivals, accept = [], site.scripts[None]
        site.scripts[None] = lambda handler: (arrivals.append(timezone.now()), accept(handler))
        first = timezone.now() + timedelta(seconds=15)
        ends = [first + number * APART for number in range(PEOPLE)]
        for number, end in enumerate(ends):
            add_channel(_person_in_a_meeting(f"person{number}", end))
        tactful.start()
        assert timezone.now() < first, "setting up took longer than the meeting"
        wait_for(lambda: len(arrivals) == PEOPLE, "the nudges", seconds=120)
    delays = [(arrival - end).total_seconds() for arrival, end in zip(arrivals, ends, strict=True)]
    median = statistics.median(delays)
    row(work, f"median {median:.2f} s, at most {max(delays):.2f}", median < aim)


def nudges():
    with http_server() as site:

        def add_webhook(person):
            person.channels.create(url=f"json://{site.address}", service="JSON", not_before=timezone.now())

        measure("From falling due to a webhook, through Apprise", site, add_webhook, aim=2)


def push():
    with http_server() as site:
        keys = dict(PushService(site).subscription)
        endpoint = keys.pop("endpoint")

        def add_browser(person):
            session = SessionStore()
            session.create()
            device = {"session_key": session.session_key, "endpoint": endpoint, "keys": keys, "name": "Phone"}
            add_device(by=person, **device, now=timezone.now())

        measure("From falling due to the push service", site, add_browser, aim=1)
