from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from personal.models import Permission, Person, Source
from personal.models.sources import hash_token, within
from personal.rules.scopes import covers


def source_with_token(token: str) -> Source | None:
    found = Source.objects.select_related("person").filter(token_hash=hash_token(token))
    return next((source for source in found if source.person.is_active and not source.revoked_at), None)


def current_access(source_id: int) -> list[tuple[str, Any, datetime | None]]:
    """A source's scope, permissions and time of revocation, read afresh. Empty if it was deleted."""
    return list(Source.objects.filter(pk=source_id).values_list("scope", "permissions", "revoked_at"))


def any_model_source() -> bool:
    return Source.objects.filter(kind=Source.Kind.MODEL, revoked_at=None).exists()


def live_sources(person: Person) -> QuerySet[Source]:
    return person.sources.filter(revoked_at=None).order_by("name")


def token_sources(person: Person) -> QuerySet[Source]:
    """The sources that the person added, revoked or not. A feed's source is managed with its feed."""
    owners = [relation.name for relation in Source._meta.related_objects if relation.one_to_one]
    return person.sources.filter(**dict.fromkeys(owners)).order_by("name")


def planners(person: Person) -> list[Source]:
    return [source for source in live_sources(person) if source.may(Permission.PLAN)]


def told_about(scope: str, sources: list[Source]) -> list[Source]:
    """Those that could ask for a plan holding a rule in this scope."""
    return [source for source in sources if covers(source.scope, scope) or covers(scope, source.scope)]


def scopes_in_use(source: Source) -> set[str]:
    """Where, within the source's scope, there is evidence or something that a plan may hold."""
    observations = source.person.observations.filter(within(source.scope), erased_at=None)
    seen_in = observations.values_list("scope", flat=True).distinct()
    return {*scopes_with_rules(source.person, source.scope), *seen_in}


def scopes_with_rules(person: Person, scope: str) -> set[str]:
    """Where, in this scope and below it, the person has written a rule or approved a belief."""
    rules = person.declarations.filter(within(scope), retired_at=None, erased_at=None)
    beliefs = person.beliefs.filter(within(scope, "applied_scope"), standing="approved", erased_at=None)
    return {
        *rules.values_list("scope", flat=True).distinct(),
        *beliefs.values_list("applied_scope", flat=True).distinct(),
    }
