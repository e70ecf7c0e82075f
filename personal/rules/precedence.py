"""The order and the wording of a plan."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from personal.rules.checksums import digest
from personal.rules.scopes import EVERYTHING, levels

BELIEF = "belief"
BOUNDARY = "boundary"
# Earlier kinds win.
KIND_LABELS = {
    "requirement": "stated requirement",
    BOUNDARY: "stated boundary: hold off",
    "override": "stated override",
    "standing": "stated rule",
    BELIEF: "inferred and approved",
}


@dataclass(frozen=True)
class Line:
    """One declaration or belief, as a plan holds it."""

    id: str
    number: int
    kind: str
    scope: str
    text: str
    text_digest: str
    depth: str
    ends_at: datetime | None

    @property
    def origin(self) -> str:
        return "inferred" if self.kind == BELIEF else "stated"

    def __str__(self) -> str:
        notes = [KIND_LABELS[self.kind], "everywhere" if self.scope == EVERYTHING else f"in {self.scope}"]
        if self.ends_at:
            notes.append(f"until {self.ends_at.astimezone(UTC):%Y-%m-%d %H:%M} UTC")
        if self.depth:
            notes.append(f"depth {self.depth}")
        return f"- {self.id} [{', '.join(notes)}] {self.text}"


def in_order(lines: Iterable[Line], first_numbers: Mapping[str, int] | None = None) -> list[Line]:
    """By kind, then the narrower scope, then the newer record.

    An edited rule is as old as its first version, whose number `first_numbers` gives by the rule's id.
    """
    kinds, first = list(KIND_LABELS), first_numbers or {}
    return sorted(
        lines,
        key=lambda line: (kinds.index(line.kind), -len(levels(line.scope)), -first.get(line.id, line.number)),
    )


def plan_text(scope: str, lines: Sequence[Line]) -> str:
    if not lines:
        return f"The person has stated and approved nothing for the scope {scope}. Assume nothing about them."
    head = f"What you may assume about the person in the scope {scope}. Earlier lines win. Assume no more."
    return "\n".join([head, *map(str, lines)])


def unused_scope_note(scope: str, near: Sequence[str]) -> str:
    note = f"Nothing uses the scope {scope} itself."
    return f"{note} If you meant {' or '.join(near)}, ask again for that." if near else note


def plan_digest(lines: Sequence[Line]) -> str:
    """Built on the salted digests, so that a guess at erased words can't be confirmed against a plan."""
    return digest([(line.id, line.scope, line.text_digest, line.depth, line.ends_at) for line in lines])


def one_line(text: str) -> str:
    """Collapse white space, since a line break in a rule would look like another line of the plan."""
    return " ".join(text.split())
