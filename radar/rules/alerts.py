"""A monitor's alerts. A fingerprint names an alert, and with a start time it names one firing."""

from dataclasses import dataclass
from datetime import UTC, datetime

from personal.rules.refusal import Refusal
from personal.rules.times import read_time, write_time
from radar.rules.submissions import Submission


def key_of(fingerprint: str, started: datetime | None) -> str:
    return f"{fingerprint}@{write_time(started)}" if started else fingerprint


def firing_of(key: str) -> tuple[str, datetime | None]:
    """The fingerprint and the start that a key was made of."""
    fingerprint, _, started = key.rpartition("@")
    try:
        return (fingerprint, read_time(started, UTC, "key")) if fingerprint else (key, None)
    except Refusal:
        return key, None


@dataclass(frozen=True)
class Alert:
    """One firing of a monitor's alert, named by its submission's key."""

    submission: Submission
    resolved: bool
    # Without the time at which it started, a key can't tell a repeat from the next firing.
    dated: bool
    ended: datetime | None = None

    def over_before(self, now: datetime) -> datetime | None:
        """Every firing of this alert that started before then is over.

        A resolution needn't name the start that its firing had: the alert may have fired again unreported,
        and Grafana may give the end as the start.
        """
        _, started = firing_of(self.submission.key)
        if not self.resolved:
            return started
        return max(filter(None, [started, self.ended]), default=now)
