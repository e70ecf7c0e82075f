import re
from collections.abc import Sequence

from django.db.models import Prefetch, Q, QuerySet

from personal.models import Belief, Observation, Person, Source
from personal.models.sources import within
from personal.rules.scopes import covers
from personal.rules.search import number_in, split_terms

CITING_LISTED = 20


def observations_for(source: Source) -> QuerySet[Observation]:
    return source.person.observations.filter(within(source.scope), erased_at=None)


def observations_by_id(source: Source, ids: Sequence[str]) -> dict[str, Observation]:
    """Those of these ids that the source may cite."""
    if not ids:
        return {}
    names = [each.removeprefix("obs-") for each in ids]
    numbers = [int(name) for name in names if re.fullmatch("[0-9]{1,9}", name)]
    named = Q(number__in=numbers) | Q(key__in=names) & ~Q(key="")
    found = Observation.objects.filter(named, person_id=source.person_id)
    return {each.public_id: each for each in found if covers(source.scope, each.scope) and each.counts}


def called(term: str) -> Q:
    """The observation whose id this is, such as `obs-007` or `obs-split`."""
    prefix, _, key = term.lower().partition("-")
    return Q(number=number_in(term, "obs")) | Q(key=key) if prefix == "obs" and key else Q(pk__in=[])


def observations_of(person: Person, search: str = "") -> QuerySet[Observation]:
    """Newest first, each with the latest beliefs that cite it as `citing`."""
    citing = Prefetch("cited_by", Belief.objects.order_by("-number")[:CITING_LISTED], to_attr="citing")
    found = person.observations.select_related("source").prefetch_related(citing)
    for term in split_terms(search):
        word = re.escape(term)
        cited = person.observations.filter(cited_by__number=number_in(term, "inf"))
        holding = Q(behaviour__iregex=word) | Q(evidence__iregex=word) | Q(scope__iregex=word)
        found = found.filter(holding | called(term) | Q(pk__in=cited.values("pk")))
    return found.order_by("-pk")
