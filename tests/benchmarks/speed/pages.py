"""Pages with years of history behind them, beside the same pages with little."""

from contextlib import ExitStack
from datetime import timedelta

from django.db import connection, transaction
from django.utils import timezone

from personal.beliefs.evidence import record_observation
from personal.beliefs.proposals import Proposal, propose
from radar.inbox.acts import mark_done
from radar.inbox.presenting import Shown, record_presentation
from radar.items.submitting import submit_items
from radar.models import Decision, HumanReceipt, InboxState, Item
from radar.rules.submissions import Submission
from tests.benchmarks.speed.harness import MESSAGE, Http, installed, medians, person_with_source, row
from tests.factories import PASSWORD

BLOCK = 500


def _submit(source, count, now, **fields):
    submissions = [Submission(text=MESSAGE, title=f"Report {number}", **fields) for number in range(count)]
    return [result.item for result in submit_items(source=source, submissions=submissions, now=now)]


def _history(source, revisions):
    """One block of items goes through the services to Done, a month ago. SQL copies it to make the rest."""
    then = timezone.now() - timedelta(days=30)
    items = _submit(source, BLOCK, then, acts_within=timedelta(minutes=5))
    record_presentation(
        person=source.person, shown=[Shown(item, "SOURCE") for item in items], page="inbox", now=then
    )
    mark_done(by=source.person, public_ids=[item.public_id for item in items], now=then)

    copies = revisions // (2 * BLOCK) - 1
    for model in (Item, Decision, InboxState, HumanReceipt, Decision.history.model):
        key = "id" if model is Item else "item_id"
        changed = {key: f"{key} + n * {BLOCK}", "public_id": "substr(public_id, 1, 14) || n"}
        own_key = model._meta.auto_field
        columns = [
            field.column for field in model._meta.concrete_fields if model is Item or field is not own_key
        ]
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(
                f"WITH RECURSIVE copy(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copy WHERE n < {copies}) "
                f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) "
                f"SELECT {', '.join(changed.get(column, column) for column in columns)} "
                f"FROM copy CROSS JOIN {model._meta.db_table}"
            )
    assert Decision.history.count() == revisions


def _today(source):
    now = timezone.now()
    _submit(source, 30, now)
    _submit(source, 10, now, non_interruptive=True)
    seen = record_observation(source=source, behaviour="Opened a report", evidence="click", now=now)[0]
    for number in range(20):
        words = f"Prefers report {number} as a table."
        proposal = Proposal(
            kind="preference",
            proposition=words,
            confidence="low",
            consequence="low",
            evidence=[seen.public_id],
        )
        propose(source=source, proposal=proposal, now=now)
    return _submit(source, 15, now, acts_within=timedelta(minutes=25))[0]


def pages():
    with ExitStack() as stack:
        sites = {}
        for revisions in (10_000, 1_000_000):
            tactful, source = stack.enter_context(installed()), person_with_source()[0]
            source.person.set_password(PASSWORD)
            source.person.save()
            _history(source, revisions)
            item = _today(source)
            session = tactful.start().signed_in().cookies["tactful_session"]
            sites[revisions] = (tactful.port, f"tactful_session={session}", item)

        for name, path in [
            ("Inbox", "/inbox/"),
            ("Item page", "/items/{item.public_id}/"),
            ("Review page", "/review/"),
            ("History", "/history/"),
            ("Admin: decisions", "/admin/radar/decision/"),
            ("Admin: pending decisions", "/admin/radar/decision/?status__exact=PENDING"),
            ("Admin: one decision", "/admin/radar/decision/{item.pk}/change/"),
            ("Admin: human receipts", "/admin/radar/humanreceipt/"),
        ]:
            small, large = (
                lambda client=Http(port, Cookie=cookie), url=path.format(item=item): client.send(url)  # noqa: B008
                for port, cookie, item in sites.values()
            )
            ms = medians(30, small=small, large=large)
            ratio = ms["large"] / ms["small"]
            measured = f"{ms['large']:.0f} ms, {ratio:.2f} times its {ms['small']:.0f} ms at 10,000"
            row(f"{name}, at 1,000,000 revisions", measured, ratio <= 1.5)
