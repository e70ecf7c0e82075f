"""From a calendar's link or file to its stored intervals. The slow part runs outside any transaction."""

from urllib.parse import urlsplit

from django.utils import timezone

from personal.models import Person
from radar.calendars.reader import read_calendar
from radar.calendars.storing import (
    Expansion,
    add_calendar,
    claim_calendar,
    draft_calendar,
    record_calendar_failure,
    record_reading,
)
from radar.models import Calendar
from radar.outbound.addresses import check_url
from radar.outbound.fetch import PAGE_TIMEOUT, POLL_TIMEOUT, Download, fetch
from radar.outbound.polling import fetch_again, recording_failures
from radar.rules.polling import Version, window


def add_link(*, person: Person, url: str, name: str = "") -> Calendar:
    """Read it first, so that a bad link is refused while the person is there to fix it."""
    link = check_url(url, allow_private=person.is_staff)
    draft = draft_calendar(person=person, name=name or urlsplit(link).hostname or "", url=link)
    # The link as it was typed, since a failure is explained differently for webcal://.
    expansion = _expand(draft, fetch(url, allow_private=person.is_staff, timeout=PAGE_TIMEOUT))
    return add_calendar(draft=draft, upload=None, expansion=expansion, now=timezone.now())


def add_upload(*, person: Person, content: bytes, name: str) -> Calendar:
    draft = draft_calendar(person=person, name=name)
    expansion = _expand(draft, Download(content))
    return add_calendar(draft=draft, upload=content, expansion=expansion, now=timezone.now())


def sync_calendar(calendar: Calendar, *, timeout: float = POLL_TIMEOUT) -> None:
    """Poll it once, unless another poll is under way."""
    if not claim_calendar(calendar=calendar, now=timezone.now()):
        return
    with recording_failures(
        lambda fault, retry: record_calendar_failure(
            calendar=calendar, fault=fault, retry=retry, now=timezone.now()
        )
    ):
        changed = _changed(calendar, timeout)
        expansion = _expand(calendar, changed) if changed else None
        record_reading(calendar=calendar, expansion=expansion, now=timezone.now())


def _changed(calendar: Calendar, timeout: float) -> Download | None:
    if not calendar.url:
        return Download(bytes(calendar.file.content))
    # The file isn't kept, so once the period to read has moved on, it must be fetched in full.
    known = calendar.version if calendar.read_until == window(timezone.now()).end else Version()
    return fetch_again(calendar, known, timeout)


def _expand(calendar: Calendar, file: Download) -> Expansion:
    span = window(timezone.now())
    reading = read_calendar(
        file.body,
        zone=calendar.timezone,
        start=span.start,
        end=span.end,
        tentative_is_busy=calendar.tentative_is_busy,
        addresses=[calendar.email] if calendar.email else [],
    )
    return Expansion(reading.intervals, reading.faults, span.end, file.version, file.moved_to)
