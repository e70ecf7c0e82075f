import calendar
from collections.abc import Sequence
from datetime import time, timedelta
from typing import Any

from django import forms

from personal.core.forms import DurationField, ZoneField
from radar.rules.routine import QuietHours
from radar.schedule.clock_times import read_periods, read_times, write_period


class DeclarationForm(forms.Form):
    lasts = DurationField(required=False)


class DayForm(forms.Form):
    timezone = ZoneField()
    digest_times = forms.CharField(
        max_length=100,
        help_text="One to six times a day, with commas between. What isn't pressing waits for one.",
    )
    free_without_calendar = forms.BooleanField(label="Without a calendar, count me as free", required=False)

    def clean_digest_times(self) -> list[time]:
        return read_times(self.cleaned_data["digest_times"])


class AgentsForm(forms.Form):
    terminal_grace = forms.IntegerField(
        label="Seconds to leave for the terminal",
        min_value=0,
        max_value=3600,
        help_text=(
            "What a coding agent also shows in its terminal isn't nudged for this long, since you may be "
            "about to answer there. While Away is on, there is no such wait."
        ),
    )

    def clean_terminal_grace(self) -> timedelta:
        return timedelta(seconds=self.cleaned_data["terminal_grace"])


class PeriodsField(forms.CharField):
    """`12:00-13:00, 19:00-08:00`, or `all day`."""

    def clean(self, value: Any) -> list[tuple[time, time]]:
        return read_periods(super().clean(value))


class QuietHoursForm(forms.Form):
    every_day = PeriodsField(
        required=False, max_length=100, help_text="Replaces each day below, except those that you change too."
    )

    def __init__(self, *args: Any, week: Sequence[QuietHours], **options: Any) -> None:
        super().__init__(*args, **options)
        for weekday, name in enumerate(calendar.day_name):
            periods = [write_period(hours.start, hours.end) for hours in week if hours.weekday == weekday]
            self.fields[name.lower()] = PeriodsField(
                required=False, max_length=100, initial=", ".join(periods)
            )

    def week(self) -> list[QuietHours]:
        return [
            QuietHours(weekday, start, end)
            for weekday, name in enumerate(calendar.day_name)
            for start, end in self._periods_on(name.lower())
        ]

    def _periods_on(self, day: str) -> list[tuple[time, time]]:
        own: list[tuple[time, time]] = self.cleaned_data[day]
        return own if own and day in self.changed_data else self.cleaned_data["every_day"] or own
