"""What couldn't be read, in words safe to store: a kind, a line and a date, never the file's text."""

from collections.abc import Iterator
from contextlib import contextmanager

MAX_NAMED = 20


class Unreadable(Exception):
    """The message completes a sentence such as "The event at line 12 …"."""


@contextmanager
def unreadable_as(problem: str) -> Iterator[None]:
    """Replace a library's error, which may quote the file, with `problem`."""
    try:
        yield
    except (ValueError, OverflowError, LookupError):
        raise Unreadable(problem) from None


class Faults:
    def __init__(self) -> None:
        self._found: set[tuple[int, str]] = set()

    def add(self, line: int, sentence: str) -> None:
        self._found.add((line, sentence))

    def named(self) -> tuple[str, ...]:
        """The first faults in the file's order, and a count of the rest."""
        sentences = [sentence for _, sentence in sorted(self._found)]
        if len(sentences) > MAX_NAMED + 1:
            sentences[MAX_NAMED:] = [f"{len(sentences) - MAX_NAMED:,} more things can't be read."]
        return tuple(sentences)
