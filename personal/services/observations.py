from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction

from personal.models import Observation, Permission, Person, Source
from personal.queries.numbers import next_number
from personal.queries.observations import observations_for
from personal.rules import checksums
from personal.rules.precedence import one_line
from personal.rules.refusal import Conflict, Refusal
from personal.services.locks import lock, lock_and_authorize
from personal.services.receipts import record_model_receipt

CLOCK_SKEW = timedelta(minutes=5)


@transaction.atomic
def record_observation(
    *,
    source: Source,
    scope: str | None = None,
    behaviour: str,
    evidence: str,
    key: str = "",
    observed_at: datetime | None = None,
    now: datetime,
) -> tuple[Observation, bool]:
    """The observation, and whether it is new. Recording one infers nothing."""
    lock_and_authorize(source, Permission.OBSERVE)
    if observed_at and observed_at > now + CLOCK_SKEW:
        raise Refusal("INVALID_TIME", "An observation can't lie in the future.", "observed_at")
    observation = Observation(
        person=source.person,
        source=source,
        scope=source.scope_for(scope),
        behaviour=one_line(behaviour),
        evidence=evidence,
        key=key,
        observed_at=observed_at or now,
    )
    return record_once(observation)


@transaction.atomic
def record_own_observation(
    *, person: Person, scope: str, behaviour: str, evidence: str, now: datetime
) -> Observation:
    """Something that Tactful's own pages saw."""
    lock(person)
    seen = Observation(person=person, scope=scope, behaviour=behaviour, evidence=evidence, observed_at=now)
    return record_once(seen)[0]


def record_once(new: Observation) -> tuple[Observation, bool]:
    """The caller holds the lock."""
    recorded = new.person.observations
    new.evidence_id = checksums.evidence_id(new.evidence)
    if new.key and (keyed := recorded.exclude(key="").filter(key=new.key).first()):
        if (keyed.scope, keyed.evidence_id, keyed.behaviour) != (new.scope, new.evidence_id, new.behaviour):
            raise Conflict("KEY_REUSED", "This key names an observation with other content.", "key")
        return keyed, False
    if same := recorded.filter(scope=new.scope, evidence_id=new.evidence_id).first():
        return same, False

    if not new.key:
        new.number = next_number(Observation, new.person)
    new.digest = new.compute_digest()
    new.set_checksum()
    new.save()
    return new, True


@transaction.atomic
def hand_out_observations(
    *, source: Source, observations: Sequence[Observation], now: datetime
) -> list[Observation]:
    """Those that still count, with a receipt if they go to a model."""
    lock_and_authorize(source, Permission.PROPOSE)
    # Read again under the lock, since one may just have been erased.
    fresh = observations_for(source).filter(pk__in=[each.pk for each in observations]).order_by("-pk")
    counting = [observation for observation in fresh if observation.counts]
    if counting:
        record_model_receipt(
            source=source,
            subject="observations",
            # A sender's key is erasable text, so the receipt names the row.
            ids=[f"observation:{observation.pk}" for observation in counting],
            digest=checksums.digest([observation.digest for observation in counting]),
            now=now,
        )
    return counting
