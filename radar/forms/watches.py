import re
from typing import Any

from django import forms

from personal.forms import ScopeField
from radar.forms.context import DurationField
from radar.models import Item, Watch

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
