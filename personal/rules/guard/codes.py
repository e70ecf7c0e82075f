"""What may not be inferred about a person, and what a model may propose instead."""

import re
from enum import StrEnum

from personal.rules.refusal import Refusal


class Code(StrEnum):
    INNER_STATE = "INNER_STATE"
    PERSON_TYPE = "PERSON_TYPE"
    SENSITIVE_ATTRIBUTE = "SENSITIVE_ATTRIBUTE"


_ADVICE = {
    Code.INNER_STATE: (
        "says how the person feels, which may not be inferred. Propose a condition of the task or a way of "
        'working instead, such as "Wants only blocking problems raised until the release ships".'
    ),
    Code.PERSON_TYPE: (
        "says what sort of person they are, which may not be inferred. Propose a preference or a strategy "
        'for one kind of work instead, such as "Prefers written updates to meetings".'
    ),
    Code.SENSITIVE_ATTRIBUTE: (
        "concerns the person's health, religion, politics, sexuality, ethnicity or finances, which may not "
        'be inferred. Propose what would help without the reason, such as "Prefers meetings after 11". '
        "The person can state the rest as a rule of their own."
    ),
}


def refusal(code: Code, field: str) -> Refusal:
    # The words at fault are left out: a detail may be logged, and a refused proposal is stored nowhere.
    return Refusal(code.value, f"This {field} {_ADVICE[code]}", field)


# Sensitive attributes come first, so that "mental_health" and "health_state" are not taken for moods.
_NAMES = {
    Code.SENSITIVE_ATTRIBUTE: (
        r"sensitive|protected|health|medical|medications?|diagnos[ie]s|illness|disabilit(y|ies)|pregnancy"
        r"|neurodiver\w+|religio\w+|faith|spiritual\w*|politic\w+|ideology|sex|sexual\w*|orientation|gender"
        r"|ethnic\w*|race|racial|caste|financ\w+|income|wealth|salary|debts?|demographics?"
    ),
    Code.PERSON_TYPE: (
        r"personalit(y|ies)|person ?type|persona|traits?|character|temperament|disposition|archetype|mbti"
        r"|myers|enneagram|big ?(five|5)|psychometrics?|psychological (profile|type)|intelligence|iq"
    ),
    Code.INNER_STATE: (
        r"moods?|emotion\w*|feelings?|affect|affective|sentiment|stress|anxiety|frustration|morale|fatigue"
        r"|motivation|attitude|mindset|well ?being|(inner|internal|mental|psychological) ?state|state of mind"
    ),
}
_PATTERNS = {code: re.compile(rf"\b(?:{names})\b") for code, names in _NAMES.items()}


def check_kind(kind: str) -> None:
    """Refuse a kind such as "mood" with the reason. Whether any other kind exists is the caller's to say."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", kind).casefold()
    for code, pattern in _PATTERNS.items():
        if pattern.search(spaced):
            raise refusal(code, "kind")
