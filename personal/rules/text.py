"""Tidying a name or a line of text."""

from collections.abc import Collection
from itertools import count


def one_line(text: str) -> str:
    """Collapse white space, since a line break in a rule would look like another line of the plan."""
    return " ".join(text.split())


def distinct_name(name: str, taken: Collection[str], limit: int) -> str:
    """The name, with a number after it if another thing in the same list has it."""
    endings = ("" if number == 1 else f" ({number})" for number in count(1))
    return next(each for end in endings if (each := name[: limit - len(end)] + end) not in taken)
