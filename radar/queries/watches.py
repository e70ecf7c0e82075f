from django.db.models import QuerySet

from personal.models import Person, Source
from personal.models.sources import within
from personal.queries import sources
from personal.rules.scopes import covering
from radar.models import Bridge, Decision, Tray, Watch


def watches_of(person: Person | int) -> QuerySet[Watch]:
    return Watch.objects.filter(person=person, removed_at=None).order_by("scope")


def every_watch(person_id: int) -> list[Watch]:
    return list(watches_of(person_id))


def narrowest(watches: dict[str, Watch], scope: str) -> Watch | None:
    """The watch that judges this scope. There is no falling back to a wider one."""
    return next((watches[each] for each in covering(scope) if each in watches), None)


def watch_for(person: Person, scope: str) -> Watch | None:
    covering_it = watches_of(person).filter(scope__in=covering(scope))
    return narrowest({watch.scope: watch for watch in covering_it if watch.intact}, scope)


def scopes_in_use(source: Source) -> list[str]:
    watched = watches_of(source.person).filter(within(source.scope)).values_list("scope", flat=True)
    return sorted({source.scope, *watched, *sources.scopes_in_use(source)})


def bridges_to_review(person: Person) -> QuerySet[Bridge]:
    """Proposals for items that are still at hand and still unresolved."""
    waiting = person.bridges.filter(
        standing=Bridge.Standing.PROPOSED,
        item__decision__muted_by__in=[Decision.Muted.UNRESOLVED, Decision.Muted.REOPENED],
        item__marks__tray__in=[Tray.AVAILABLE, Tray.SHOWN],
    )
    return waiting.select_related("source", "item__decision__watch").order_by("pk")
