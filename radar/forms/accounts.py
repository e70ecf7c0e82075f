from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.forms import UsernameField
from django.http import HttpRequest

from personal.forms import ZoneField
from radar.models import Retention


class FirstRunForm(forms.Form):
    username = UsernameField(
        label="Name",
        max_length=150,
        help_text="What you sign in with: one word, with no spaces.",
        widget=forms.TextInput({"autofocus": True}),
    )
    password = forms.CharField(
        strip=False,
        help_text="At least 8 characters.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    timezone = ZoneField(initial="UTC", widget=forms.Select({"data-guess-zone": True}))
    free_without_calendar = forms.BooleanField(
        label="Without a calendar, count me as free",
        required=False,
        initial=True,
        help_text="Otherwise items wait for a digest until you connect a calendar.",
    )


class PasswordForm(forms.Form):
    """Asks for the password again, before an act that a borrowed browser shouldn't be enough for."""

    wrong = "That isn't your password."

    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, data: Any, request: HttpRequest) -> None:
        super().__init__(data)
        self.request = request

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        # As when signing in, so that wrong guesses count towards the lock-out.
        if not authenticate(self.request, username=self.request.user.get_username(), password=password):
            raise forms.ValidationError(self.wrong)
        return password


class DeleteAccountForm(PasswordForm):
    wrong = "That isn't your password, so nothing was deleted."


class RetentionForm(forms.ModelForm):
    class Meta:
        model = Retention
        fields = ("item_days", "plan_days")
        help_texts = {
            "item_days": "Those that are done, withdrawn, withheld or lapsed, with their history.",
            "plan_days": "A plan records which rules an agent was given. Its latest in each scope stays, "
            "and so does the count of who used each rule.",
        }
