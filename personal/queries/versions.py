"""Which rules are versions of one another."""

from collections.abc import Sequence

from django.db.models import F, Q, QuerySet

from personal.models import Declaration


def edited_rules(person_id: int) -> QuerySet[Declaration]:
    """The rules that are edits of the ones that they replace.

    An edit keeps its origin. A proposal that was adopted in place of a rule has its own, and is a new rule.
    """
    same_origin = Q(adopted_from=F("replaces__adopted_from"))
    neither_adopted = Q(adopted_from=None, replaces__adopted_from=None)
    return Declaration.objects.filter(same_origin | neither_adopted, person=person_id, replaces__isnull=False)


def first_numbers(rules: Sequence[Declaration]) -> dict[str, int]:
    """For each of one person's rules that is an edit of another, the number of its first version."""
    if not (successors := [rule for rule in rules if rule.replaces_id]):
        return {}
    edits = edited_rules(successors[0].person_id).order_by("number")
    first: dict[int, int] = {}
    for number, earlier in edits.values_list("number", "replaces__number"):
        first[number] = first.get(earlier, earlier)
    return {rule.public_id: first[rule.number] for rule in successors if rule.number in first}
