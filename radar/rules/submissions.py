"""An item as a sender gives it, whichever way it comes in."""

from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from typing import Any

from personal.rules.checksums import digest
from personal.rules.display.characters import Style
from personal.rules.refusal import Refusal
from radar.rules.resolution import Check, Rendering, check_renderings, validate
from radar.rules.units import Unit

MAX_BATCH = 500


@dataclass(frozen=True)
class BridgeSubmission:
    relation: str
    tracked_scope: str = ""
    argument: str = ""


@dataclass(frozen=True, kw_only=True)
class Submission:
    text: str
    format: str = ""
    key: str = ""
    title: str = ""
    url: str = ""
    scope: str | None = None
    acts_by: datetime | None = None
    acts_within: timedelta | None = None
    # False where a sender says outright that there is no deadline.
    takes_default_deadline: bool = True
    non_interruptive: bool = False
    delay_exceeds_interruption: bool = False
    evidence_standing: str = "unknown"
    published_at: datetime | None = None
    valid_until: datetime | None = None
    claim_scope: str = ""
    choices: tuple[str, ...] = ()
    units: tuple[Unit, ...] = ()
    renderings: tuple[Rendering, ...] = ()
    bridge: BridgeSubmission | None = None
    # None stands for: if it has choices and a deadline.
    awaits_reply: bool | None = None
    skip_digest: bool = False
    thread: str = ""
    also_in_terminal: bool = False
    tags: tuple[str, ...] = ()
    listens: str = ""
    # For an item of a run.
    run_id: int | None = None
    kind: str = ""
    details: dict[str, Any] = field(default_factory=dict)
    # Run here, because checking a long item takes too long to do under its person's lock.
    checks: tuple[Check, ...] = field(init=False, default=(), compare=False)

    def __post_init__(self) -> None:
        if not self.text.strip():
            raise Refusal("INVALID_FIELD", "An item needs some text.", "text")
        if self.acts_by and self.acts_within:
            raise Refusal("INVALID_FIELD", "Give acts_by or acts_within, not both.", "acts_within")
        if self.units or self.renderings:
            validate(self.text, self.units, self.renderings)
            style = Style(self.format, question=bool(self.choices or self.awaits_reply))
            object.__setattr__(
                self, "checks", check_renderings(self.text, self.units, self.renderings, style)
            )

    def deadline(self, now: datetime) -> datetime | None:
        return now + self.acts_within if self.acts_within else self.acts_by

    def digest(self, salt: str) -> str:
        """Equal for a retry, although its `acts_within` ends later."""
        sent = {name: value for name, value in asdict(self).items() if value and name != "checks"}
        return digest([salt, sent])
