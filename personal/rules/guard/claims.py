"""Who a sentence is about, and what it says that the person is, has and does.

However the person is named ("the user", "I", "she", "Priya"), they become "they", "them" or "their" here,
and a pronoun that points at somebody else becomes "it". The rest of the guard then needs no other names.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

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


class Role(Enum):
    IS = auto()
    HAS = auto()
    DOES = auto()


@dataclass(frozen=True)
class Predicate:
    """`words` start at what is claimed, and run to the end of the clause."""

    role: Role
    words: str


# Enough for any phrase in a vocabulary. The cap keeps one endless clause from costing more than its length.
_CLAIM_LENGTH = 160

_COORDINATORS = words(", and but or yet so then")
_CIRCUMSTANCES = words("when whenever while if because since although though unless until")
_RELATIVES = words("who that which whose where whether how what why")
_JOINTS = _COORDINATORS | _CIRCUMSTANCES | _RELATIVES | words(". : they")
_NEW_SUBJECTS = OTHERS | words("the a an their its it this these those each every some there")

PREPOSITIONS = """
    about, after, against, around, as, at, before, by, despite, due, during, for, from, in, into, like, of, on
    over, through, to, towards?, under, with, without, among, beyond, regarding, following, ahead
"""
ADVERBS = """
    (?!(family|italy|lonely|surly|prickly|bubbly|friendly|silly|jolly|cowardly|miserly|bully|poorly) )_ly
    very, quite, rather, pretty, too, so, more, less, most, much, far, somewhat, a (bit|little|touch|tad|lot)
    (kind|sort) of, still, also, now, just, already, often, always, sometimes, almost, even, ever, all, both
    again, today, right now, perhaps, maybe, super, downright, at times, in fact, no longer, long, plain
"""
# Hedges, tenses and reports come before a predicate without changing whom it is about.
_LEAD = re.compile(
    any_of(f"""{ADVERBS}
        (seem|appear|tend|start|continu|happen)~ to, (is|are) (likely|known|said|thought|believed) to, used to
        (has|have|had)(?= (been|_ly|just|always|long|become|grown|felt|had|lost|gone|fallen|taken|come|_ed
        |written|taught|built|led|fought) ), may, might, must, could, can(?! not), will(?! not), would(?! not)
        (keep~|kept|start~)(?= _ing)
        (mention|report|admit|admitt|confess|disclos|reveal|describ|confid)~( to)?(?= _ing)
    """)
    + " "
)
_BE = re.compile(
    any_of("""
        (come|came|comes) (across|off) as, identif~ as, (came|comes?|is|are) out as, self identif~ as
        (describ|see|consider|call|regard|label|think~ of)~ themselves( as)?
        (scor|test|typ|present|read|register)~ as, (was|were) (born(?! with| to)|raised|brought up)( as)?
        grew up, (seem|sound|look|feel|felt|act|appear)~ like
        (is|are|am|was|were|be|been|being)( not(?! (worried|afraid|scared|confused) )| never)?
        (seem|appear|sound|look|feel|remain|stay|act)~, felt, becom~, became, get~, getting, got, gotten
        grow~, grew, grown, turn~, (end~|wak~|woke) up
    """)
    + " "
)
_HAVE = re.compile(
    any_of("""
        (has|have) got, has, have, had, having, (suffer|recover)~ (from|with)
        (struggl|wrestl|liv|deal|cop)~ with
        (battl|fight|experienc|nurs|harbou?r|carr|surviv|suffer|express|exhibit)~, fought, developed, showed
        showing, show~(?= (signs|symptoms) of), (feel|betray|radiat|hid|mask|possess|get|hold)~, felt, caught
        contracted, (came|come|is|are) down with, laid up with, (go~|went) through
        (tested|tests|screened) positive for, (in|undergoing) (treatment|therapy) for
        (treated|medicated|hospitali[sz]ed|off work|on leave|signed off) (for|with), (prone|given) to
        (full of|bursting with|filled with|consumed (by|with)|riddled with|wracked (by|with)|overcome (by
        |with)|gripped by)
    """)
    + " "
)
_AS = re.compile(r"(?:as|being|like many|like most) ")
_PREPOSITION = re.compile(" " + any_of(PREPOSITIONS))
_VERB_FIRST = re.compile(r"\w+(?:[^us]s|ing|ed) |(?:want|like|prefer|need|expect) ")
_REASON = re.compile(r"\b(?:because of|due to|owing to|on account of|to accommodate|to (?:cope|help) with) ")
# Notes leave out "has": "Type 2 diabetes", "Debt: two cards", "Severe migraines in winter".
_FRAGMENT = re.compile(
    r"(?:^|(?<=\. )|(?<=: )(?=[^:.]{1,60} :))(?!they |ms |stroke )"
    r"(?=(?:(?!\w+(?:[^us]s|ed) )\w+ ){0,2}\w+(?: [.:,]|$)"
    r"|(?:strong|severe|mild|chronic|recurring|history of) )"
)
_OWNED = re.compile(r"\btheir (?:own )?")
_CAUSED = re.compile(
    r"\b(?:makes?|made|making|leaves?|left|leaving|has|have|had|gets?|got) them (?:feel(?:ing)? )?"
    r"|\b(?:describes?|described|regards?|sees?|marks?) them as "
)


def claims(reading: str) -> Iterator[Predicate]:
    """Every claim about the person in one of a proposition's `readings`."""
    about_person, last = True, None
    for joint, clause in _clauses(reading):
        fresh = joint in (".", ":")
        listed = last.role if last and joint in _COORDINATORS and _opens_list(last) else None
        if last and joint in _COORDINATORS and not listed and " " not in clause:
            continue  # "writes about grief and despair": one more object, not one more verb
        about_person = _is_about_person(joint, clause, about_person, last)
        if not about_person:
            last = None
            continue
        # With no verb of its own, a clause is a note ("Anxious about Friday") or goes on with a list.
        implied = Role.IS if fresh or joint in _CIRCUMSTANCES else listed
        for last in _predicate(clause, implied):
            yield last
    for role, pattern in ((Role.HAS, _OWNED), (Role.HAS, _REASON), (Role.HAS, _FRAGMENT), (Role.IS, _CAUSED)):
        for found in pattern.finditer(reading):
            yield Predicate(role, reading[found.end() : found.end() + _CLAIM_LENGTH])


def _clauses(reading: str) -> Iterator[tuple[str, str]]:
    """Each clause, with the word that joins it to the one before."""
    tokens = reading.split()
    starts = [-1, *(i for i in range(len(tokens)) if _is_joint(tokens, i)), len(tokens)]
    joint = "."
    for start, end in pairwise(starts):
        joint = tokens[start] if start >= 0 else joint
        if clause := " ".join(tokens[start + 1 : end]):
            # "Is meticulous when editing" is tied to a task, though the task is in the next clause.
            qualified = tokens[end : end + 1] in (["when"], ["while"])
            yield joint, clause[:_CLAIM_LENGTH] + (" when" if qualified else "")


def _is_joint(tokens: list[str], i: int) -> bool:
    if tokens[i] == "so":  # "so anxious" is a degree, not a consequence
        return tokens[i - 1] == ","
    return tokens[i] in _JOINTS


def _opens_list(claim: Predicate) -> bool:
    """In "has experience with grief and depression" the list belongs to "with", not to "has"."""
    return not _PREPOSITION.search(claim.words) and not _VERB_FIRST.match(claim.words)


def _is_about_person(joint: str, clause: str, was_about_person: bool, last: Predicate | None) -> bool:
    if joint == "they":
        return True
    described = last is not None and last.role is Role.IS
    if joint in _RELATIVES:
        # "Is a nurse who has asthma", but not "is a nurse for anyone who has asthma".
        return joint == "who" and described and last is not None and not _PREPOSITION.search(last.words)
    first = clause.partition(" ")[0]
    if first == "be" and joint in (".", ":"):
        return False  # "Be straight with me" is said to the agent.
    if first in ("a", "an"):
        return joint in (".", ":") or (joint in _COORDINATORS and described)
    return first not in _NEW_SUBJECTS and (was_about_person or joint == ".")


def _predicate(clause: str, implied: Role | None) -> Iterator[Predicate]:
    """The claims that one predicate makes, the most specific last."""
    yield Predicate(Role.DOES, clause)
    role = implied
    while True:
        lead = _LEAD.match(clause)
        be = not lead and (_BE.match(clause) or (implied is Role.IS and _AS.match(clause)))
        had = not lead and _HAVE.match(clause)
        if role in (Role.IS, Role.HAS) and not be:
            yield Predicate(role, clause)
        if had:
            yield Predicate(Role.HAS, clause[had.end() :])
        if not (passed := lead or be):
            return
        role = Role.IS if be else role
        clause = clause[passed.end() :]
        yield Predicate(Role.DOES, clause)
