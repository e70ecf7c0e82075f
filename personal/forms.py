"""The forms of the personal pages, after the fields and helpers that both apps' forms share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting
from django.utils import timezone

from personal.inputs.memories import MAX_BYTES
from personal.models import Belief, Declaration, Permission, Source
from personal.models.people import zone_names
from personal.models.sources import SYSTEM_ONLY
from personal.rules.refusal import NotFound, Refusal
from personal.rules.resolutions import Resolution
from personal.rules.scopes import EVERYTHING, MAX_LENGTH, clean_scope
from personal.rules.statements import MAX_TEXT, STANDING, Statement
from personal.rules.times import read_time, wall_clock
from personal.services.sources import DEFAULT_PERMISSIONS, MAX_NAME


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


@contextmanager
def showing_refusals(form: forms.BaseForm) -> Iterator[None]:
    """Turn a service's refusal into an error beside its field, so that nothing typed is lost."""
    try:
        yield
    except NotFound:
        raise
    except Refusal as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, refusal.detail)


@contextmanager
def as_validation_error() -> Iterator[None]:
    """For a field that is read by one of the rules."""
    try:
        yield
    except Refusal as refusal:
        raise forms.ValidationError(refusal.detail) from None


class ScopeField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        options.setdefault(
            "help_text", "Such as work or work:search, which covers all below it. * is everything."
        )
        widget = forms.TextInput({"autocapitalize": "none", "spellcheck": "false"})
        super().__init__(**{"max_length": MAX_LENGTH, "widget": widget, **options})

    def clean(self, value: Any) -> str:
        typed = super().clean(value)
        with as_validation_error():
            return clean_scope(typed) if typed else ""


class ZoneField(forms.ChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__(
            label="Time zone",
            choices=lambda: [(name, name.replace("_", " ")) for name in zone_names()],
            **options,
        )


# A page of ticks stays well below the number of fields that Django takes in one form.
BATCH_SIZE = 200


class ActForm(forms.Form):
    """What every act on a belief posts: the revision that its page showed."""

    seen = forms.IntegerField(required=False, widget=forms.HiddenInput)


class ApproveForm(ActForm):
    until = forms.CharField(required=False)

    def clean_until(self) -> datetime | None:
        """The end of that day, where the person is."""
        if "until" not in self.data:
            return None
        if not (typed := self.cleaned_data["until"]):
            raise forms.ValidationError("Give the last day that it should hold. Nothing was approved.")
        zone = timezone.get_current_timezone()
        with as_validation_error():
            day = read_time(typed, zone, "until").astimezone(zone).date()
        return wall_clock(day + timedelta(days=1), time.min, zone)


RECORD_ID = r"\A(rule|inf)-[0-9]{1,9}\Z"


class BesideForm(forms.Form):
    """The record on the same subject that accepting a proposal replaces, or leaves in force."""

    replaces = forms.RegexField(RECORD_ID, required=False)
    keeps = forms.RegexField(RECORD_ID, required=False)


class PairForm(forms.Form):
    one = forms.RegexField(RECORD_ID)
    other = forms.RegexField(RECORD_ID)
    keep = forms.ChoiceField(choices=[(each, each) for each in ("one", "other", "both")])


class UndoForm(forms.Form):
    """Beliefs, each with the revision that Undo is meant for, such as `inf-003:2 inf-004:2`."""

    items = forms.RegexField(r"\A(inf-[0-9]{1,9}:[0-9]{1,9}( |\Z))+\Z", max_length=BATCH_SIZE * 24)

    @staticmethod
    def items_for(beliefs: Iterable[Belief]) -> str:
        return " ".join(f"{belief}:{belief.revision}" for belief in beliefs)

    def clean_items(self) -> dict[int, int]:
        pairs = (each.removeprefix("inf-").split(":") for each in self.cleaned_data["items"].split())
        return {int(number): int(revision) for number, revision in pairs}


class EraseForm(ActForm):
    block = forms.BooleanField(required=False)
    # The ids of the other records that the page offered to erase with it.
    also = forms.CharField(required=False)


class NumbersField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[int]:
        number = forms.IntegerField(min_value=1, max_value=999_999_999)
        return [number.clean(each) for each in value or []]


class BatchForm(forms.Form):
    ticked = NumbersField(required=False)
    scope = ScopeField(
        label="Keep them under the scope",
        required=False,
        help_text="Such as work, or * for everywhere. Left empty, each keeps the scope shown beside it.",
    )


Kind = Declaration.Kind
KINDS = [
    (Kind.STANDING, "Standing rule: how I generally want things"),
    (Kind.OVERRIDE, "Override: for now, and ahead of my standing rules"),
    (Kind.BOUNDARY, "Boundary: hold off, and let no new item there interrupt me"),
    (Kind.REQUIREMENT, "Requirement: ahead of all else, such as an accessibility need"),
]


class LocalTimeField(forms.DateTimeField):
    """Read like any time in Tactful, so an hour that the clocks repeat or skip is no error."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")

    def to_python(self, value: Any) -> datetime | None:
        with as_validation_error():
            return read_time(value, timezone.get_current_timezone(), "") if value else None


class RuleForm(forms.Form):
    text = forms.CharField(
        label="What agents should know",
        max_length=MAX_TEXT,
        widget=forms.Textarea({"rows": 2, "dir": "auto"}),
    )
    scope = ScopeField(initial=EVERYTHING)
    kind = forms.ChoiceField(choices=KINDS, initial=STANDING, widget=forms.RadioSelect)
    ends_at = LocalTimeField(
        label="Until",
        required=False,
        help_text="A boundary or an override needs an end. Others may have one.",
    )
    depth = forms.ChoiceField(
        label="Show new items there at least as",
        required=False,
        choices=[("", "My watch decides"), *((each.value, each.value.capitalize()) for each in Resolution)],
        help_text="Source is the whole text.",
    )

    def statement(self) -> Statement:
        return Statement(**self.cleaned_data)


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=200)

    def words(self) -> str:
        return str(self.cleaned_data["q"]) if self.is_valid() else ""


class PreviewForm(forms.Form):
    scope = ScopeField(required=False, help_text="Such as work or work:search. Empty is the same as *.")


class ObservingForm(forms.Form):
    on = forms.BooleanField(required=False)


class SourceForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME, help_text="Shown beside everything it sends.")
    scope = ScopeField(initial="*")
    permissions = forms.MultipleChoiceField(
        label="It may", required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, *args: Any, kind: str, **options: Any) -> None:
        super().__init__(*args, **options)
        offered = [each for each in Permission if kind == Source.Kind.SYSTEM or each not in SYSTEM_ONLY]
        field: Any = self.fields["permissions"]
        field.choices = [(each.value, f"{each.label} ({each.value})") for each in offered]
        field.initial = DEFAULT_PERMISSIONS[kind]


class NameForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME)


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
