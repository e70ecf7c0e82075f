"""What the person has already been asked, and what they answered."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime

from django.db.models import prefetch_related_objects

from personal.beliefs.assessment import Blocks
from personal.models import Belief, Observation, Person
from personal.rules.refusal import Refusal
from personal.rules.scopes import covers

Standing = Belief.Standing


def uncited(evidence: Sequence[Observation], beliefs: Sequence[Belief]) -> list[Observation]:
    """The observations, saved or not, that none of these beliefs cites."""
    cited = {each.pk for belief in beliefs for each in belief.cited}
    return [each for each in evidence if each.pk not in cited]


class Precedents:
    """The blocks and beliefs with these fingerprints, read once for any number of new beliefs."""

    def __init__(self, person: Person, fingerprints: Collection[str], now: datetime) -> None:
        self._now = now
        self._blocks = Blocks(person.pk)
        self._beliefs: dict[str, list[Belief]] = defaultdict(list)
        beliefs = list(person.beliefs.filter(fingerprint__in=fingerprints).order_by("number"))
        prefetch_related_objects(beliefs, "evidence")
        prefetch_related_objects([each for each in beliefs if each.standing == Standing.ADOPTED], "rules")
        for belief in beliefs:
            self._beliefs[belief.fingerprint].append(belief)

    def find_repeat(self, belief: Belief, evidence: Sequence[Observation] = ()) -> Belief | None:
        """The live belief that this new one repeats, if any. Refuses what the person has turned down."""
        scope, same_words = belief.applied_scope, self._beliefs[belief.fingerprint]
        if self._blocks.cover(belief):
            raise Refusal("BLOCKED", "The person blocked this here. Don't propose it again.", "proposition")

        for earlier in same_words:
            if (
                earlier.depth == belief.depth
                and self._is_live(earlier)
                and self._serves(earlier, belief, evidence)
            ):
                return earlier

        refused = [
            earlier
            for earlier in same_words
            if self._was_turned_down(earlier)
            and (covers(earlier.applied_scope, scope) or covers(scope, earlier.applied_scope))
        ]
        if refused and not uncited(evidence, refused):
            detail = (
                "The person turned this down. Propose it again only with an observation that it didn't cite."
            )
            raise Refusal("BLOCKED", detail, "proposition")
        return None

    def _serves(self, earlier: Belief, new: Belief, evidence: Sequence[Observation]) -> bool:
        """Whether a live belief of the same words leaves the person nothing to decide about the new one."""
        same_scope = earlier.applied_scope == new.applied_scope
        # An expanded belief could only ever take effect by being narrowed.
        scope = new.supported_scope if new.claim.expanded else new.applied_scope
        if earlier.standing == Standing.PROPOSED:
            return same_scope
        if earlier.standing == Standing.ADOPTED:
            rules = [rule for rule in earlier.rules.all() if rule.in_force(self._now)]
            return same_scope or any(covers(rule.scope, scope) for rule in rules)
        if earlier.in_force(self._now):
            return same_scope or covers(earlier.applied_scope, scope)
        # More evidence could put an approved belief into effect, so the person must be asked afresh.
        return earlier.applied_scope in (new.applied_scope, scope) and not uncited(evidence, [earlier])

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
