"""What calendars and feeds share: a form, the fetch of a poll, and the record of its failure."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from personal.rules.refusal import Refusal
from radar.integrations.errors import StatusRefusal
from radar.integrations.fetch import MAX_BYTES, Download, fetch, fetch_if_changed
from radar.models import Calendar, Feed
from radar.rules.polling import UNSTATED, Retry, Version


class LinkOrFileForm(forms.Form):
    url = forms.CharField(
        label="Link",
        required=False,
        widget=forms.TextInput({"autocomplete": "off", "inputmode": "url", "spellcheck": "false"}),
    )
    file = forms.FileField(required=False)

    def clean_file(self) -> UploadedFile | None:
        file: UploadedFile | None = self.cleaned_data["file"]
        if file and (file.size or 0) > MAX_BYTES:
            raise forms.ValidationError("The file is larger than the limit of 20 MB.")
        return file

    def clean(self) -> dict[str, Any]:
        if not self.errors and bool(self.cleaned_data["url"]) == bool(self.cleaned_data["file"]):
            raise forms.ValidationError("Give either a link or a file.")
        return self.cleaned_data


def fetch_again(polled: Calendar | Feed, known: Version, timeout: float) -> Download | None:
    """What is at its latest address, or None if that is still the `known` version."""
    allow_private = polled.person.is_staff
    try:
        file = fetch_if_changed(polled.address, known, allow_private=allow_private, timeout=timeout)
    except StatusRefusal as refusal:
        if polled.moved_to and refusal.http_status in (401, 403, 404):
            # Some servers call a redirect permanent when it leads to a link that expires.
            with suppress(Refusal):
                return fetch(polled.url, allow_private=allow_private, timeout=timeout)
        raise
    return file and replace(file, moved_to=file.moved_to or polled.moved_to)


@contextmanager
def recording_failures(record: Callable[[str, Retry], None]) -> Iterator[None]:
    """Record any failure of a poll, even a bug of ours, so that stale data never looks up to date."""
    try:
        yield
    except Refusal as refusal:
        record(refusal.detail, refusal.retry if isinstance(refusal, StatusRefusal) else UNSTATED)
    except Exception:
        record("Tactful failed while reading it. The server's log has the cause.", UNSTATED)
        raise
