"""How soon after a meeting ends the clock has revised everything that waited for it."""

import os
import time
from datetime import timedelta

from django.test import override_settings
from django.utils import timezone

from personal.accounts.sources import add_source
from radar.items.submitting import submit_items
from radar.models import Decision, Schedule
from radar.rules.context import Fact, Key, Origin
from radar.rules.submissions import Submission
from radar.schedule.context import post_facts
from tests.benchmarks.speed.harness import MESSAGE, Http, installed, person_with_source, row, seconds
from tests.server import wait_for


def _release(people, within):
    with installed() as tactful:
        ends = timezone.now() + timedelta(seconds=8 + people / 4)
        for number in range(people):
            source, now = person_with_source(f"person{number}")[0], timezone.now()
            meeting = Fact(Key.CALENDAR_STATE, "in_meeting", Origin.OBSERVED_CONTEXT, "meeting", now, ends)
            post_facts(source=source, facts=[meeting], now=now)
            item = Submission(text=MESSAGE, acts_within=timedelta(minutes=20))
            submit_items(source=source, submissions=[item] * 100, now=now)
        tactful.start()
        assert timezone.now() < ends, "setting up took longer than the meeting"
        # People are caught up in order, each in one transaction, so the last decision tells of them all.
        last = Decision.objects.filter(pk=people * 100, mode="NOW")
        wait_for(last.exists, "the release", seconds=120)
        taken = (timezone.now() - ends).total_seconds()
        assert Decision.objects.filter(revision=2, mode="NOW").count() == people * 100
    row(
        f"A meeting ends with {people * 100:,} decisions waiting",
        f"all revised {taken:.1f} s later",
        taken <= within,
    )


def release():
    _release(people=100, within=8)
    _release(people=1, within=1)


def backlog():
    """One source's backlog is released while another keeps sending. BACKLOG_ITEMS sets a smaller one."""
    count = int(os.environ.get("BACKLOG_ITEMS", "100000"))
    with installed() as tactful, override_settings(MAX_OPEN_ITEMS="off"):
        (source, token), now = person_with_source(), timezone.now()
        _, other_token = add_source(person=source.person, name="other", kind="model", now=now)
        ends = now + timedelta(hours=1)
        meeting = Fact(Key.CALENDAR_STATE, "in_meeting", Origin.OBSERVED_CONTEXT, "meeting", now, ends)
        post_facts(source=source, facts=[meeting], now=now)
        item = Submission(text=MESSAGE, acts_within=timedelta(hours=2), skip_digest=True)
        for _ in range(count // 500):
            submit_items(source=source, submissions=[item] * 500, now=timezone.now())
        tactful.start()

        other, waits, started = Http.with_token(tactful.port, other_token), [], time.perf_counter()
        free = {"facts": [{"key": "calendar_state", "value": "free", "ref": "meeting"}]}
        Http.with_token(tactful.port, token).send("/api/v1/context/", free)
        while Schedule.objects.exclude(backlog_at=None).exists():
            waits.append(
                seconds(lambda: other.send("/api/v1/items/", {"text": MESSAGE, "acts_within": "5m"}))
            )
            time.sleep(0.25)
        taken, memory = time.perf_counter() - started, tactful.peak_memory()
        assert Decision.objects.filter(item__source=source, revision=2, mode="NOW").count() == count
    row(
        f"A meeting ends with {count:,} of one source's items waiting",
        f"all revised in {taken:.1f} s within {memory:.0f} MB; another's item in {max(waits):.2f} s",
        memory < 250 and max(waits) <= 1,
    )
