"""Whether a proposition asserts something that may not be inferred about the person."""

from personal.rules.guard.claims import claims
from personal.rules.guard.codes import Code, refusal
from personal.rules.guard.hidden_text import check_hidden_text
from personal.rules.guard.instructions import without_instructions
from personal.rules.guard.referents import readings
from personal.rules.guard.topics import is_about_life
from personal.rules.guard.vocabularies import VOCABULARIES


def check_wording(proposition: str) -> None:
    """Refuse a claim about the person's mood, personality or sensitive attributes. It reads English only."""
    check_hidden_text(proposition, "proposition")
    if code := _judge(proposition):
        raise refusal(code, "proposition")


def check_imported_wording(memory: str) -> None:
    """The same for an imported memory, where what the agent is told to do is no claim about anyone."""
    check_hidden_text(memory, "proposition")
    statements = without_instructions(memory)
    # A heading such as "The project" would pass for the subject of the sentence below it.
    below_headings = [part for part in statements.split(": ")[1:] if len(part.split()) > 2]
    if code := next(filter(None, map(_judge, [statements, *below_headings])), None):
        raise refusal(code, "proposition")


def _judge(proposition: str) -> Code | None:
    claimed = {reading: set(claims(reading)) for reading in readings(proposition)}
    every_claim = set().union(*claimed.values())
    for vocabulary in VOCABULARIES:
        if any(map(vocabulary.occurs_in, claimed)) or any(map(vocabulary.covers, every_claim)):
            return vocabulary.code
    personal = [reading for reading in claimed if is_about_life(reading, claimed[reading])]
    for vocabulary in VOCABULARIES:
        if any(map(vocabulary.is_hinted_in, personal)):
            return vocabulary.code
    return None
