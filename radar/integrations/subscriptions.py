"""What calendars and feeds share: a form for a link or a file, and the record of a failed poll."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from personal.rules.refusal import Refusal
from radar.integrations.fetch import MAX_BYTES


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


@contextmanager
def recording_failures(record: Callable[[str], None]) -> Iterator[None]:
    """Record any failure of a poll, even a bug of ours, so that stale data never looks up to date."""
    try:
        yield
    except Refusal as refusal:
        record(refusal.detail)
    except Exception:
        record("Tactful failed while reading it. The server's log has the cause.")
        raise
