"""How soon after a meeting ends the clock has revised everything that waited for it."""

from datetime import timedelta

from django.utils import timezone

from radar.models import Decision
from radar.rules.context import Fact, Key
from radar.rules.reasons import Origin
from radar.rules.submissions import Submission
from radar.services.context import post_facts
from radar.services.items import submit_items
from tests.benchmarks.speed.harness import MESSAGE, installed, person_with_source, row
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
