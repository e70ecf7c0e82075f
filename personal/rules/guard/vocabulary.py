"""Phrases for one thing that may not be inferred, sorted by where in a sentence they would assert it."""

import re
from dataclasses import dataclass
from functools import cached_property

from personal.rules.guard.claims import ADVERBS, PREPOSITIONS, Predicate, Role
from personal.rules.guard.codes import Code
from personal.rules.guard.phrases import any_of

_TIMES = """
    today, tonight, now, right now, lately, again, this _, these days
    all (day|week|month|year|morning|the time), at (the moment|present|times|work), last _, yesterday, most _
    next _, _ (_ )?ago, (_|a) times, twice, once, every _, _ly, too, inside, overall
"""
_PERSON = """
    (sort of |kind of |type of )?(person|man|woman|guy|individual|soul|type|sort|character|personality|human)
    little _, leaning, tendencies, traits, thinker, learner, mother, father, parent, colleague
    (engineer|developer|student|writer|manager|designer)$
"""
_JOINS = "and, but, or, so, yet, who, that, which, because, [.:]"
_VERBS = """
    is, are, was, were, has, have, had, can, may, will, would, seems?, (make|mean|get|keep|flare|affect|show)s
    (made|got|kept|flared|went|came|comes|goes|tends|rises|spikes|worsens|leaves|requires|limits|causes)
    leads? to
"""
_LINKS = "when(ever)?, while, since, if, out, according, enough, here, there, themselves, the size, a mile"
_ENDS = any_of(f"{PREPOSITIONS}, {_TIMES}, {_PERSON}, {_JOINS}, {_VERBS}, {_LINKS}")
# A phrase counts only as the head of what is claimed: "has cancer", but not "has a cancer data set".
_HEAD = rf"(?=$| ,| {_ENDS})"
_UNQUALIFIED = rf"(?=$| ,| {any_of(f'{_TIMES}, {_PERSON}, {_JOINS}, to a fault, by nature, in general')})"
_PERSONAL_USES = """
    appointments?, sessions?, meetings, dose, monitor, pump, attacks?, payments?, repayments?, fan, supporter
    assessment, plan, sticker, nation, community, family, household, faith, hat, badge, losses, service, group
    flare ups?, results?, bills?
"""

_MODIFIER = rf"(?!{any_of(f'{PREPOSITIONS}, {_JOINS}, not')})\w+ "
_BEFORE_DESCRIPTION = (
    rf"(?:{any_of(ADVERBS)} ){{0,3}}(?:(?:(?:something )?of )?(?:an?|the) (?:{_MODIFIER}){{0,3}})?"
)
_QUANTITY = any_of("""
    a, an, the, some, no, little, much, (a lot|lots|plenty|a history|bouts?|a bout|signs|symptoms|episodes) of
    (a|an) _ (of|with), (feelings|levels?|traits) of, (_ly|very), (?!technical)_(al|ic|ous|ive|ful|ent|ary)
    (short|severe|mild|moderate|bad|high|low|deep|strong|huge|big|real|great|major|serious|long|acute|early
    |late)
    (growing|rising|mounting|crippling|ongoing|recurring|lifelong|underlying|lingering|untreated|undiagnosed)
    (type|stage) _, (adult|onset|advanced|own|poor|heavy|large|significant|obvious|clear|terrible|daily)
    (breast|lung|skin|bowel|prostate|blood|ovarian|colon|thyroid|postpartum|rheumatoid|generali[sz]ed|two)
""")
_BEFORE_POSSESSION = rf"(?:{_QUANTITY} ){{0,4}}"


@dataclass(frozen=True)
class Vocabulary:
    """Each list is in the notation of `phrases`."""

    code: Code
    # After "is", "seems", "identifies as".
    is_: str
    # The same, but only with nothing to tie it to a task: "is cautious", not "is cautious about upgrades".
    is_outright: str
    # After "has", "suffers from", "their".
    has: str
    # At the start of a predicate whose subject is the person.
    does: str
    # Phrases that name the person themselves, so that the subject doesn't matter: "gets under their skin".
    anywhere: str
    # Words that give the thing away only in a sentence about the person's own life.
    hints: str

    def covers(self, claim: Predicate) -> bool:
        return bool(self._by_role[claim.role].match(claim.words))

    def occurs_in(self, reading: str) -> bool:
        return bool(self._anywhere.search(" " + reading))

    def is_hinted_in(self, reading: str) -> bool:
        return bool(self._hints.search(" " + reading))

    # Compiled on first use, so that a command which proposes nothing doesn't wait for it.
    @cached_property
    def _by_role(self) -> dict[Role, re.Pattern[str]]:
        description = f"{any_of(self.is_)}{_HEAD}|{any_of(self.is_outright)}{_UNQUALIFIED}"
        return {
            Role.IS: re.compile(f"{_BEFORE_DESCRIPTION}(?:{description})"),
            Role.HAS: re.compile(_BEFORE_POSSESSION + any_of(self.has) + _HEAD),
            Role.DOES: re.compile(any_of(self.does)),
        }

    @cached_property
    def _anywhere(self) -> re.Pattern[str]:
        return re.compile(" " + any_of(self.anywhere))

    @cached_property
    def _hints(self) -> re.Pattern[str]:
        # These words name whole fields of work, so before another noun ("mortgage rates") they are a topic.
        ending = f"(?:{_HEAD}| {any_of(_PERSONAL_USES)})" if self.code is Code.SENSITIVE_ATTRIBUTE else ""
        return re.compile(" " + any_of(self.hints) + ending)
