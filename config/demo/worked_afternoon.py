"""`tactful demo radar`: five items arrive during a meeting. Every result is read back from the database."""

import secrets
from collections.abc import Iterator
from datetime import UTC, datetime, time

from django.urls import reverse
from django.utils import timezone

from config.demo import papers
from config.demo.script import Sender, Visitor, scripted_time, upload_calendar
from personal.models import Person
from radar.accounts.opening import open_account
from radar.items.judging import watches_of
from radar.items.queries import feedback_on, items_of, model_receipts_of
from radar.models import Feedback, Item
from radar.models.decisions import in_short
from radar.rules.intervals import Interval
from radar.schedule.context import arrange_day
from radar.watches.editing import remove_watch

INTRODUCTION = """\
The worked afternoon. The items and the model are scripted; the services and the page view are real.
It is 14:40 UTC, a meeting ends at 15:30, the one digest is at 09:00, and every deadline is 18:00.
A model reads `contradiction` during the meeting. When the meeting has ended, the inbox is opened.
"""


def run() -> Iterator[str]:
    yield INTRODUCTION
    items = {item.key: item for item in items_of(_play()).order_by("pk")}
    for key, item in items.items():
        yield f"attn:{key} " + "  ->  ".join(map(in_short, item.decision.revisions()))
        if item.decision.withheld:
            yield from (f"  withheld: {reason['text']}" for reason in item.decision.reasons)
    yield from _account_of(items["contradiction"])


def _play() -> Person:
    today = timezone.now().date()

    def at(hour: int, minute: int = 0) -> datetime:
        return datetime.combine(today, time(hour, minute), UTC)

    with scripted_time(at(14, 40)) as clock:
        person = open_account(name="ada", password=secrets.token_urlsafe(), now=clock.now)
        arrange_day(
            by=person, timezone="UTC", digest_times=[time(9)], free_without_calendar=False, now=clock.now
        )
        upload_calendar(person, [Interval(at(14, 30), at(15, 30))])
        remove_watch(watch=watches_of(person).get(), by=person, now=clock.now)
        papers.watch_the_protocol(person)
        rule = Sender(person, "citation-rule", "system", ["submit", "bridge"])
        model = Sender(person, "model", "model", ["read"])

        sent = {
            paper["key"]: rule.post("items", **paper, acts_by=at(18))["id"]
            for paper in (papers.CONTRADICTION, papers.LOSSY, papers.MECHANISM, papers.PREPRINT, papers.DECOY)
        }
        clock.pass_until(at(15), person)
        model.post(f"items/{sent['mechanism']}/bridge", **papers.MODELS_BRIDGE)
        model.get(f"items/{sent['contradiction']}")
        clock.pass_until(at(15, 35), person)
        Visitor(person).open(reverse("inbox"))
    return person


def _account_of(item: Item) -> Iterator[str]:
    yield f"\nWhy {item.key} waited (r1):"
    for reason in item.decision.revisions()[0].reasons:
        yield "[{dimension} · {origin} · {ref}] {text}".format_map(reason)
    yield f"\nWhat the records of {item.key} show:"
    yield f"model receipt shows presentation: {str(model_receipts_of(item).get().shows_presentation).lower()}"
    yield f"human receipt shows presentation: {str(item.human_receipts.get().shows_presentation).lower()}"
    for question in Feedback.QUESTIONS:
        yield f"{question}: {getattr(feedback_on(item), question)}"
