"""Whether sentences are compared by meaning, what the encoder has yet to read, and storing what it found."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache
from importlib.util import find_spec
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from personal.beliefs.records import granted
from personal.core.locks import lock
from personal.models import Belief, Declaration, Embedding, Neighbour, Person
from personal.rules.meaning import Encoded, Sentence
from personal.rules.scopes import reach

ENCODED_AT_ONCE = 500
IN_FORCE = "in force"
_GROUPS: dict[str, str] = {
    Belief.Standing.APPROVED: IN_FORCE,
    Belief.Standing.PROPOSED: "waiting",
    Belief.Standing.REJECTED: "turned down",
    Belief.Standing.REVOKED: "turned down",
}


@cache
def runtime_installed() -> bool:
    """Looks for the packages of the extra `meaning`, and loads none of them."""
    return all(map(find_spec, ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")))


def meaning_is_on() -> bool:
    return settings.MODEL_DIR.is_dir() and runtime_installed()


def _unencoded(model: type[Belief | Declaration], person: Any, same_person: Any) -> Q:
    """Words never change and are encoded in order, so the new ones are those past the last embedding."""
    # Django writes a plain test of a boolean as `NOT is_belief`, for which SQLite uses no index.
    done = Embedding.objects.filter(person=same_person, is_belief__in=[model is Belief]).order_by("-number")
    return Q(person=person, erased_at=None, number__gt=Coalesce(Subquery(done.values("number")[:1]), 0))


def people_to_encode(now: datetime) -> QuerySet[Person]:
    if not meaning_is_on():
        return Person.objects.none()
    person, from_further_in = OuterRef("pk"), OuterRef(OuterRef("pk"))
    return Person.objects.filter(
        Exists(Declaration.objects.filter(_unencoded(Declaration, person, from_further_in)))
        | Exists(Belief.objects.filter(_unencoded(Belief, person, from_further_in)))
    )


def new_sentences(person: Person) -> list[Sentence]:
    """The next records to encode, rules first."""
    rules = Declaration.objects.filter(_unencoded(Declaration, person, person)).order_by("number")
    beliefs = Belief.objects.filter(_unencoded(Belief, person, person)).order_by("number")
    return [
        *(
            Sentence((False, rule.number), rule.scope, "" if rule.retired_at else IN_FORCE, rule.text)
            for rule in rules[:ENCODED_AT_ONCE]
        ),
        *(
            Sentence(
                (True, belief.number),
                _either(belief.applied_scope, belief.supported_scope),
                _GROUPS.get(belief.standing, ""),
                belief.proposition,
            )
            for belief in beliefs[:ENCODED_AT_ONCE]
        ),
    ]


def known_sentences(person: Person, now: datetime) -> Iterator[Sentence]:
    """The encoded records that a page may yet point to."""
    rules = granted(person, now).declarations.values_list("number", "scope")
    beliefs = person.beliefs.filter(standing__in=_GROUPS).values_list(
        "number", "applied_scope", "supported_scope", "standing"
    )
    places = {(False, number): (scope, IN_FORCE) for number, scope in rules}
    for number, applied, supported, standing in beliefs:
        places[True, number] = _either(applied, supported), _GROUPS[standing]
    for is_belief, number, vector in person.embeddings.values_list("is_belief", "number", "vector"):
        if place := places.get((is_belief, number)):
            yield Sentence((is_belief, number), *place, vector=bytes(vector))


def _either(applied: str, supported: str) -> str:
    """Covers a belief's scope whether or not it is narrowed later."""
    return reach([applied, supported or applied]) or applied


@transaction.atomic
def store_embeddings(*, person: Person, encoded: Sequence[Encoded]) -> None:
    """Keep what the encoder found, but for words erased meanwhile and what another clock stored first."""
    lock(person)
    numbers = {each.key[1] for each in encoded}
    wanted = {
        (is_belief, number)
        for is_belief, records in ((False, person.declarations), (True, person.beliefs))
        for number in records.filter(number__in=numbers, erased_at=None).values_list("number", flat=True)
    } - set(person.embeddings.filter(number__in=numbers).values_list("is_belief", "number"))
    new = [each for each in encoded if each.key in wanted]
    Embedding.objects.bulk_create(
        Embedding(person=person, is_belief=each.key[0], number=each.key[1], vector=each.vector)
        for each in new
    )

    numbers |= {number for each in new for _, number in each.neighbours}
    rows = person.embeddings.filter(number__in=numbers).values_list("is_belief", "number", "pk")
    ids = {(is_belief, number): pk for is_belief, number, pk in rows}
    pairs = {
        (ids[one], ids[other]): closeness
        for each in new
        for key, closeness in each.neighbours.items()
        if key in ids
        for one, other in ((each.key, key), (key, each.key))
    }
    Neighbour.objects.bulk_create(
        Neighbour(of_id=one, other_id=other, closeness=closeness) for (one, other), closeness in pairs.items()
    )
