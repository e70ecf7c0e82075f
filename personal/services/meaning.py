from collections.abc import Sequence

from django.db import transaction

from personal.models import Embedding, Neighbour, Person
from personal.rules.meaning import Encoded
from personal.services.locks import lock


@transaction.atomic
def store_embeddings(*, person: Person, encoded: Sequence[Encoded]) -> None:
    """Keep what the encoder found, but for words erased meanwhile and what another clock stored first."""
    lock(person)
    numbers = {each.key[1] for each in encoded}
    wanted = {
        (is_belief, number)
        for is_belief, records in ((False, person.declarations), (True, person.beliefs))
        for number in records.filter(number__in=numbers, erased_at=None).values_list("number", flat=True)
    } - set(person.embeddings.filter(number__in=numbers).values_list("is_belief", "number"))
    new = [each for each in encoded if each.key in wanted]
    Embedding.objects.bulk_create(
        Embedding(person=person, is_belief=each.key[0], number=each.key[1], vector=each.vector)
        for each in new
    )

    numbers |= {number for each in new for _, number in each.neighbours}
    rows = person.embeddings.filter(number__in=numbers).values_list("is_belief", "number", "pk")
    ids = {(is_belief, number): pk for is_belief, number, pk in rows}
    pairs = {
        (ids[one], ids[other]): closeness
        for each in new
        for key, closeness in each.neighbours.items()
        if key in ids
        for one, other in ((each.key, key), (key, each.key))
    }
    Neighbour.objects.bulk_create(
        Neighbour(of_id=one, other_id=other, closeness=closeness) for (one, other), closeness in pairs.items()
    )
