"""What a demo is played with: a clock that it sets, and the person and sources as HTTP clients."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any
from unittest.mock import patch

import icalendar
from django.conf import settings
from django.core.management import CommandError
from django.db.models import Min
from django.test import Client
from django.utils import timezone

from personal.accounts.sources import add_source
from personal.models import Person
from radar.calendars.sync import add_upload
from radar.items.catching_up import advance
from radar.models import Schedule
from radar.rules.intervals import Interval

HOST = "127.0.0.1"


class ScriptedTime:
    def __init__(self, now: datetime) -> None:
        self.now = now

    def pass_until(self, moment: datetime, person: Person) -> None:
        """Do the clock's work on the way, at each instant at which it would have."""
        while (wake_at := next_wake(person)) and wake_at <= moment:
            self.now = max(self.now, wake_at)
            advance(person=person, now=self.now)
        self.now = moment


def next_wake(person: Person) -> datetime | None:
    """When the clock next has something to do for this person."""
    rows = (Schedule.objects.filter(person=person), person.inbox_states.exclude(wake_at=None))
    return min(filter(None, (each.aggregate(at=Min("wake_at"))["at"] for each in rows)), default=None)


@contextmanager
def scripted_time(start: datetime) -> Iterator[ScriptedTime]:
    """Services are given `now`. Views ask Django for it, so that one function is all there is to replace."""
    time = ScriptedTime(start)
    with patch.object(timezone, "now", lambda: time.now):
        yield time


class Visitor:
    """The person, signed in, in a browser."""

    def __init__(self, person: Person) -> None:
        self._client = Client(enforce_csrf_checks=True, headers={"Host": HOST})
        self._client.force_login(person, backend="django.contrib.auth.backends.ModelBackend")

    def open(self, page: str) -> None:
        _expect(self._client.get(page), 200)

    def press(self, page: str, button: str, **fields: str) -> None:
        """Open a page, and post the form whose action is `button` below it."""
        self.open(page)
        token = self._client.cookies[settings.CSRF_COOKIE_NAME].value
        _expect(self._client.post(f"{page}{button}/", {"csrfmiddlewaretoken": token, **fields}), 302)


class Sender:
    """A new source, calling the REST API with its token."""

    def __init__(self, person: Person, name: str, kind: str, allow: Sequence[str] | None = None) -> None:
        _, token = add_source(person=person, name=name, kind=kind, permissions=allow, now=timezone.now())
        self._client = Client(headers={"Host": HOST, "Authorization": f"Bearer {token}"})

    def get(self, route: str, **query: Any) -> Any:
        return _expect(self._client.get(f"/api/v1/{route}/", query), 200).json()

    def post(self, route: str, expect: int = 201, /, **body: Any) -> Any:
        response = self._client.post(f"/api/v1/{route}/", body, content_type="application/json")
        return _expect(response, expect).json()


def calendar_file(meetings: Iterable[Interval]) -> bytes:
    calendar = icalendar.Calendar.new()
    for meeting in meetings:
        calendar.add_component(icalendar.Event.new(start=meeting.start, end=meeting.end))
    return bytes(calendar.to_ical())


def upload_calendar(person: Person, meetings: Iterable[Interval]) -> None:
    add_upload(person=person, content=calendar_file(meetings), name="Work")


def _expect(response: Any, status: int) -> Any:
    if response.status_code != status:
        path, answer = response.request["PATH_INFO"], response.content[:300].decode(errors="replace")
        raise CommandError(f"The demo's request to {path} got {response.status_code}: {answer}")
    return response
