"""Keys, retries and withdrawal."""

from radar.models import Item
from tests.clients import error

REPORT = {"text": "Build 17 failed.", "key": "build", "acts_within": "10m"}


def test_the_same_key_and_content_is_a_retry(agent, time):
    first = agent.submit(**REPORT)
    time.go("10:00", day=16)
    again = agent.post("items/", REPORT)
    assert (again.status_code, again.json()["id"]) == (200, first["id"])
    assert Item.objects.count() == 1


def test_a_settled_item_is_a_retry_for_an_hour(agent, pages, time):
    agent.submit(**REPORT)
    pages.get("/inbox/")
    time.go("15:39")
    assert agent.post("items/", REPORT).status_code == 200
    time.go("15:40")
    assert agent.post("items/", REPORT).status_code == 201


def test_what_its_source_withdrew_is_never_a_retry(agent):
    first = agent.submit(**REPORT)
    assert agent.post(f"items/{first['id']}/withdraw/").json()["status"] == "WITHDRAWN"
    assert agent.submit(**REPORT)["id"] != first["id"]


def test_without_a_key_or_from_another_source_nothing_is_a_retry(agent, monitor):
    assert agent.submit()["id"] != agent.submit()["id"]
    first = agent.submit(**REPORT)
    monitor.submit(**REPORT)
    assert agent.read(first)["status"] == "PENDING"


def test_a_newer_item_supersedes_a_pending_one(agent):
    first = agent.submit(**REPORT)
    agent.submit("Build 18 failed.", key="build")
    assert agent.chain(first) == ["submitted PENDING/NOW", "superseded WITHDRAWN/NOW"]


def test_the_successor_of_a_due_item_does_not_slip_to_the_next_digest(agent, time):
    agent.submit("Disk at 80%.", key="disk")
    assert not agent.submit("Disk at 81%.", key="disk")["due"]
    time.go("17:01")
    successor = agent.submit("Disk at 82%.", key="disk")
    assert (successor["mode"], successor["due"]) == ("DIGEST", True)


def test_keys_work_within_one_batch(agent):
    items = [REPORT, REPORT, {**REPORT, "text": "Build 18 failed."}]
    first, retry, newer = agent.created("items/batch/", {"items": items})["results"]
    assert first == retry
    assert (first["trigger"], newer["status"]) == ("superseded", "PENDING")


def test_withdrawing_a_delivered_item_only_marks_it(agent, pages):
    item = agent.submit(**REPORT)
    pages.get("/inbox/")
    for _ in range(2):
        after = agent.post(f"items/{item['id']}/withdraw/").json()
        assert (after["revision"], after["status"], after["cleared"]) == (2, "DELIVERED", True)
    assert "Its source withdrew it." in pages.text("/inbox/")


def test_only_its_own_source_withdraws_an_item(agent, monitor):
    assert error(monitor.post(f"items/{agent.submit()['id']}/withdraw/"))[:2] == (403, "NOT_ALLOWED")
    assert error(agent.post(f"items/{monitor.submit()['id']}/withdraw/"))[:2] == (404, "NOT_FOUND")
