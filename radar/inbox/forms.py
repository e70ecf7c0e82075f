from typing import Any

from django import forms

from radar.models import Bridge, Feedback


class ReplyForm(forms.Form):
    """The service checks the answer, which is kept as it was typed."""

    reply = forms.CharField(strip=False, required=False)
    chosen = forms.BooleanField(required=False)

    def clean_reply(self) -> str:
        """Ticked choices stand one on a line. A browser sends each line break as two characters."""
        sent: Any = self.data
        typed = str(self.cleaned_data["reply"]).replace("\r\n", "\n")
        return "\n".join(filter(None, [*sent.getlist("ticked"), typed]))


class PageOfListForm(forms.Form):
    """Where a later page of one of the inbox's lists starts."""

    after = forms.SlugField(max_length=20, required=False)
    # Opens one source's fold.
    source = forms.IntegerField(required=False, min_value=1, max_value=10**9)
    # In Unix time. What has asked for attention since then is put on top.
    since = forms.IntegerField(required=False, min_value=0, max_value=10**11)
    # The sources that the first page put last, so that every page is cut from one order.
    floods = forms.RegexField(r"^[0-9]{1,9}(-[0-9]{1,9})*$", max_length=1000, required=False)

    def clean_floods(self) -> list[int]:
        return [int(source) for source in self.cleaned_data["floods"].split("-") if source]


class FoldForm(forms.Form):
    """The latest item of a fold, which names its source and where it ended, and when its page was made."""

    latest = forms.SlugField(max_length=20)
    seen_at = forms.DateTimeField(required=False)


class LaterForm(forms.Form):
    until = forms.CharField(max_length=40, error_messages={"required": "Choose a time first."})


class ItemsForm(forms.Form):
    """Several items' ids, with spaces between."""

    items = forms.CharField(max_length=2000, error_messages={"required": "No item was named."})

    def clean_items(self) -> list[str]:
        return str(self.cleaned_data["items"]).split()


class FeedbackForm(forms.Form):
    noticed = forms.ChoiceField(choices=Feedback.Answer.choices, required=False)
    used = forms.ChoiceField(choices=Feedback.Answer.choices, required=False)
    helpful = forms.ChoiceField(choices=Feedback.Answer.choices, required=False)


class BridgeForm(forms.Form):
    relation = forms.ChoiceField(
        label="This item", choices=[(each.value, f"{each.label} my claim") for each in Bridge.Relation]
    )
    argument = forms.CharField(label="Because", max_length=Bridge.MAX_ARGUMENT)
