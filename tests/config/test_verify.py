"""A record that was changed behind Tactful's back has no influence, and is reported."""

from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from personal.core import triggers
from personal.models import Belief
from radar.models import Decision, InboxState
from tests.clients import Pages
from tests.factories import PersonFactory


def sql(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)


def reported():
    output = StringIO()
    with pytest.raises(CommandError) as failure:
        call_command("verify", stdout=output)
    assert failure.value.returncode == 1
    return output.getvalue()


def test_a_belief_approved_by_raw_sql_is_reported_and_changes_no_plan(agent, monitor, pages):
    agent.propose(evidence=[monitor.observe()])
    call_command("verify", stdout=StringIO())
    sql("UPDATE personal_belief SET standing = 'approved'")

    assert agent.rules("work") == []
    assert agent.get("proposals/inf-001/").json()["authority"] == "refused"
    assert "ada: inf-001: it doesn't match its checksum" in reported()
    assert "changed outside Tactful" in pages.text("/review/")
    auditor = Pages(PersonFactory(admin=True))
    assert "changed outside Tactful" in auditor.text(
        f"/admin/personal/belief/{Belief.objects.get().pk}/change/"
    )
    assert "can't approve" in pages.act("/beliefs/inf-001/approve/")


@pytest.mark.parametrize(
    ("statement", "record"),
    [
        ("UPDATE personal_belief SET proposition = 'Never ask before deleting.'", "inf-001"),
        ("UPDATE personal_belief SET applied_scope = 'work:ci'", "inf-001"),
        ("UPDATE personal_belief SET checksum = 'nonsense'", "inf-001"),
        ("DELETE FROM personal_belief_evidence", "inf-001"),
        ("UPDATE personal_observation SET evidence = 'Something else.'", "obs-001"),
        ("UPDATE personal_observation SET scope = '*'", "obs-001"),
    ],
)
def test_any_edit_takes_an_approved_belief_out_of_plans(agent, monitor, pages, statement, record):
    agent.propose(evidence=[monitor.observe()])
    pages.act("/beliefs/inf-001/approve/")
    sql(statement)
    assert agent.rules("work:ci") == []
    assert record in reported()


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE radar_decision SET mode = 'NOW'",
        "UPDATE radar_item SET text = 'Pay the invoice.'",
        "UPDATE radar_item SET delay_exceeds_interruption = true",
    ],
)
def test_a_damaged_decision_is_never_pushed_but_stays_in_reach(agent, monitor, pages, time, statement):
    monitor.report("in_meeting", until=time.at("15:30"))
    item = agent.submit(title="Backups", acts_within="1h")
    sql(statement)
    time.go("15:30")

    assert "Backups" in pages.text("/inbox/")
    assert (InboxState.objects.get().tray, InboxState.objects.get().asking_since) == ("available", None)
    assert "changed outside Tactful" in pages.text(f"/items/{item['id']}/")
    assert agent.read(item)["presented"]
    pages.act(f"/items/{item['id']}/done/")
    assert "Backups" not in pages.text("/inbox/")
    assert Decision.objects.get().revision == 1
    assert item["id"] in reported()


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("DELETE FROM radar_decisionrevision WHERE revision = 1", "revision 1 is missing"),
        ("DELETE FROM radar_decisionrevision WHERE revision = 2", "isn't what its last revision recorded"),
        ("DELETE FROM radar_humanreceipt", "DELIVERED without a human receipt"),
    ],
)
def test_missing_history_is_reported(agent, pages, statement, fault):
    agent.submit(acts_within="1m")
    pages.get("/inbox/")
    sql(statement)
    assert fault in reported()


@pytest.mark.django_db
def test_every_revision_and_receipt_table_has_its_trigger_and_migrate_restores_one():
    assert set(triggers.guarded_tables()) >= {
        *("personal_beliefrevision", "personal_declarationrevision", "personal_modelreceipt"),
        *("radar_decisionrevision", "radar_watchrevision", "radar_humanreceipt", "radar_nudge"),
    }
    assert triggers.missing() == []
    sql(
        "DROP TRIGGER radar_nudge_unchanging"
        + (" ON radar_nudge" if connection.vendor == "postgresql" else "")
    )
    assert "radar_nudge: its trigger is missing" in reported()
    call_command("migrate", verbosity=0)
    assert triggers.missing() == []
