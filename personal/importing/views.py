from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone

from personal.core.forms import ScopeField, showing_refusals
from personal.core.pages import PersonRequest, posted
from personal.core.repeats import on_repeat
from personal.importing.documents import Reading
from personal.importing.imports import import_file
from personal.importing.memories import MAX_BYTES, MAX_ENTRIES, can_be_read_either_way
from personal.rules.precedence import MAX_DOCUMENT
from personal.rules.scopes import EVERYTHING


class ImportForm(forms.Form):
    pasted = forms.CharField(
        label="Paste them", required=False, strip=False, widget=forms.Textarea({"rows": 8, "dir": "auto"})
    )
    file = forms.FileField(label="Or choose a file", required=False, allow_empty_file=True)
    scope = ScopeField(initial=EVERYTHING)
    reading = forms.ChoiceField(
        label="Take the text",
        required=False,
        choices=[
            (Reading.AS_FITS, "As it fits"),
            (Reading.WHOLE, "Whole, as one document"),
            (Reading.LINES, "A line at a time"),
        ],
        help_text="A plain list is split into lines. Anything else is kept whole.",
    )
    # The proposals that this import takes the place of: the number of the first, and how many.
    first = forms.IntegerField(required=False, min_value=1, max_value=10**9, widget=forms.HiddenInput)
    count = forms.IntegerField(required=False, min_value=0, max_value=MAX_ENTRIES, widget=forms.HiddenInput)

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
            data, typed = form.memories(), form.cleaned_data
            first = typed["first"] or 1
            report = import_file(
                person=request.user,
                data=data,
                scope=typed["scope"],
                reading=Reading(typed["reading"]),
                instead_of=range(first, first + (typed["count"] or 0)),
                now=timezone.now(),
            )
            then = reverse("review") if report.has_document else f"{reverse('together')}?imported"
            on_repeat(request, go_to=then, say=str(report))
            context = {
                "report": report,
                "then": report.beliefs[0].get_absolute_url()
                if report.has_document and report.added == 1
                else then,
                "scope": typed["scope"],
                "text": data.decode("utf-8-sig") if can_be_read_either_way(data) else "",
            }
            # In the reply itself, since a redirect would mean storing the lines that were refused.
            return render(request, "personal/importing/imported.html", context)
    limits = {"limit": MAX_ENTRIES, "longest": MAX_DOCUMENT}
    return render(request, "personal/importing/import.html", {"form": form, **limits})
