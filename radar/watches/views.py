import re
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from personal.core.forms import DurationField, ScopeField, showing_refusals
from personal.core.pages import PersonRequest, posted
from radar.items.judging import watches_of
from radar.models import Item, Watch
from radar.watches import editing

MAX_TERMS = 50


class TermsField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, max_length=2000, **options)

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        parts = (part.strip().strip('"“”').strip() for part in re.split("[,\n]", super().clean(value)))
        terms = list(dict.fromkeys(filter(None, parts)))
        if len(terms) > MAX_TERMS:
            raise forms.ValidationError(f"Give at most {MAX_TERMS} terms.")
        return terms


class WatchForm(forms.ModelForm):
    CONDITIONS = ("standings", "published_from", "require", "exclude", "default_deadline")
    CLAIM = ("claim_text", "claim_scope", "claim_relation")

    seen = forms.IntegerField(required=False, widget=forms.HiddenInput)
    scope = ScopeField()
    standings = forms.MultipleChoiceField(
        label="Accept only evidence that is",
        choices=Item.EvidenceStanding.choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="As its source states it. Tick none to accept all.",
    )
    published_from = forms.DateField(
        label="Published on or after",
        required=False,
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
        help_text="An item with no date is then withheld.",
    )
    require = TermsField(
        label="Must mention all of", help_text="Whole words or phrases, with commas between."
    )
    exclude = TermsField(label="Must mention none of")
    default_deadline = DurationField(required=False, help_text="For items that bring none, such as 2h or 1d.")

    class Meta:
        model = Watch
        fields = (
            *("scope", "need", "standings", "published_from", "require", "exclude", "default_deadline"),
            *("claim_text", "claim_scope", "claim_relation"),
        )
        labels = {
            "need": "What you need items for",
            "claim_text": "The claim",
            "claim_scope": "The conditions under which it holds",
            "claim_relation": "You are looking for what",
        }
        help_texts = {"need": "No item is shown shorter than this."}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial["seen"] = self.instance.revision

    def accept_latest_revision(self) -> None:
        """The person has been told that the watch changed, so saving this form again is meant."""
        self.data = self.data.copy()  # type: ignore[attr-defined]
        self.data["seen"] = str(self.instance.revision)
        self.add_error(None, "What you typed is still here. Save again to put it in place of that change.")

    def folds(self) -> list[dict[str, Any]]:
        """The optional parts, each open if it holds anything."""
        parts = [("Conditions", self.CONDITIONS), ("Track a claim", self.CLAIM)]
        return [
            {
                "title": title,
                "fields": [self[name] for name in names],
                "open": any(self[name].value() or self[name].errors for name in names),
            }
            for title, names in parts
        ]


@require_safe
def watch_list(request: PersonRequest) -> HttpResponse:
    return render(request, "radar/watches/watches.html", {"watches": watches_of(request.user)})


def watch_page(request: PersonRequest, pk: int | None = None) -> HttpResponse:
    if pk and request.method == "GET" and _was_removed(request, pk):
        messages.info(request, "That watch has been removed.")
        return redirect("watches")
    watch = get_object_or_404(watches_of(request.user), pk=pk) if pk else Watch(person=request.user)
    form = WatchForm(posted(request), instance=watch)
    if form.is_valid():
        with showing_refusals(form):
            editing.save_watch(
                watch=form.instance, by=request.user, seen=form.cleaned_data["seen"], now=timezone.now()
            )
            messages.success(request, f"Saved your {watch}. It judges items from now on.")
            return redirect("watches")
        if watch.pk and form.non_field_errors():
            form.accept_latest_revision()
    return render(request, "radar/watches/watch.html", {"form": form, "watch": watch})


@require_POST
def remove_watch(request: PersonRequest, pk: int) -> HttpResponse:
    watch = get_object_or_404(watches_of(request.user), pk=pk)
    editing.remove_watch(watch=watch, by=request.user, now=timezone.now())
    messages.success(request, f"Removed your {watch}.")
    return redirect("watches")


def _was_removed(request: PersonRequest, pk: int) -> bool:
    return Watch.objects.filter(person=request.user, pk=pk, removed_at__isnull=False).exists()
