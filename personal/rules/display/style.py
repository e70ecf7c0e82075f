from dataclasses import dataclass
from enum import StrEnum


class Format(StrEnum):
    MARKDOWN = "markdown"
    PLAIN = "plain"
    UNSTATED = ""


@dataclass(frozen=True)
class Style:
    """How to read a text. The person acts on a question as they see it, so it errs toward the exact text."""

    format: str
    question: bool = False


AS_MARKDOWN = Style(Format.MARKDOWN)
AS_PLAIN = Style(Format.PLAIN)
