from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone

from personal.core.forms import ScopeField, showing_refusals
from personal.core.pages import PersonRequest, posted
from personal.core.repeats import on_repeat
from personal.importing.imports import import_file
from personal.importing.memories import MAX_BYTES, MAX_ENTRIES
from personal.rules.scopes import EVERYTHING


class ImportForm(forms.Form):
    pasted = forms.CharField(
        label="Paste them", required=False, strip=False, widget=forms.Textarea({"rows": 8, "dir": "auto"})
    )
    file = forms.FileField(label="Or choose a file", required=False, allow_empty_file=True)
    scope = ScopeField(initial=EVERYTHING)

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("file") and self.cleaned_data.get("pasted", "").strip():
            raise forms.ValidationError("Paste memories or choose a file, not both at once.")
        return self.cleaned_data

    def memories(self) -> bytes:
        file, pasted = self.cleaned_data["file"], self.cleaned_data["pasted"]
        return bytes(file.read(MAX_BYTES + 1) if file else pasted.encode())


def import_page(request: PersonRequest) -> HttpResponse:
    form = ImportForm(posted(request), request.FILES or None)
    if form.is_valid():
        with showing_refusals(form):
            report = import_file(
                person=request.user,
                data=form.memories(),
                scope=form.cleaned_data["scope"],
                now=timezone.now(),
            )
            on_repeat(request, go_to=f"{reverse('together')}?imported", say=str(report))
            # In the reply itself, since a redirect would mean storing the lines that were refused.
            return render(request, "personal/importing/imported.html", {"report": report})
    return render(request, "personal/importing/import.html", {"form": form, "limit": MAX_ENTRIES})
