"""Pairs of records on one subject, and beliefs that nothing uses. Only signed-in forms settle a pair."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import islice

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from personal.beliefs import declarations
from personal.beliefs.assessment import approved
from personal.beliefs.authority import approve_belief, narrow_belief, revoke_belief
from personal.beliefs.declarations import adopt_belief
from personal.beliefs.plans import first_numbers
from personal.beliefs.records import Record, Records, granted, key_of, load
from personal.beliefs.similar import WordIndex, is_one_of, meaning_is_on, newest_texts
from personal.core.locks import lock
from personal.models import Belief, Declaration, Neighbour, Person, Plan, PrunedUse
from personal.rules.meaning import NEIGHBOURS_KEPT, Key
from personal.rules.precedence import rule_id
from personal.rules.refusal import Conflict, NotFound
from personal.rules.scopes import overlap

PAIRS_LISTED = 20
# Of rules and of beliefs, the newest. Shared words compare each with each, while the page waits.
COMPARED = 300
UNUSED_FOR = timedelta(days=90)
_LOADED_AT_ONCE = 100


def pairs_to_settle(person: Person, now: datetime) -> list[tuple[Record, Record]]:
    """Pairs that one plan could hold and that may repeat or conflict, the closest first."""
    live = granted(person, now)
    candidates = iter(_by_meaning(live) if meaning_is_on() else _by_words(live))
    settled = set(person.settled_pairs.values_list("first", "second"))
    found: list[tuple[Record, Record]] = []
    while len(found) < PAIRS_LISTED and (some := list(islice(candidates, _LOADED_AT_ONCE))):
        loaded = load(person, list({key for pair in some for key in pair}))
        records = {key_of(record): record for record in loaded if record.in_force(now)}
        origin = origins(loaded)
        found += [
            (records[one], records[other])
            for one, other in some
            if one in records
            and other in records
            and overlap(records[one].line.scope, records[other].line.scope)
            and tuple(sorted([origin[one], origin[other]])) not in settled
        ]
    return found[:PAIRS_LISTED]


def origins(records: Sequence[Record]) -> dict[Key, str]:
    """The id that each began with: that of the belief that a rule was made from, or of its first version."""
    first = first_numbers([each for each in records if isinstance(each, Declaration)])

    def origin(record: Record) -> str:
        if isinstance(record, Belief):
            return record.public_id
        return str(record.adopted_from or rule_id(first.get(record.public_id, record.number)))

    return {key_of(record): origin(record) for record in records}


def _by_meaning(live: Records) -> Iterator[tuple[Key, Key]]:
    pairs = Neighbour.objects.filter(
        is_one_of(live, "of"), is_one_of(live, "other"), of__person=live.person, of__lt=F("other")
    ).order_by("-closeness", "pk")
    for row in pairs.values_list("of__is_belief", "of__number", "other__is_belief", "other__number"):
        yield row[:2], row[2:]


def _by_words(live: Records) -> list[tuple[Key, Key]]:
    rows = newest_texts(live, COMPARED)
    index = WordIndex([text for _, _, text in rows])
    ranked: list[tuple[int, Key, Key]] = []
    for key, scope, text in rows:
        sharing = (rows[position] for position in index.sharing(text))
        others = (other for other, its_scope, _ in sharing if other != key and overlap(scope, its_scope))
        for rank, other in enumerate(islice(others, NEIGHBOURS_KEPT)):
            ranked.append((rank, min(key, other), max(key, other)))
    return list(dict.fromkeys((one, other) for _, one, other in sorted(ranked)))


def unused_beliefs(person: Person, now: datetime) -> QuerySet[Belief]:
    """Approved at least 90 days ago, and in no plan since that time."""
    since = now - UNUSED_FOR
    used = Plan.objects.filter(beliefs=OuterRef("pk"), created_at__gt=since)
    pruned = PrunedUse.objects.filter(belief=OuterRef("pk"), last_at__gt=since)
    return approved(person, now).filter(~Exists(used), ~Exists(pruned), revised_at__lte=since)


@transaction.atomic
def keep_both(*, one: Record, other: Record, by: Person, now: datetime) -> None:
    """Don't raise this pair again."""
    _lock_and_check(one, other, by, now)
    first, second = sorted(origins([one, other]).values())
    by.settled_pairs.get_or_create(first=first, second=second, defaults={"settled_at": now})


@transaction.atomic
def keep_one(*, kept: Record, ended: Record, by: Person, now: datetime) -> None:
    """End one of a pair, provided that the other is still there to take its place."""
    _lock_and_check(kept, ended, by, now)
    if isinstance(ended, Declaration):
        declarations.end(ended, "retired", by, now)
    else:
        revoke_belief(belief=ended, by=by, now=now)


@transaction.atomic
def accept_belief(
    *,
    belief: Belief,
    how: str,
    by: Person,
    replaces: Record | None = None,
    keeps: Record | None = None,
    until: datetime | None = None,
    seen: int | None = None,
    now: datetime,
) -> Record:
    """Approve, narrow or adopt it, in place of a record on its subject or beside one. All or nothing."""
    record: Record = belief
    if how == "adopt":
        record = adopt_belief(belief=belief, by=by, replaces=replaces, seen=seen, now=now)
    else:
        grant = {"approve": approve_belief, "narrow": narrow_belief}[how]
        grant(belief=belief, by=by, until=until, seen=seen, now=now)
        if replaces:
            keep_one(kept=belief, ended=replaces, by=by, now=now)
    if keeps:
        keep_both(one=record, other=keeps, by=by, now=now)
    return record


def _lock_and_check(one: Record, other: Record, by: Person, now: datetime) -> None:
    if {one.person_id, other.person_id} != {by.pk}:
        raise NotFound("rule or belief")
    if one == other:
        raise Conflict("NOT_POSSIBLE", f"{one} can't be paired with itself, so nothing was done.")
    lock(by)
    for record in (one, other):
        record.refresh_from_db()
        if not record.in_force(now):
            raise Conflict("STALE_PAGE", f"{record} isn't in force, so nothing was done.")
