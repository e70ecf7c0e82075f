"""Deleting an account. It is the only act that removes revisions and receipts."""

from datetime import datetime

from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.db import transaction

from personal.models import Person
from personal.queries.devices import sessions_of
from personal.queries.ownership import paths_to_owner, rows_of
from personal.services.locks import lock
from personal.services.scrubbing import scrub_after_commit


@transaction.atomic
def delete_account(*, person: Person, now: datetime) -> None:
    """Remove every row that is theirs. If they were a superuser, nobody is made one in their place."""
    lock(person)
    # Children before parents, since a row is found through its parents. Foreign keys are checked at commit.
    for model in reversed(paths_to_owner()):
        rows = rows_of(person, model)
        # `delete` would load each row, to follow cascades and send signals.
        rows._raw_delete(rows.db)

    for sign_ins in (AccessAttempt, AccessFailureLog, AccessLog):
        sign_ins.objects.filter(username=person.username).delete()
    for session in sessions_of(person):
        session.delete()
    scrub_after_commit(now)
