"""How short an item may safely be: the lowest rendering at or above the floor that passes four checks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from personal.rules.display.characters import AS_MARKDOWN, Style
from personal.rules.refusal import Refusal
from personal.rules.resolutions import Resolution
from radar.rules.units import Unit, validate_units
from radar.rules.wording import Wording


class Need(StrEnum):
    """What the person means to do with a watch's items."""

    TRIAGE = "triage"
    DECIDE = "decide"
    SAFETY_CLAIM = "safety_claim"
    IMPLEMENT = "implement"
    JUDGE_PROOF = "judge_proof"


FLOORS: dict[Need, Resolution] = {
    Need.TRIAGE: Resolution.GLANCE,
    Need.DECIDE: Resolution.BRIEF,
    Need.SAFETY_CLAIM: Resolution.SUMMARY,
    Need.IMPLEMENT: Resolution.DETAIL,
    Need.JUDGE_PROOF: Resolution.DETAIL,
}


@dataclass(frozen=True)
class Rendering:
    level: Resolution
    text: str
    units: tuple[str, ...]


@dataclass(frozen=True)
class Check:
    """One check of one level. It outlives an erased item, so `text` holds none of the sender's words."""

    level: Resolution
    name: str
    passed: bool
    text: str

    def as_json(self) -> dict[str, str | bool]:
        return {"level": self.level.value, "name": self.name, "passed": self.passed, "text": self.text}


@dataclass(frozen=True)
class Resolved:
    level: Resolution
    checks: tuple[Check, ...]


def validate(text: str, units: Sequence[Unit], renderings: Sequence[Rendering]) -> None:
    """Refuse what is malformed. A rendering that is only unfaithful is accepted, and fails a check."""
    validate_units(text, units)
    levels: set[Resolution] = set()
    for place, rendering in enumerate(renderings):
        field = f"renderings[{place}].level"
        if rendering.level == Resolution.SOURCE:
            detail = "SOURCE is the item's own text. A rendering is GLANCE, BRIEF, SUMMARY or DETAIL."
            raise Refusal("RENDERING_LEVEL", detail, field)
        if rendering.level in levels:
            detail = f"There is a {rendering.level} rendering already. Send one for each level at most."
            raise Refusal("DUPLICATE_RENDERING", detail, field)
        levels.add(rendering.level)


def check_renderings(
    text: str, units: Sequence[Unit], renderings: Sequence[Rendering], style: Style = AS_MARKDOWN
) -> tuple[Check, ...]:
    """All four checks of every level, shortest first, for an item that `validate` accepted."""
    if not renderings:
        return ()
    ladder = sorted(renderings, key=lambda rendering: rendering.level.rank)
    numbers = {unit.id: number for number, unit in enumerate(units, start=1)}
    wording = Wording(text, units, style)
    checks: list[Check] = []
    for rendering, longer in zip(ladder, [*ladder[1:], None], strict=True):
        named = set(rendering.units)
        used = [unit for unit in units if unit.id in named]
        verdicts = {
            "membership": _membership(named, numbers),
            "nesting": _nesting(used, longer, numbers),
            "closure": _closure(used, numbers),
            "wording": _wording(wording.fault(rendering.text, named)),
        }
        checks += [Check(rendering.level, name, *verdict) for name, verdict in verdicts.items()]
    return tuple(checks)


def choose(checks: Sequence[Check], floor: Resolution) -> Resolved:
    """The lowest level at or above the floor that passed, with the checks of each level tried."""
    tried: list[Check] = []
    for level, group in groupby(checks, key=lambda check: check.level):
        if level.rank >= floor.rank:
            tried += (of_level := list(group))
            if all(check.passed for check in of_level):
                return Resolved(level, tuple(tried))
    return Resolved(Resolution.SOURCE, tuple(tried))


def _membership(named: set[str], numbers: Mapping[str, int]) -> tuple[bool, str]:
    if not named:
        return False, "It names no unit."
    if not named <= numbers.keys():
        return False, "It names a unit that the item doesn't have."
    return True, "It names only units of this item."


def _nesting(used: Sequence[Unit], longer: Rendering | None, numbers: Mapping[str, int]) -> tuple[bool, str]:
    if longer is None:
        return True, "There is no longer rendering to compare it with."
    kept = set(longer.units)
    for unit in used:
        if unit.id not in kept:
            return False, f"It uses unit {numbers[unit.id]}, which the {longer.level} rendering leaves out."
    return True, f"Its units are among those of the {longer.level} rendering."


def _closure(used: Sequence[Unit], numbers: Mapping[str, int]) -> tuple[bool, str]:
    kept = {unit.id for unit in used}
    for unit in used:
        for needed in unit.depends_on:
            if needed not in kept:
                return (
                    False,
                    f"It leaves out unit {numbers[needed]}, which unit {numbers[unit.id]} depends on.",
                )
    return True, "Each unit comes with those that it depends on."


def _wording(fault: str | None) -> tuple[bool, str]:
    return fault is None, fault or "It keeps the wording of its units."
