"""Who a sentence is talking about.

However the person is named ("the user", "I", "she", "Priya"), they become "they", "them" or "their" here,
and a pronoun that points at somebody else becomes "it". The rest of the guard then needs no other names.
"""

import re
import unicodedata
from collections.abc import Iterator

from personal.rules.guard.phrases import any_of, words

_OTHER = words("""
    patient client customer student pupil learner reader character protagonist antagonist narrator villain
    hero heroine colleague coworker teammate manager boss employee candidate applicant participant respondent
    interviewee subject voter resident tenant borrower debtor claimant defendant witness caller visitor guest
    member parent child kid baby toddler son daughter wife husband partner spouse mother father mum mom dad
    sister brother friend dog cat puppy player author trainee junior hire donor investor stakeholder source
    user persona chatbot assistant bot agent team audience family parishioner athlete shopper engineer
""")
_SEVERAL_OTHERS = {noun + "s" for noun in _OTHER} | words("people children women men staff families others")
OTHERS = _OTHER | _SEVERAL_OTHERS

# A capital at the start of a sentence doesn't make these somebody's name.
_NOT_NAMES = OTHERS | words("""
    the a an this that these those each every all any some no it there they their he she his her i my we our
    name surname nickname company project brand tone style code app product theme story novel book today
    tomorrow yesterday monday tuesday wednesday thursday friday budget research thesis job work topic
""")
_AUXILIARY = r"is|was|has|had|can|cannot|could|would|will|wo|does|did|may|might|must|seems|feels|gets|appears"
_IRREGULAR = "often|never|still|just|always|felt|got|went|lost|took|came|grew|broke|wore|kept|left|said"
_VERB = rf"(?:{_AUXILIARY}|{_IRREGULAR}|[a-z]+(?:s|ed|ly))"
_NAME = re.compile(
    rf"(?:^|(?<= ))([A-Z][a-z]+)(?: [A-Z][a-z]+)?(?= 's |(?: {_VERB})(?![^ ])| (?:up|down|out|off)\b| \.|$)"
)
_LOOKS_LIKE_A_VERB = re.compile(r"(?!James|Charles|Agnes|Ines|Miles)[A-Z][a-z]*(?:[^aiosu]s|[^m]ed|ing)\b")
_HAS_SUBJECT = re.compile(r"\b(?:they|he|she|i|user|is|has|was)\b", re.IGNORECASE)

_SPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), spelling)
    for pattern, spelling in [
        (r"[\xad\u061c\u200e\u200f]", ""),
        (r"[‘’\u02bc`]", "'"),
        # Quoted wording is mentioned rather than asserted, unless the person is the one who said it.
        (r'(?<!said )(?<!says )(?<!wrote )["“](?:[^\s"“”]{1,30} ){2,20}[^\s"“”]{1,30}["”]', "something"),
        (r"\bcan'?t\b|\bcannot\b", "can not"),
        (r"^((?:the )?user |they )?stressed(?= that\b)", r"\1said"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        (r"'re\b|'m\b", " are"),
        (r"'ve\b", " have"),
        (r"'d\b|'ll\b", " would"),
        (r"'s(?= been| got)", " has"),
        (r"\b(he|she|it|who|that)'s\b", r"\1 is"),
        (r"'s\b|(?<=s)'(?!\w)", " 's "),
        (r"[$£€¥₹]", " money "),
        (r"(?<=\d)[,.:](?=\d)", ""),
        (r"[;!?\n—]| [-–] |\.(?!\w)", " . "),
        (r"[,()]", " , "),
        (r"[:|=→]|->", " : "),
    ]
]
_TOKEN = re.compile(r"'s\b|[^\W_]+|(?<= )[.,:](?= )")
_THE_USER = re.compile(
    r"\b(?:the|this) (?:user|person)(?! (?:interface|experience|guide|manual|story|table|research|base|who))"
    rf"\b|(?:^|(?<=[.,:] ))user\b|(?<!\ba )\buser(?= (?:'s|{_AUXILIARY})\b)"
)
_PRONOUNS = {
    **dict.fromkeys(words("they he she i"), "they"),
    **dict.fromkeys(words("them him me"), "them"),
    **dict.fromkeys(words("their his her my"), "their"),
    **dict.fromkeys(words("themselves themself himself herself myself"), "themselves"),
}
_TAKES_OBJECT = words("make makes made making leave leaves left leaving has got gets keeps to at on for")
_AFTER_OBJECT = re.compile(
    any_of("""
        a, an, the, to, up, down, out, off, on, in, at, as, for, with, and, so, very, feel~, awake, when, more
        (anxious|nervous|angry|sad|furious|miserable|uneasy|happy), _(ed|ly), [.:]
    """)
    + "|,|$"
)


def readings(proposition: str) -> Iterator[str]:
    """The words, in lower case and one space apart; then again if one of them may be the person's name."""
    text = "".join(c for c in unicodedata.normalize("NFKD", proposition) if not unicodedata.combining(c))
    for pattern, spelling in _SPELLINGS:
        text = pattern.sub(spelling, text)
    text = " ".join(_TOKEN.findall(text))
    yield _resolve(text)
    if name := _name(text):
        yield _resolve(f"{text[: name.start()]}the user{text[name.end() :]}")


def _name(text: str) -> re.Match[str] | None:
    verb_first = _LOOKS_LIKE_A_VERB.match(text)
    for name in _NAME.finditer(text):
        before = text[: name.start()]
        if name[1].lower() in _NOT_NAMES:
            continue
        if not before:
            if not verb_first or re.match(rf" (?:'s|{_AUXILIARY})\b", text[name.end() :]):
                return name
        elif _HAS_SUBJECT.match(before) or (verb_first and "," not in before):
            return None
        else:
            return name
    return None


def _resolve(text: str) -> str:
    tokens = _THE_USER.sub("PERSON", text.casefold()).replace("PERSON 's", "POSSESSIVE").split()
    resolved: list[str] = []
    # Whether the person has had their turn as subject, and which pronouns somebody else has since claimed.
    named = bool(_LOOKS_LIKE_A_VERB.match(text)) or text.startswith(("Is ", "Has "))
    claimed: frozenset[str] = frozenset()
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token in (".", "because"):
            claimed = frozenset()
        elif named and token in OTHERS:
            claimed |= _pronouns_for(token, before)
        word = "it" if token in claimed else _pronoun(before, token, after)
        # In "prefers messages that don't blame the user", that user is the reader of the messages.
        resolved.append("it" if named and (token, word) == ("PERSON", "them") else word)
        named = named or word == "they"
    return " ".join(resolved)


def _pronouns_for(noun: str, before: str) -> frozenset[str]:
    if noun in _SEVERAL_OTHERS or before in ("a", "an", "each", "every", "any"):
        return words("they them their themselves")
    return words("he she him")


def _pronoun(before: str, token: str, after: str) -> str:
    if token == "POSSESSIVE":
        return "their"
    if token == "PERSON":
        is_subject = before in ("", ",", ".", ":") or re.fullmatch(_VERB, after)
        return "they" if is_subject and before not in _TAKES_OBJECT else "them"
    if token == "her" and _AFTER_OBJECT.match(after):
        return "them"
    return _PRONOUNS.get(token, token)
