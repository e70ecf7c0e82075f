from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from django.db.models import Prefetch, Q, QuerySet

from personal.models import Belief, Observation, Permission, Person, Plan, Source
from personal.models.sources import within
from personal.queries.blocks import BLOCKED, Blocks
from personal.queries.sources import told_about
from personal.queries.uses import by_asker
from personal.rules.refusal import Conflict, NotFound, Refusal

Standing = Belief.Standing


def beliefs_of(person: Person) -> QuerySet[Belief]:
    """Newest first, with all that a page shows of each."""
    evidence = Observation.objects.select_related("source").order_by("observed_at")
    beliefs = person.beliefs.select_related("source").prefetch_related(Prefetch("evidence", evidence))
    return beliefs.order_by("-number")


def awaiting_review(person: Person) -> QuerySet[Belief]:
    return beliefs_of(person).filter(standing=Standing.PROPOSED, erased_at=None)


def waiting_from(source_id: int) -> list[int]:
    """The ids of a source's proposals that the person hasn't reviewed."""
    waiting = Belief.objects.filter(source_id=source_id, standing=Standing.PROPOSED, erased_at=None)
    return list(waiting.values_list("pk", flat=True))


def approved(person: Person, now: datetime) -> QuerySet[Belief]:
    lasting = Q(approved_until=None) | Q(approved_until__gt=now)
    return beliefs_of(person).filter(lasting, standing=Standing.APPROVED, erased_at=None)


def ticked(person: Person, numbers: Collection[int]) -> list[Belief]:
    """These proposals, oldest first, if they can all be settled together."""
    if not numbers:
        raise Refusal("INVALID_FIELD", "Tick at least one proposal.")
    beliefs = list(awaiting_review(person).filter(number__in=numbers).order_by("number"))
    if len(beliefs) != len(set(numbers)):
        raise Conflict("STALE_PAGE", "Some of those no longer wait, so nothing was done. These still do.")
    if alone := next((belief for belief in beliefs if belief.needs_own_review), None):
        raise Conflict("NOT_POSSIBLE", f"{alone} must be settled on its own page, so nothing was done.")
    return beliefs


def proposal_of(source: Source, number: int) -> Belief:
    source.require(Permission.PROPOSE)
    own = beliefs_of(source.person).filter(within(source.scope, "applied_scope"), source=source)
    if belief := own.filter(number=number).first():
        return belief
    raise NotFound("proposal of this source")


def affects(belief: Belief) -> QuerySet[Plan]:
    """The plans that used it, newest first."""
    return belief.plans.select_related("source").order_by("-number")


@dataclass(frozen=True)
class Assessment:
    """A belief's validity and authority, kept apart, and what the person can do about it."""

    belief: Belief
    faults: list[str]
    authorised: bool
    narrowing_mends: bool
    told: list[Source]
    # Whether its words are blocked where it applies, and where narrowing would apply it.
    blocked: bool
    blocked_if_narrowed: bool

    @property
    def valid(self) -> bool:
        return not self.faults

    @property
    def in_force(self) -> bool:
        return self.valid and self.authorised

    @property
    def authority(self) -> str:
        return "granted" if self.authorised else "refused"

    @property
    def offered_line(self) -> str:
        """The exact line that agents are given, or would be if it were approved; nothing if none."""
        return self.line_until(self.belief.approved_until if self.authorised else None)

    def line_until(self, approved_until: datetime | None) -> str:
        if not self.belief.is_open or not (self.valid or self.narrowing_mends):
            return ""
        belief = self.belief
        scope = belief.supported_scope if self.narrowing_mends else belief.applied_scope
        ends_at = min(filter(None, [belief.valid_until, approved_until]), default=None)
        return str(replace(belief.line, scope=scope, ends_at=ends_at))

    @cached_property
    def acts(self) -> set[str]:
        belief = self.belief
        if belief.erased_at:
            return set() if belief.text_matches_digest() else {"erase"}
        if not belief.is_open:
            return {"erase"} if self.blocked else {"erase", "block"}
        acts = {"erase", "block", "reject" if belief.standing == Standing.PROPOSED else "revoke"}
        # A new revision would give a damaged record a valid checksum, so it can only be refused.
        if belief.intact:
            acts.add("adopt")
            if not self.authorised and not self.blocked:
                acts.add("approve")
            if belief.claim.expanded and not self.blocked_if_narrowed:
                acts.add("narrow")
        return acts

    @property
    def main_act(self) -> str:
        """The act that would put it into effect; nothing if it is in force, or if none would."""
        act = "approve" if self.valid else "narrow" if self.narrowing_mends else "adopt"
        return act if act in self.acts else ""


@dataclass(frozen=True)
class Reliance:
    """How many plans held a belief, and who asked for them."""

    plan_count: int
    askers: list[str]


def reliance_on(belief: Belief) -> Reliance:
    uses = by_asker(affects(belief), belief.pruned_uses.all())
    return Reliance(sum(use.plan_count for use in uses), [use.asker for use in uses])


def assess(
    belief: Belief, now: datetime, planners: list[Source] | None = None, blocks: Blocks | None = None
) -> Assessment:
    """Give `blocks` when assessing many, so that they are read once."""
    blocks = blocks or Blocks(belief.person_id)
    blocked, blocked_if_narrowed = blocks.cover(belief), blocks.cover(belief, belief.supported_scope)
    narrowing_mends = belief.claim.expanded and not (blocked_if_narrowed or belief.faults(now, narrowed=True))
    scope = belief.supported_scope if narrowing_mends else belief.applied_scope
    return Assessment(
        belief=belief,
        faults=belief.faults(now) + ([BLOCKED] if blocked and belief.is_open else []),
        authorised=belief.authorised(now),
        narrowing_mends=narrowing_mends,
        told=told_about(scope, planners or []),
        blocked=blocked,
        blocked_if_narrowed=blocked_if_narrowed,
    )
