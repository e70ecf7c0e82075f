"""Two servers, each with its clock, on one PostgreSQL."""

import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from threading import Barrier

import pytest
import requests

from tests.clients import proposal
from tests.faults.load import repeating
from tests.faults.postgres import own_postgres
from tests.loopback import http_server
from tests.server import Installation, Sender, wait_for

PEOPLE = ("ada", "bo", "cy")
ITEMS = 100
REVOCATIONS = 25


@dataclass
class Cluster:
    postgres: object
    servers: list
    tokens: dict

    def sender(self, server, person="ada"):
        return Sender(self.servers[server].url, self.tokens[person])

    def rows(self, query):
        return self.servers[0].rows(query)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        postgres = stack.enter_context(own_postgres())
        servers = [Installation(tmp_path_factory.mktemp("server"), postgres.url) for _ in range(2)]
        for server in servers:
            server.env.update(TACTFUL_SECRET_KEY="shared by both servers " * 3, TACTFUL_RATE_LIMIT="off")
            stack.callback(server.stop)
        # Both find the database empty at the same moment.
        with ThreadPoolExecutor() as pool:
            list(pool.map(Installation.start, servers))
        tokens = {}
        for name in PEOPLE:
            servers[0].add_person(name, "--admin")
            allowed = ("--allow", "submit,context,observe,propose,plan")
            tokens[name] = servers[0].add_source("all", "system", *allowed, person=name).token
        yield Cluster(postgres, servers, tokens)


def hold_items(sender, count):
    sender.report_meeting(minutes=5)
    held = sender.post("items/batch/", items=[{"text": "Held.", "acts_within": "25m"}] * count)["results"]
    assert {each["mode"] for each in held} == {"QUEUE"}
    return held


@pytest.mark.slow
def test_a_phones_code_signs_in_once_between_two_servers(cluster):
    issue = (
        "from personal.accounts.devices import *; "
        "issue_sign_in_code(by=Person.objects.first(), secret='scanned', now=timezone.now())"
    )
    cluster.servers[0].run("shell", "--no-imports", "--command", issue)
    together = Barrier(8)

    def signs_in(server):
        phone, page = requests.Session(), f"{server.url}/phone/"
        form = {"code": "scanned", "csrfmiddlewaretoken": phone.get(page, timeout=30).cookies["tactful_csrf"]}
        together.wait(30)
        return phone.post(page, form, allow_redirects=False, timeout=30).status_code

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(signs_in, cluster.servers * 4)) == [200] * 7 + [302]


@pytest.mark.slow
def test_each_revision_is_written_once_and_each_nudge_is_claimed_once(cluster):
    with http_server() as channel:
        channel.serve()
        for name in PEOPLE:
            cluster.servers[0].run(
                "channel", "add", channel.url(f"/{name}").replace("http", "json"), "--person", name
            )
        senders = [cluster.sender(number % 2, name) for number, name in enumerate(PEOPLE)]
        for sender in senders:
            hold_items(sender, ITEMS)
        for sender in senders:
            sender.report_meeting(seconds=3)

        wait_for(
            lambda: cluster.rows("SELECT count(*) FROM radar_nudge") == [(len(PEOPLE),)], "the nudges", 60
        )
        # Long enough for the other clock to have looked again, and sent.
        time.sleep(3)
        assert sorted(request.path for request in channel.requests) == [f"/{name}" for name in PEOPLE]

    history = cluster.rows(
        "SELECT revision, mode, actor, count(*) FROM radar_decisionrevision GROUP BY 1, 2, 3 ORDER BY 1"
    )
    assert history == [
        (1, "QUEUE", "system:all", len(PEOPLE) * ITEMS),
        (2, "NOW", "clock", len(PEOPLE) * ITEMS),
    ]
    assert ["Traceback" in server.log.read_text() for server in cluster.servers] == [False, False]


def test_one_key_sent_to_both_servers_at_once_is_one_item(cluster):
    with ThreadPoolExecutor(8) as pool:
        sent = pool.map(
            lambda number: cluster.sender(number % 2).post("items/", text="Once.", key="once"), range(16)
        )
    assert len({decision["id"] for decision in sent}) == 1


def test_no_plan_holds_a_belief_whose_revocation_was_acknowledged(cluster):
    agent, browser = cluster.sender(0), cluster.servers[0].signed_in()
    seen = agent.post("observations/", scope="work", behaviour="Chose a layout", evidence="click")["id"]
    revoked, counted_at_revocation = set(), {}

    def act(belief, name):
        url = f"{cluster.servers[0].url}/beliefs/{belief}/{name}/"
        assert browser.post(url, allow_redirects=False, timeout=30).status_code == 302

    def uses():
        return dict(cluster.rows("SELECT record, plan_count FROM personal_use"))

    def plan(sender):
        already = set(revoked)
        assert already.isdisjoint(rule["id"] for rule in sender.post("plans/", scope="work")["rules"])

    with repeating(*(lambda sender=cluster.sender(1): plan(sender) for _ in range(3))):  # noqa: B008
        for number in range(REVOCATIONS):
            belief = agent.post("proposals/", **proposal(f"Prefers layout {number}.", evidence=[seen]))["id"]
            act(belief, "approve")
            wait_for(lambda belief=belief: belief in uses(), "a plan to use it")
            act(belief, "revoke")
            revoked.add(belief)
            counted_at_revocation[belief] = uses()[belief]

    assert uses() == counted_at_revocation, (
        "a plan was stored after the revocation that should have listed it"
    )


@pytest.mark.slow
def test_a_session_that_stalls_with_a_persons_lock_is_reported_and_ended(cluster):
    """The stalled one is a real Tactful process, suspended in the middle of a transaction."""
    healthy, sender = cluster.servers[0], cluster.sender(0, "cy")
    item = hold_items(sender, 1)[0]
    stall = (
        "import os; from django.db import transaction; from personal.models import Person; "
        "from personal.core.locks import lock; block = transaction.atomic(); block.__enter__(); "
        f"lock(Person.objects.get(username='cy')); print(flush=True); "
        f"os.kill(os.getpid(), {signal.SIGSTOP:d})"
    )
    command = [*healthy.program, "shell", "--no-imports", "--command", stall]
    with subprocess.Popen(command, env=healthy.env, stdout=subprocess.PIPE) as suspended:
        try:
            suspended.stdout.readline()
            # Their meeting ended a moment ago.
            ended = "now() - interval '20 s'"
            cy = "person_id = (SELECT id FROM personal_person WHERE username = 'cy') RETURNING 1"
            cluster.rows(f"UPDATE radar_contextfact SET until = {ended} WHERE {cy}")
            cluster.rows(f"UPDATE radar_schedule SET wake_at = {ended} WHERE {cy}")

            health = requests.get(f"{healthy.url}/healthz", timeout=10)
            assert (health.status_code, health.text) == (503, "a release is overdue\n")
            refused = sender.session.post(f"{sender.url}/api/v1/items/", json={"text": "Hello"}, timeout=15)
            assert (refused.status_code, refused.json()["code"]) == (503, "UNAVAILABLE")
            cluster.sender(0, "bo").post("items/", text="Somebody else's.")

            wait_for(lambda: requests.get(f"{healthy.url}/healthz", timeout=10).ok, "the lock to go", 45)
            assert sender.get(f"items/{item['id']}/")["mode"] == "NOW"
        finally:
            suspended.kill()


@pytest.mark.slow
def test_both_recover_by_themselves_when_postgresql_restarts(cluster):
    def statuses(path):
        return {requests.get(f"{server.url}{path}", timeout=30).status_code for server in cluster.servers}

    sender = cluster.sender(0, "bo")
    item = hold_items(sender, 1)[0]
    sender.report_meeting(seconds=3)
    cluster.postgres.crash()
    try:
        refused = sender.session.post(f"{sender.url}/api/v1/items/", json={"text": "Lost?"}, timeout=30)
        assert (refused.status_code, refused.json()["code"]) == (503, "UNAVAILABLE")
        assert statuses("/healthz") == {503}
        time.sleep(3)
    finally:
        cluster.postgres.start()

    query = f"SELECT mode FROM radar_decision, radar_item WHERE id = item_id AND public_id = '{item['id']}'"
    wait_for(lambda: cluster.rows(query) == [("NOW",)], "a clock to release it")
    wait_for(lambda: statuses("/healthz") == {200}, "both servers to be well")
    # Every thread of each server has a connection of its own to renew.
    for number in range(24):
        cluster.sender(number % 2, "bo").post("items/", text="Afterwards.")
    assert cluster.servers[1].run("verify").stdout == "Every checksum holds.\n"
