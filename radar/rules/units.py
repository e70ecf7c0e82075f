"""Units: the exact quotes of a text that a shorter rendering has to keep."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from personal.rules.refusal import Refusal

MAX_UNITS = 200


class Role(StrEnum):
    CLAIM = "claim"
    QUALIFIER = "qualifier"
    EVIDENCE = "evidence"
    OTHER = "other"


@dataclass(frozen=True)
class Unit:
    id: str
    quote: str
    role: Role
    depends_on: tuple[str, ...] = ()


def validate_units(text: str, units: Sequence[Unit]) -> None:
    if len(units) > MAX_UNITS:
        detail = f"An item may have {MAX_UNITS} units and this one has {len(units)}. Send fewer."
        raise Refusal("TOO_MANY_UNITS", detail, "units")
    places: dict[str, int] = {}
    for place, unit in enumerate(units):
        if places.setdefault(unit.id, place) != place:
            detail = f"units[{places[unit.id]}] has this id already. Give each unit its own."
            raise Refusal("DUPLICATE_UNIT", detail, f"units[{place}].id")
        if not unit.quote.strip():
            detail = "The quote is blank. Copy the unit's words from the text."
            raise Refusal("BLANK_QUOTE", detail, f"units[{place}].quote")
        if unit.quote not in text:
            detail = "The quote is not in the text. Copy it exactly, with its case, spacing and punctuation."
            raise Refusal("QUOTE_NOT_IN_TEXT", detail, f"units[{place}].quote")
    for place, unit in enumerate(units):
        if not places.keys() >= set(unit.depends_on):
            detail = "It depends on an id that no unit has. Add that unit or remove the dependency."
            raise Refusal("UNKNOWN_DEPENDENCY", detail, f"units[{place}].depends_on")
    try:
        TopologicalSorter({places[u.id]: {places[id_] for id_ in u.depends_on} for u in units}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        path = " -> ".join(f"units[{place}]" for place in cycle)
        detail = f"The dependencies form a cycle: {path}. Remove one of them."
        raise Refusal("DEPENDENCY_CYCLE", detail, f"units[{cycle[0]}].depends_on") from None


def split_by_units(text: str, units: Sequence[Unit]) -> list[tuple[str, Role | None]]:
    """The whole text in consecutive pieces, each with the role of the unit that quotes it, if any.

    Where quotes overlap the shorter wins, so a qualifier inside a claim stays visible.
    """
    spans = [
        (start, start + len(unit.quote), unit.role)
        for unit in sorted(units, key=lambda unit: len(unit.quote))
        if (start := _place_of(unit.quote, text)) >= 0
    ]
    cuts = sorted({0, len(text)} | {edge for start, end, _ in spans for edge in (start, end)})
    pieces: list[tuple[str, Role | None]] = []
    for left, right in pairwise(cuts):
        role = next((role for start, end, role in spans if start <= left < end), None)
        before = pieces.pop()[0] if pieces and pieces[-1][1] == role else ""
        pieces.append((before + text[left:right], role))
    return pieces


def _place_of(quote: str, text: str) -> int:
    """Where the quote first stands as whole words ("safe", not the end of "unsafe"), else anywhere."""
    first = start = text.find(quote)
    # A text that repeats the quote without end must not be searched without end.
    for _ in range(20):
        if start < 0:
            break
        edges = (text[max(edge - 1, 0) : edge + 1] for edge in (start, start + len(quote)))
        if not any(re.fullmatch(r"\w\w", edge) for edge in edges):
            return start
        start = text.find(quote, start + 1)
    return first
