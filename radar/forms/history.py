from datetime import date
from typing import Any

from django import forms

from personal.forms import ScopeField
from personal.models import Person, Source
from personal.rules.times import YEARS
from radar.queries.history import OUTCOMES, Search


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"})

    def validate(self, value: date | None) -> None:
        super().validate(value)
        if value and value.year not in YEARS:
            raise forms.ValidationError(f"Give a year from {YEARS[0]} to {YEARS[-1]}.")


class HistoryForm(forms.Form):
    words = forms.CharField(
        required=False,
        max_length=200,
        widget=forms.SearchInput({"placeholder": 'Words, or "a phrase"', "aria-label": "Words"}),
    )
    source = forms.ModelChoiceField(Source.objects.none(), required=False, empty_label="Any")
    scope = ScopeField(required=False, help_text="")
    outcome = forms.ChoiceField(
        required=False, choices=[("", "Any"), *((name, each.label) for name, each in OUTCOMES.items())]
    )
    since = DayField(label="From", required=False)
    until = DayField(label="To", required=False)

    def __init__(self, *args: Any, person: Person, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["source"].queryset = person.sources.order_by("name")  # type: ignore[attr-defined]

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error("until", "This is before the first day.")

    def filters(self) -> list[forms.BoundField]:
        return [field for field in self if field.name != "words"]

    def filtered(self) -> bool:
        return any(field.data for field in self.filters())

    def search(self) -> Search:
        return Search(**self.cleaned_data)


class WeekForm(forms.Form):
    of = DayField(required=False)
