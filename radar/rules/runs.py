"""What a coding agent's hook says of a run. The hook imports this too, so it stays quick to load."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

MAX_LABEL = 200
MAX_TASK = 300
MAX_BLOCKS = 200


class Kind(StrEnum):
    """What an item of a run is."""

    PERMISSION = "permission"
    QUESTION = "question"
    # One that only its terminal can answer.
    DIALOG = "dialog"
    TURN = "turn"
    FAILURE = "failure"


# The run can't go on until one of these is settled.
BLOCKING = (Kind.PERMISSION, Kind.QUESTION, Kind.DIALOG)


class Listens(StrEnum):
    """When a sender reads an answer. By default it may poll for one at any time."""

    WHILE_WAITING = "while_waiting"
    WHILE_AWAY_FROM_TERMINAL = "while_away_from_terminal"
    WHILE_AWAY = "while_away"
    NEVER = "never"


class Shape(StrEnum):
    NOTE = "note"
    FIELD = "field"
    REASON = "reason"
    OPTION = "option"
    COMMAND = "command"
    CODE = "code"
    DIFFERENCE = "difference"
    PATCH = "patch"
    MARKDOWN = "markdown"


class Block(NamedTuple):
    """One part of a request."""

    shape: Shape
    name: str = ""
    text: str = ""
    # What a difference's `text` replaces.
    old: str = ""


def text_of(blocks: Iterable[Block]) -> str:
    """The request as plain text, for History and the API. Made here, so that the two can't disagree."""
    return "\n".join(map(_written, blocks))


def _written(block: Block) -> str:
    match block.shape:
        case Shape.NOTE:
            return block.text
        case Shape.FIELD | Shape.REASON | Shape.OPTION:
            return f"{block.name}: {block.text}"
        case Shape.DIFFERENCE:
            sides = (("-", block.old), ("+", block.text))
            lines = (f"{sign} {line}" for sign, side in sides for line in side.split("\n"))
            return "\n".join([f"\n{block.name}:", *lines])
    return f"\n{block.name}:\n{block.text}"
