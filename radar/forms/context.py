import calendar
import re
from collections.abc import Sequence
from datetime import time, timedelta
from typing import Any

from django import forms

from personal.forms import ZoneField, as_validation_error
from personal.rules.times import read_duration, write_duration
from radar.rules.routine import QuietHours

_CLOCK_TIME = re.compile(r"([0-9]{1,2})(?:[:.]([0-9]{2}))?\s*(am|pm)?", re.IGNORECASE)


def read_clock_time(typed: str) -> time:
    """`17:00`, `17`, `17.30` or `5pm`."""
    if match := _CLOCK_TIME.fullmatch(typed.strip()):
        hour, minute, half = int(match[1]), int(match[2] or 0), (match[3] or "").lower()
        if minute < 60 and (1 <= hour <= 12 if half else (hour, minute) <= (24, 0)):
            return time(hour % 12 + 12 * (half == "pm") if half else hour % 24, minute)
    raise forms.ValidationError(f"“{typed.strip()}” isn't a time of day. Write one such as 09:00 or 17:30.")


def _parts(typed: str) -> list[str]:
    return [part for part in re.split(r"[,;]|\band\b", typed) if part.strip()]


class DurationField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return write_duration(value) if isinstance(value, timedelta) else value

    def clean(self, value: Any) -> timedelta | None:
        typed = super().clean(value)
        with as_validation_error():
            return read_duration(typed, "") if typed else None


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
        return [read_clock_time(part) for part in _parts(self.cleaned_data["digest_times"])]


class PeriodsField(forms.CharField):
    """`12:00-13:00, 19:00-08:00`, or `all day`."""

    def clean(self, value: Any) -> list[tuple[time, time]]:
        return [self._period(part.strip()) for part in _parts(super().clean(value))]

    def _period(self, typed: str) -> tuple[time, time]:
        if typed.lower() == "all day":
            return time.min, time.min
        ends = re.split(r"[-–—]|\bto\b", typed)
        if len(ends) != 2:
            raise forms.ValidationError(
                f"“{typed}” isn't a period. Write one such as 19:00-08:00, or “all day”."
            )
        return read_clock_time(ends[0]), read_clock_time(ends[1])


class QuietHoursForm(forms.Form):
    every_day = PeriodsField(
        required=False, max_length=100, help_text="Fills in each day that you leave empty."
    )

    def __init__(self, *args: Any, week: Sequence[QuietHours], **options: Any) -> None:
        super().__init__(*args, **options)
        for weekday, name in enumerate(calendar.day_name):
            periods = [
                "all day"
                if hours.start == hours.end == time.min
                else f"{hours.start:%H:%M}-{hours.end:%H:%M}"
                for hours in week
                if hours.weekday == weekday
            ]
            self.fields[name.lower()] = PeriodsField(
                required=False, max_length=100, initial=", ".join(periods)
            )

    def week(self) -> list[QuietHours]:
        return [
            QuietHours(weekday, start, end)
            for weekday, name in enumerate(calendar.day_name)
            for start, end in self.cleaned_data[name.lower()] or self.cleaned_data["every_day"]
        ]
