"""Records on the same subject as a proposal: by meaning where that is on, and otherwise by shared words."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice

from django.db.models import Q

from personal.beliefs.meaning import meaning_is_on
from personal.beliefs.records import Record, Records, key_of, load
from personal.models import Belief, Neighbour
from personal.rules.checksums import words_of
from personal.rules.meaning import Key
from personal.rules.scopes import covering, covers

# Nearly every statement about a person holds some of these.
_COMMON = frozenset(
    """a about all always am an and any are as at be before but by can do does dont for from has have he her
    his i if in into is it its know knows like likes may me more my never no not of on only or over person
    prefer prefers rather she should so than that the their them then they this to use user users uses want
    wants was when which will with without you your""".split()  # noqa: SIM905
)


def closest(beliefs: Sequence[Belief], among: Records, limit: int, compared: int) -> list[list[Record]]:
    """For each belief, the closest first. Words are compared with the newest `compared` of each kind."""
    found = _by_meaning(beliefs, among) if meaning_is_on() else {}
    # The encoder reaches a new proposal a moment after it arrives.
    found |= _by_words([each for each in beliefs if each.number not in found], among, limit, compared)
    matches = [found[each.number][:limit] for each in beliefs]
    records = {key_of(each): each for each in load(among.person, list(set().union(*matches)))}
    return [[records[key] for key in keys] for keys in matches]


def is_one_of(records: Records, embedding: str) -> Q:
    """A condition on neighbours: the embedding in this field is of one of these records."""
    either = Q()
    for is_belief, table in ((False, records.declarations), (True, records.beliefs)):
        numbers = table.values("number")
        either |= Q(**{f"{embedding}__is_belief": is_belief, f"{embedding}__number__in": numbers})
    return either


def newest_texts(records: Records, count: int) -> list[tuple[Key, str, str]]:
    """The key, scope and words of the newest of each kind."""
    rules = records.declarations.values_list("number", "scope", "text")
    beliefs = records.beliefs.values_list("number", "applied_scope", "proposition")
    return [
        ((is_belief, number), scope, text)
        for is_belief, table in ((False, rules), (True, beliefs))
        for number, scope, text in table.order_by("-number")[:count]
    ]


def _by_meaning(beliefs: Sequence[Belief], among: Records) -> dict[int, list[Key]]:
    encoded = among.person.embeddings.filter(
        is_belief__in=[True], number__in=[each.number for each in beliefs]
    )
    numbers = dict(encoded.values_list("pk", "number"))
    neighbours = Neighbour.objects.filter(is_one_of(among, "other"), of__in=numbers).order_by("-closeness")
    found = defaultdict(list)
    for pk, is_belief, number in neighbours.values_list("of", "other__is_belief", "other__number"):
        found[pk].append((is_belief, number))
    return {number: found[pk] for pk, number in numbers.items()}


def _by_words(beliefs: Sequence[Belief], among: Records, limit: int, compared: int) -> dict[int, list[Key]]:
    scopes = {scope for belief in beliefs for scope in covering(belief.applied_scope)}
    rules, others = (
        among.declarations.filter(scope__in=scopes),
        among.beliefs.filter(applied_scope__in=scopes),
    )
    rows = newest_texts(Records(among.person, rules, others), compared)
    index = WordIndex([text for _, _, text in rows])

    def sharing(belief: Belief) -> list[Key]:
        candidates = (rows[position] for position in index.sharing(belief.proposition))
        keys = (key for key, scope, _ in candidates if covers(scope, belief.applied_scope))
        return list(islice((key for key in keys if key != key_of(belief)), limit))

    return {belief.number: sharing(belief) for belief in beliefs}


def key_words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in words_of(text) if word not in _COMMON}


class WordIndex:
    """Sentences by their key words, so that a look-up reads only those that share one."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._sizes = []
        self._holding = defaultdict(list)
        for position, words in enumerate(map(key_words, texts)):
            self._sizes.append(len(words))
            for word in words:
                self._holding[word].append(position)

    def sharing(self, text: str) -> list[int]:
        """The positions of those with two key words in common, or half of either's; the closest first."""
        words = key_words(text)
        shared = Counter(position for word in sorted(words) for position in self._holding.get(word, ()))
        return [
            position
            for position, count in shared.most_common()
            if count >= 2 or min(len(words), self._sizes[position]) <= 2
        ]
