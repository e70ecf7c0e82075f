"""Deleting an account. Only this and pruning remove revisions and receipts."""

from datetime import datetime

from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.db import transaction

from personal.models import Person
from personal.queries.devices import sessions_of
from personal.queries.ownership import children_first, rows_of
from personal.services.deletion import delete_rows
from personal.services.locks import lock
from personal.services.scrubbing import scrub_after_commit


@transaction.atomic
def delete_account(*, person: Person, now: datetime) -> None:
    """Remove every row that is theirs. If they were a superuser, nobody is made one in their place."""
    lock(person)
    for model in children_first():
        delete_rows(rows_of(person, model))

    for sign_ins in (AccessAttempt, AccessFailureLog, AccessLog):
        sign_ins.objects.filter(username=person.username).delete()
    for session in sessions_of(person):
        session.delete()
    scrub_after_commit(now)
