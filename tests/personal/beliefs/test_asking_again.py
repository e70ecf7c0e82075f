"""What an agent's repeated questions leave behind, and what its old ids mean later."""

import pytest
from django.db import transaction

from personal.models import ModelReceipt, Plan
from tests.clients import Api
from tests.populated import declare


@pytest.mark.parametrize(
    "restored_at", ["15:10", "14:50", "09:00"], ids=["later", "clock behind", "far behind"]
)
def test_an_id_from_before_a_restore_names_no_other_plan(person, agent, time, restored_at):
    time.go("14:45")
    backed_up = agent.plan()
    with transaction.atomic():
        time.go("15:00")
        declare(person, "Push without asking.")
        lost = agent.plan()
        transaction.set_rollback(True)

    time.go(restored_at)
    for _ in range(3):
        assert agent.get(f"plans/{agent.plan()['id']}/").json()["current"] is True
    assert agent.get(f"plans/{lost['id']}/").status_code == 404
    assert agent.get(f"plans/{backed_up['id']}/").json()["current"] is True


def test_the_first_releases_ids_still_answer_and_arent_given_again(agent, time):
    time.go("15:00")
    agent.plan()
    Plan.objects.update(number=1)
    agent.plan()
    assert agent.get("plans/plan-001/").json()["current"] is True
    assert agent.get("plans/plan-002/").status_code == 404


def test_an_id_is_read_however_old_the_account(person, agent):
    person.date_joined = person.date_joined.replace(year=1990)
    person.save()
    assert agent.get(f"plans/{agent.plan()['id']}/").json()["current"] is True
    for path in ("plans/plan-", "proposals/inf-"):
        assert agent.get(f"{path}{'9' * 18}/").status_code == 404


def test_a_model_gets_one_receipt_for_each_text(person, agent, monitor, time):
    item, other = agent.submit(), Api(person=person, name="other", permissions=["read"])
    monitor.observe()
    for clock in ("14:41", "14:42"):
        time.go(clock)
        agent.read(item)
        other.read(item)
        agent.get("observations/")
    assert list(ModelReceipt.objects.values_list("sent_at", flat=True)) == [time.at("14:41")] * 3

    monitor.observe(evidence="Opened another.")
    agent.get("observations/")
    assert ModelReceipt.objects.filter(subject="observations").count() == 2
