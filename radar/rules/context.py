"""Context facts, which are declared or observed and never inferred, and the reasons that cite them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo
from enum import StrEnum

from personal.rules.refusal import Refusal
from personal.rules.times import read_end, read_time, write_time

MAX_REF = 200


class Origin(StrEnum):
    DECLARED_POLICY = "declared_policy"
    DECLARED_CONTEXT = "declared_context"
    OBSERVED_CONTEXT = "observed_context"
    SOURCE_FACT = "source_fact"
    COMPUTED_RULE = "computed_rule"
    SUPPLIED_JUDGEMENT = "supplied_judgement"
    MODEL_PROPOSAL = "model_proposal"


@dataclass(frozen=True, slots=True)
class Reason:
    """`text` is a plain sentence. It outlives erasure in the history, so it never quotes a sender."""

    dimension: str
    origin: Origin
    ref: str
    text: str

    def as_json(self) -> dict[str, str]:
        return {"dimension": self.dimension, "origin": self.origin.value, "ref": self.ref, "text": self.text}


class Key(StrEnum):
    CALENDAR_STATE = "calendar_state"
    FOCUS_MODE = "focus_mode"
    DO_NOT_DISTURB = "do_not_disturb"
    NEXT_BREAK_AT = "next_break_at"
    DIGEST_AT = "digest_at"


# The keys with fixed values. Where facts disagree, the earlier value protects the person and wins.
STATES: dict[Key, tuple[str, ...]] = {
    Key.CALENDAR_STATE: ("in_meeting", "unknown", "free"),
    Key.FOCUS_MODE: ("blockers_only", "normal"),
    Key.DO_NOT_DISTURB: ("on", "off"),
}
ORIGINS = (Origin.DECLARED_CONTEXT, Origin.OBSERVED_CONTEXT)


@dataclass(frozen=True, slots=True)
class Fact:
    key: Key
    value: str | datetime
    origin: Origin
    ref: str
    at: datetime
    until: datetime | None = None
    # The source that posted it, if one did.
    by: str = ""

    def as_json(self) -> dict[str, str]:
        return {
            "key": self.key.value,
            "value": self.value if isinstance(self.value, str) else write_time(self.value),
            "origin": self.origin.value,
            # A revision can't be erased, so it never holds a sender's words.
            "ref": "posted" if self.by else self.ref,
            "at": write_time(self.at),
            **({"by": self.by} if self.by else {}),
        }


Context = Mapping[Key, Fact]


def state(context: Context, key: Key) -> str | None:
    fact = context.get(key)
    return fact.value if fact and isinstance(fact.value, str) else None


def time(context: Context, key: Key) -> datetime | None:
    fact = context.get(key)
    return fact.value if fact and isinstance(fact.value, datetime) else None


def read_fact(sent: Mapping[str, object], zone: tzinfo, keys: Collection[Key] = tuple(Key)) -> Fact:
    """A fact as it was sent, or the refusal that names what is wrong with it."""
    if _word(sent.get("key")) not in keys:
        raise Refusal("CONTEXT_KEY_NOT_ALLOWED", f"The key is one of {', '.join(keys)}.", "key")
    key = Key(_word(sent["key"]))

    origin = _word(sent.get("origin"))
    if origin not in ORIGINS:
        detail = f"Context is never inferred: the origin is {' or '.join(ORIGINS)}."
        raise Refusal("CONTEXT_ORIGIN", detail, "origin")

    ref = sent.get("ref")
    if not isinstance(ref, str) or not ref.strip():
        raise Refusal("CONTEXT_NO_REF", "Give a ref: a name for what this fact rests on.", "ref")

    value: str | datetime
    if key in STATES:
        value = _word(sent.get("value"))
        if value not in STATES[key]:
            raise Refusal("CONTEXT_VALUE_NOT_ALLOWED", f"{key} is one of {', '.join(STATES[key])}.", "value")
    else:
        value = read_time(sent.get("value"), zone, "value")

    until = None if sent.get("until") is None else read_end(sent["until"], zone, "until")
    return Fact(key, value, Origin(origin), ref.strip(), read_time(sent.get("at"), zone, "at"), until)


def _word(value: object) -> str:
    return value.strip().lower() if isinstance(value, str) else ""
