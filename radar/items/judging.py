"""Deciding whether an item is wanted, how short it may be and when it may come. Nothing is saved here."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from django.db.models import QuerySet

from personal.accounts import sources
from personal.beliefs.plans import in_force, plan_for_radar, scopes_that_steer_the_radar
from personal.models import Person, Plan, Source
from personal.models.sources import within
from personal.rules.precedence import BOUNDARY, Line
from personal.rules.resolutions import Resolution
from personal.rules.scopes import covering
from radar.items.situation import situation_of
from radar.models import Bridge, Decision, Item, Schedule, Watch
from radar.models.decisions import ASSUMED_DEADLINE
from radar.rules.circumstances import Situation
from radar.rules.context import Origin, Reason
from radar.rules.qualification import Outcome, Qualification, qualify
from radar.rules.resolution import FLOORS, Check, Need, check_renderings, choose
from radar.rules.timing import POLICY_VERSION, Mode, decide_timing

Muted, Status = Decision.Muted, Decision.Status

# A decision lists its reasons in this order. Each question replaces its own and leaves the others.
TIMING = ("policy", "urgency", "interruption_cost", "timing", "permission")
DIMENSIONS = ("qualification", "resolution", "deadline", "boundary", "clock", *TIMING)

NOT_GRANTED = Reason(
    "permission",
    Origin.DECLARED_POLICY,
    "interrupt-not-granted",
    "Its source asked to interrupt, which you have not granted it.",
)
DEFAULT_DEADLINE = Reason(
    "deadline", Origin.DECLARED_POLICY, "default-deadline", "It has your watch's default deadline."
)
DEADLINE_OF_A_DAY = Reason(
    "deadline", Origin.COMPUTED_RULE, ASSUMED_DEADLINE, "It was sent with no deadline, so it has a day."
)
SKIPS_DIGEST = Reason("policy", Origin.SOURCE_FACT, "skips-digest", "Its source can't wait for a digest.")
LIST_ONLY = Reason("policy", Origin.DECLARED_POLICY, "source-list-only", "You set its source to list only.")
SOURCE_SKIPS_DIGEST = Reason(
    "policy", Origin.DECLARED_POLICY, "source-skips-digest", "You never hold its source's items for a digest."
)
# Without a deadline the table would hold an item for a digest, even one that it isn't told of.
WITHOUT_DIGEST_WITHIN = timedelta(days=1)
TIMED_WITHIN_A_DAY = Reason(
    "policy", Origin.COMPUTED_RULE, "within-a-day", "It has no deadline, so it is timed as if it had a day."
)
NOT_RUNNING = Reason(
    "clock", Origin.COMPUTED_RULE, "not-running", "Tactful wasn't running when it should have come."
)


@dataclass(frozen=True)
class Steering:
    """What the radar takes from its plan for a scope."""

    plan: Plan | None = None
    depth: Line | None = None
    boundary: Line | None = None


class Judge:
    """One person's watches, rules and situation at one instant, read once for any number of items."""

    def __init__(self, schedule: Schedule, now: datetime) -> None:
        self.schedule = schedule
        self.person = schedule.person
        self.now = now
        self._steering: dict[str, Steering] = {}

    @cached_property
    def situation(self) -> Situation:
        return situation_of(self.schedule, self.now)

    def watch_for(self, scope: str) -> Watch | None:
        return narrowest(self._watches, scope)

    def boundary_until(self, scope: str) -> datetime | None:
        boundary = self._steering_for(scope).boundary
        return boundary.ends_at if boundary else None

    def qualification(self, item: Item, bridges: Sequence[Bridge]) -> Qualification:
        watch, links = self.watch_for(item.scope), [bridge.link for bridge in bridges]
        return qualify(item.candidate, watch.conditions if watch else None, links, self.now, self.person.zone)

    def qualify(self, item: Item, bridges: Sequence[Bridge], *, reopened: bool = False) -> bool:
        """Does the person want it? If not, the decision is left withheld, with every cause."""
        decision, watch = item.decision, self.watch_for(item.scope)
        answer = self.qualification(item, bridges)
        decision.policy_version = POLICY_VERSION
        decision.watch, decision.watch_revision = watch, watch.revision if watch else None
        item.inbox_state.boundary_until = None

        if answer.outcome is Outcome.WITHHELD:
            decision.status, decision.deliver_after = Status.WITHDRAWN, None
            decision.resolution = decision.mode = decision.muted_by = ""
            decision.facts, decision.checks = [], []
            give_reasons(decision, DIMENSIONS, answer.reasons)
            return False

        decision.status = Status.PENDING
        give_reasons(decision, ["qualification", "boundary"], answer.reasons)
        if reopened:
            decision.muted_by = Muted.REOPENED
        elif answer.outcome is Outcome.UNRESOLVED:
            decision.muted_by = Muted.UNRESOLVED
        elif item.non_interruptive:
            decision.muted_by = Muted.SOURCE
        else:
            self._apply_boundary(item)
            _apply_list_only(item)
        return True

    def resolve(self, item: Item, checks: Sequence[Check] | None = None) -> None:
        """How short may it safely be? For an item that qualified, whose `checks` may be in hand."""
        decision, steering = item.decision, self._steering_for(item.scope)
        need = Need(decision.watch.need) if decision.watch else Need.TRIAGE
        floor = FLOORS[need]
        why = Reason(
            "resolution", Origin.DECLARED_POLICY, f"need:{need}", f"Your watch needs at least {floor}."
        )
        if (rule := steering.depth) and Resolution(rule.depth).rank > floor.rank:
            floor, decision.plan = Resolution(rule.depth), steering.plan
            why = Reason(
                "resolution", Origin.DECLARED_POLICY, rule.id, f"{rule.id} asks for at least {floor}."
            )

        if checks is None:
            checks = check_renderings(item.text, item.quoted_units(), item.offered_renderings(), item.style)
        resolved = choose(checks, floor)
        if resolved.level is not Resolution.SOURCE:
            ref, text = "checks-passed", f"Its {resolved.level} passed all four checks."
        elif resolved.checks:
            ref, text = "checks-failed", "No shorter version passed the checks, so the whole text is shown."
        else:
            ref, text = "no-rendering", "No fitting shorter version was sent, so the whole text is shown."
        decision.resolution = resolved.level.value
        decision.checks = [check.as_json() for check in resolved.checks]
        give_reasons(decision, ["resolution"], [why, Reason("resolution", Origin.COMPUTED_RULE, ref, text)])

    def time(self, item: Item) -> None:
        """When may it ask for attention? This never touches the resolution."""
        decision = item.decision
        deadline, policy = self._deadline_and_policy(item)
        context = self.situation.context_for(deadline, skip_digest=item.skips_digest)
        timing = decide_timing(
            now=self.now,
            acts_by=deadline,
            context=context,
            non_interruptive=bool(decision.muted_by),
            # Only a deadline of its own can make an item pressing enough to interrupt.
            delay_exceeds_interruption=item.may_interrupt and item.acts_by is not None,
        )
        refused = [NOT_GRANTED] if item.delay_exceeds_interruption and not item.may_interrupt else []
        decision.mode, decision.deliver_after = timing.mode.value, timing.deliver_after
        decision.facts = [fact.as_json() for fact in context.values()]
        decision.policy_version = POLICY_VERSION
        give_reasons(decision, TIMING, [*policy, *timing.reasons, *refused])
        item.inbox_state.due_at = None
        if timing.mode is Mode.NOW:
            item.inbox_state.fall_due(self.now)

    def judge_again(self, item: Item) -> None:
        """Qualification and timing, for a pending item. One that is due stays so while it may be pushed."""
        bridges = list(item.bridges.order_by("pk"))
        wanted = self.qualify(item, bridges, reopened=item.decision.muted_by == Muted.REOPENED)
        if wanted and (item.inbox_state.waits or item.decision.muted_by):
            self.time(item)

    def follow_source_policy(self, item: Item) -> None:
        """Timing alone, for a pending item that nothing but its source's setting may have muted."""
        if item.decision.muted_by:
            self._apply_boundary(item)
        _apply_list_only(item)
        self.time(item)

    def _deadline_and_policy(self, item: Item) -> tuple[datetime | None, list[Reason]]:
        """The deadline that the table is given, and the reasons for any input that isn't the item's own."""
        if item.decision.muted_by == Muted.LIST_ONLY:
            return item.acts_by, [LIST_ONLY]
        if item.decision.muted_by or not item.skips_digest:
            return item.acts_by, []
        if item.acts_by:
            return item.acts_by, [SKIPS_DIGEST if item.skip_digest else SOURCE_SKIPS_DIGEST]
        return self.now + WITHOUT_DIGEST_WITHIN, [SOURCE_SKIPS_DIGEST, TIMED_WITHIN_A_DAY]

    def _apply_boundary(self, item: Item) -> None:
        steering = self._steering_for(item.scope)
        # A boundary holds back new items, not one that is already due.
        boundary = None if item.inbox_state.due_at else steering.boundary
        item.decision.muted_by = Muted.BOUNDARY if boundary else ""
        if boundary:
            item.decision.plan, item.inbox_state.boundary_until = steering.plan, boundary.ends_at
            text = f"Your boundary {boundary.id} covers its scope."
            give_reasons(
                item.decision, ["boundary"], [Reason("boundary", Origin.DECLARED_POLICY, boundary.id, text)]
            )

    @cached_property
    def _watches(self) -> dict[str, Watch]:
        return {watch.scope: watch for watch in watches_of(self.person.pk) if watch.intact}

    @cached_property
    def _steered_scopes(self) -> set[str]:
        return scopes_that_steer_the_radar(self.person, self.now)

    def _steering_for(self, scope: str) -> Steering:
        if scope not in self._steering:
            self._steering[scope] = self._steer(scope)
        return self._steering[scope]

    def _steer(self, scope: str) -> Steering:
        if self._steered_scopes.isdisjoint(covering(scope)):
            return Steering()
        rules = in_force(self.person, scope, self.now)
        depth = next((line for line in rules.lines if line.depth), None)
        boundaries = [line for line in rules.lines if line.kind == BOUNDARY]
        boundary = max(boundaries, key=lambda line: line.ends_at or self.now, default=None)
        if not depth and not boundary:
            return Steering()
        return Steering(plan_for_radar(person=self.person, rules=rules, now=self.now), depth, boundary)


def _apply_list_only(item: Item) -> None:
    if not item.decision.muted_by and item.source.policy == Source.Policy.LIST_ONLY:
        item.decision.muted_by = Muted.LIST_ONLY


def give_reasons(decision: Decision, dimensions: Sequence[str], reasons: Sequence[Reason]) -> None:
    """Replace the decision's reasons in these dimensions."""
    kept = [reason for reason in decision.reasons if reason["dimension"] not in dimensions]
    every = [*kept, *(reason.as_json() for reason in reasons)]
    decision.reasons = sorted(every, key=lambda reason: DIMENSIONS.index(reason["dimension"]))


def watches_of(person: Person | int) -> QuerySet[Watch]:
    return Watch.objects.filter(person=person, removed_at=None).order_by("scope")


def narrowest(watches: dict[str, Watch], scope: str) -> Watch | None:
    """The watch that judges this scope. There is no falling back to a wider one."""
    return next((watches[each] for each in covering(scope) if each in watches), None)


def watch_for(person: Person, scope: str) -> Watch | None:
    covering_it = watches_of(person).filter(scope__in=covering(scope))
    return narrowest({watch.scope: watch for watch in covering_it if watch.intact}, scope)


def scopes_in_use(source: Source) -> list[str]:
    watched = watches_of(source.person).filter(within(source.scope)).values_list("scope", flat=True)
    return sorted({source.scope, *watched, *sources.scopes_in_use(source)})


def explain_lateness(items: list[Item]) -> None:
    """Give the reason to decisions that are about to be revised."""
    for item in items:
        if item.inbox_state.late_since:
            give_reasons(item.decision, [NOT_RUNNING.dimension], [NOT_RUNNING])
