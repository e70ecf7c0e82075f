import secrets
from collections.abc import Collection
from datetime import datetime, timedelta
from itertools import chain, count

from django.db import transaction

from personal import signals
from personal.models import Permission, Person, Source
from personal.models.sources import SYSTEM_ONLY, hash_token, token_from
from personal.queries.sources import live_sources
from personal.rules.precedence import one_line
from personal.rules.refusal import Conflict, Refusal, TooManyOpen
from personal.rules.refusal_summaries import summarize
from personal.rules.scopes import EVERYTHING, clean_scope
from personal.services.locks import lock

DEFAULT_PERMISSIONS: dict[str, list[Permission]] = {
    Source.Kind.MODEL: [Permission.SUBMIT, Permission.PROPOSE, Permission.PLAN],
    Source.Kind.SYSTEM: [Permission.SUBMIT],
}
MAX_NAME = 80
# "Last seen" is this coarse so that reading the API doesn't mean writing to the database.
SEEN_EVERY = timedelta(minutes=5)
# Nor does a sender that is refused in a loop write more often than this, even if the cause keeps changing.
REFUSALS_APART = timedelta(seconds=5)


@transaction.atomic
def add_source(
    *,
    person: Person,
    name: str,
    kind: str,
    scope: str = EVERYTHING,
    permissions: Collection[str] | None = None,
    secret: str = "",
    now: datetime,
) -> tuple[Source, str]:
    """The new source and its token, which is stored only as a hash. A `secret` must be random."""
    lock(person)
    source = Source(person=person, kind=kind, created_at=now)
    _describe(source, name, scope, DEFAULT_PERMISSIONS[kind] if permissions is None else permissions)
    token = _issue_token(source, secret)
    source.save()
    return source, token


@transaction.atomic
def add_coding_agent(*, person: Person, name: str, secret: str, now: datetime) -> Source:
    """A source for the model, which is returned, and one for its host. A name that is taken is numbered."""
    lock(person)
    taken = set(live_sources(person).values_list("name", flat=True))
    names = chain([name], (f"{name}-{number}" for number in count(2)))
    name = next(each for each in names if not taken & {each, f"{each}-host"})
    add_source(
        person=person,
        name=f"{name}-host",
        kind=Source.Kind.SYSTEM,
        permissions=[Permission.OBSERVE],
        secret=host_secret(secret),
        now=now,
    )
    return add_source(person=person, name=name, kind=Source.Kind.MODEL, secret=secret, now=now)[0]


def host_secret(secret: str) -> str:
    """Both tokens follow from one secret, and neither follows from the other."""
    return f"host {secret}"


@transaction.atomic
def change_source(
    *, source: Source, name: str, scope: str, permissions: Collection[str], now: datetime
) -> None:
    _lock_live(source)
    _describe(source, name, scope, permissions)
    source.save(update_fields=["name", "scope", "permissions"])
    signals.source_changed.send(Source, source=source, by=source.person, now=now)


@transaction.atomic
def save_policy(*, source: Source, policy: Source.Policy) -> bool:
    """Whether it changed. The radar's `set_source_policy` calls this, and times what waits again."""
    _lock_live(source)
    changed, source.policy = source.policy != policy, policy
    source.save(update_fields=["policy"])
    return changed


@transaction.atomic
def replace_token(*, source: Source, secret: str = "") -> str:
    """End the old token, and keep the source with all that it sent."""
    _lock_live(source)
    token = _issue_token(source, secret)
    source.last_seen_at, source.refused_at, source.refusal, source.still_refused = None, None, "", False
    source.save(update_fields=["token_hash", "last_seen_at", "refused_at", "refusal", "still_refused"])
    return token


@transaction.atomic
def revoke_source(*, source: Source, now: datetime) -> None:
    _lock_live(source)
    source.revoked_at = now
    source.save(update_fields=["revoked_at"])
    signals.source_changed.send(Source, source=source, by=source.person, now=now)


def update_last_seen(*, source: Source, now: datetime) -> None:
    if source.last_seen_at is None or now - source.last_seen_at >= SEEN_EVERY:
        with transaction.atomic():
            Source.objects.filter(pk=source.pk).update(last_seen_at=now)


def record_refusal(*, source: Source, refusal: Refusal, now: datetime) -> None:
    if isinstance(refusal, TooManyOpen) and not source.flood:
        with transaction.atomic():
            Source.objects.filter(pk=source.pk, flood="").update(flood=Source.Flood.TO_TELL)
    words = summarize(refusal)
    same = source.still_refused and words == source.refusal
    if source.refused_at is None or now - source.refused_at >= (SEEN_EVERY if same else REFUSALS_APART):
        with transaction.atomic():
            Source.objects.filter(pk=source.pk).update(refused_at=now, refusal=words, still_refused=True)


@transaction.atomic
def acknowledge_flood(*, source: Source) -> None:
    """The person has been told, and isn't again while this flood lasts."""
    Source.objects.filter(pk=source.pk, flood=Source.Flood.TO_TELL).update(flood=Source.Flood.TOLD)


def record_acceptance(*, source: Source) -> None:
    if source.still_refused:
        with transaction.atomic():
            Source.objects.filter(pk=source.pk).update(still_refused=False)


def _lock_live(source: Source) -> None:
    lock(source.person)
    source.refresh_from_db()
    if source.revoked_at:
        raise Conflict("REVOKED", f"{source.name} has been revoked. Add a new source instead.")


def _issue_token(source: Source, secret: str) -> str:
    token = token_from(secret or secrets.token_hex())
    source.token_hash = hash_token(token)
    return token


def _describe(source: Source, name: str, scope: str, permissions: Collection[str]) -> None:
    source.name = one_line(name)
    source.scope = clean_scope(scope)
    if not 0 < len(source.name) <= MAX_NAME:
        raise Refusal("INVALID_FIELD", f"A source's name has 1 to {MAX_NAME} characters.", "name")
    if live_sources(source.person).filter(name=source.name).exclude(pk=source.pk).exists():
        raise Conflict("NAME_TAKEN", f"There is already a source called {source.name}.", "name")
    if unknown := sorted(set(permissions) - set(Permission.values)):
        detail = f"There is no permission {unknown[0]}. Choose from {', '.join(Permission.values)}."
        raise Refusal("INVALID_FIELD", detail, "permissions")
    if source.is_model and (refused := [each for each in SYSTEM_ONLY if each in permissions]):
        detail = f"Only a system source may be allowed {' or '.join(refused)}: a model's word isn't fact."
        raise Refusal("INVALID_FIELD", detail, "permissions")
    if Permission.CONTEXT in permissions and source.scope != EVERYTHING:
        detail = "Being busy holds items in every scope, so the permission context needs the scope *."
        raise Refusal("INVALID_FIELD", detail, "permissions")
    source.permissions = [each for each in Permission.values if each in permissions]
