"""What the person has already been asked, and what they answered."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime

from django.db.models import prefetch_related_objects

from personal.models import Belief, Block, Observation, Person
from personal.rules.refusal import Refusal
from personal.rules.scopes import covers

Standing = Belief.Standing


class Precedents:
    """The blocks and beliefs with these fingerprints, read once for any number of new beliefs."""

    def __init__(self, person: Person, fingerprints: Collection[str], now: datetime) -> None:
        self._now = now
        self._blocked: dict[str, list[str]] = defaultdict(list)
        self._beliefs: dict[str, list[Belief]] = defaultdict(list)
        for block in Block.objects.filter(person=person, fingerprint__in=fingerprints):
            self._blocked[block.fingerprint].append(block.scope)
        beliefs = list(Belief.objects.filter(person=person, fingerprint__in=fingerprints))
        prefetch_related_objects(beliefs, "evidence")
        prefetch_related_objects([each for each in beliefs if each.standing == Standing.ADOPTED], "rules")
        for belief in beliefs:
            self._beliefs[belief.fingerprint].append(belief)

    def find_repeat(self, belief: Belief, evidence: Sequence[Observation] = ()) -> Belief | None:
        """The live belief that this new one repeats, if any. Refuses what the person has turned down."""
        scope, same_words = belief.applied_scope, self._beliefs[belief.fingerprint]
        if any(covers(blocked, scope) for blocked in self._blocked[belief.fingerprint]):
            raise Refusal("BLOCKED", "The person blocked this here. Don't propose it again.", "proposition")

        for earlier in same_words:
            if (earlier.applied_scope, earlier.depth) == (scope, belief.depth) and self._is_live(earlier):
                return earlier

        refused = [
            earlier
            for earlier in same_words
            if self._was_turned_down(earlier)
            and (covers(earlier.applied_scope, scope) or covers(scope, earlier.applied_scope))
        ]
        if refused and set(evidence) <= {each for earlier in refused for each in earlier.evidence.all()}:
            detail = (
                "The person turned this down. Propose it again only with an observation that it didn't cite."
            )
            raise Refusal("BLOCKED", detail, "proposition")
        return None

    def _is_live(self, belief: Belief) -> bool:
        if belief.standing == Standing.ADOPTED:
            return any(rule.in_force(self._now) for rule in belief.rules.all())
        return belief.is_open and not self._has_ended(belief) and belief.intact

    def _was_turned_down(self, belief: Belief) -> bool:
        # Blocking also rejects the belief. After an unblock, that rejection must not keep its words out.
        if belief.trigger == Belief.UNBLOCKED:
            return False
        if belief.standing == Standing.ADOPTED:
            # Ending the rule that was made from it is as good as revoking it.
            return not self._is_live(belief) and not self._has_ended(belief)
        return not belief.is_open

    def _has_ended(self, belief: Belief) -> bool:
        ends_at = belief.line.ends_at
        return ends_at is not None and ends_at <= self._now
