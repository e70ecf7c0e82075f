from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from personal.forms import ScopeField
from personal.services import sources
from radar.integrations.fetch import MAX_BYTES
from radar.models import Item
from radar.services import calendars


class SecretLinkInput(forms.TextInput):
    """A form that is turned back doesn't repeat the link."""

    def __init__(self) -> None:
        super().__init__({"autocomplete": "off", "inputmode": "url", "spellcheck": "false"})

    def format_value(self, value: Any) -> None:
        return None


class LinkOrFileForm(forms.Form):
    url = forms.CharField(label="Link", required=False, widget=SecretLinkInput)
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


class CalendarForm(LinkOrFileForm):
    name = forms.CharField(max_length=calendars.MAX_NAME, required=False, help_text="Optional, such as Work.")

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["url"].help_text = "Fetched every five minutes. Only the busy times are kept."
        self.fields["file"].label = "Or an .ics file"
        self.fields["file"].help_text = "Up to 20 MB. It is kept whole, and doesn't follow later changes."


class WhatCountsForm(forms.Form):
    tentative_is_busy = forms.BooleanField(label="Count tentative events as meetings", required=False)
    email = forms.EmailField(
        label="Your e-mail address in invitations",
        max_length=254,
        required=False,
        help_text="A meeting that this address has declined leaves you free. Nothing is sent to it.",
    )


class FeedTermsForm(forms.Form):
    scope = ScopeField(initial="feeds", help_text="The watch that covers this scope judges its entries.")
    evidence_standing = forms.ChoiceField(
        choices=Item.EvidenceStanding.choices,
        initial=Item.EvidenceStanding.UNKNOWN,
        help_text="Your word on what it publishes. Tactful doesn't check it.",
    )


class NewFeedsForm(FeedTermsForm, LinkOrFileForm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["url"].help_text = "Of an RSS, Atom or JSON feed."
        self.fields["file"].label = "Or an OPML file"
        self.fields["file"].help_text = "As your feed reader exports it."


class FeedForm(FeedTermsForm):
    name = forms.CharField(max_length=sources.MAX_NAME, help_text="Shown beside each of its entries.")

    field_order = ["name"]
