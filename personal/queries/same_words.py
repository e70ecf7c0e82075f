"""Where else a record's words are held, for erasing and for blocking them."""

from datetime import datetime

from django.db.models import Q

from personal.models import Belief, Declaration, Observation
from personal.queries.versions import edited_rules
from personal.rules.checksums import fingerprint
from personal.rules.scopes import covers


def versions_and_twins(record: Declaration | Belief) -> list[Declaration | Belief]:
    """Every other rule and belief that holds its words or a version of them, however many edits away."""
    found: set[Declaration | Belief] = {record}
    latest = set(found)
    while latest:
        latest = _next_to(record, latest) - found
        found |= latest
    # An erased version links the others, but holds no words itself.
    return sorted((each for each in found - {record} if each.line.text), key=lambda each: each.public_id)


def _next_to(start: Declaration | Belief, records: set[Declaration | Belief]) -> set[Declaration | Belief]:
    person = start.person
    rules = [each for each in records if isinstance(each, Declaration)]
    beliefs = [each for each in records if isinstance(each, Belief)]
    texts = {each.line.text for each in records} - {""}
    edits = edited_rules(person.pk)
    near_rules = Q(
        Q(adopted_from__in=beliefs),
        Q(pk__in=edits.filter(replaces__in=rules).values("pk")),
        Q(pk__in=edits.filter(pk__in=[each.pk for each in rules]).values("replaces")),
        *(Q(text__iexact=text) for text in texts),
        _connector=Q.OR,
    )
    near_beliefs = Q(fingerprint__in=[fingerprint(text, person.salt) for text in texts]) | Q(
        pk__in=[each.adopted_from_id for each in rules if each.adopted_from_id]
    )
    return {*person.declarations.filter(near_rules), *person.beliefs.filter(near_beliefs)}


def erasable_with(record: Declaration | Belief) -> list[Declaration | Belief | Observation]:
    """Its versions and twins, and the quotations that any of them cites."""
    others = versions_and_twins(record)
    beliefs = [each for each in (record, *others) if isinstance(each, Belief)]
    quoted = record.person.observations.filter(cited_by__in=beliefs, behaviour=Observation.TYPED)
    return [*others, *quoted.distinct().order_by("pk")]


def still_holding(blocked: Belief, now: datetime) -> list[Declaration | Belief]:
    """The rules in force and open beliefs that have a blocked belief's words, in or around its scope."""

    def holds(other: Declaration | Belief) -> bool:
        live = other.is_open if isinstance(other, Belief) else other.in_force(now)
        here, there = blocked.applied_scope, other.line.scope
        same = fingerprint(other.line.text, blocked.person.salt) == blocked.fingerprint
        return live and same and (covers(here, there) or covers(there, here))

    return list(filter(holds, versions_and_twins(blocked)))
