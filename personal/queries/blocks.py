from collections import defaultdict

from personal.models import Belief, Block
from personal.rules.checksums import fingerprint_without_signs
from personal.rules.scopes import covers

BLOCKED = "These words are blocked where it would apply."


class Blocks:
    """One person's blocks, read once for any number of beliefs."""

    def __init__(self, person_id: int) -> None:
        self._exact: dict[str, list[str]] = defaultdict(list)
        self._without_signs: dict[str, list[str]] = defaultdict(list)
        rows = Block.objects.filter(person=person_id).values_list("fingerprint", "scope", "ignores_signs")
        for fingerprint, scope, ignores_signs in rows:
            (self._without_signs if ignores_signs else self._exact)[fingerprint].append(scope)

    def cover(self, belief: Belief, scope: str = "") -> bool:
        """Whether its words are blocked in this scope, or else in the one where it applies."""
        blocked = self._exact.get(belief.fingerprint, [])
        if self._without_signs:
            loose = fingerprint_without_signs(belief.proposition, belief.person.salt)
            blocked = blocked + self._without_signs.get(loose, [])
        return any(covers(each, scope or belief.applied_scope) for each in blocked)
