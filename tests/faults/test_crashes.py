"""A 2xx means that it is on disk, whatever happens to the server next."""

import json
import random
import socket
import time
from collections import Counter

import pytest

from tests.faults.load import BATCH, Load, every_decision
from tests.server import wait_for

KILLS = 20


@pytest.fixture
def sender(tactful):
    tactful.env["TACTFUL_RATE_LIMIT"] = "off"
    return tactful.add_source("load", "system", "--allow", "submit,context")


@pytest.mark.slow
def test_sigkill_at_random_moments_loses_and_doubles_nothing(tactful, sender):
    chance = random.Random(8)
    load = Load(sender, tactful.start().signed_in())
    for _ in range(KILLS):
        before = len(load.acknowledged)
        with load.running():
            wait_for(lambda before=before: len(load.acknowledged) > before, "the load")
            # A new server's first page can take longer than the pause before any kill.
            wait_for(lambda: load.presented, "a page that presents an item")
            time.sleep(chance.uniform(0, 0.6))
            tactful.process.kill()
            tactful.process.wait()
        tactful.start()

    stored = every_decision(sender)
    by_key = {each["key"]: each for each in stored}
    assert len(by_key) == len(stored), "doubled"
    assert {key.partition("-")[2] for key in load.acknowledged} == {"of-1", f"of-{BATCH}"}
    assert len(load.acknowledged) > KILLS
    assert {key: by_key[key]["id"] for key in load.acknowledged} == load.acknowledged
    assert Counter(key.partition("-")[2] for key in by_key)[f"of-{BATCH}"] % BATCH == 0, "half a batch"
    assert {(by_key[key]["presented"], by_key[key]["status"]) for key in load.presented} == {
        (True, "DELIVERED")
    }
    # This also finds a revision without its history row, and a delivery without its receipt.
    assert tactful.run("verify").stdout == "Every checksum holds.\n"


def test_sigterm_finishes_the_request_in_hand(tactful, sender):
    tactful.start()
    body = json.dumps({"text": "Sent slowly.", "key": "slow"}).encode()
    head = (
        f"POST /api/v1/items/ HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {sender.token}\r\n"
        f"Expect: 100-continue\r\nContent-Length: {len(body)}\r\n\r\n"
    )

    def stopped_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", tactful.port)) != 0

    with socket.create_connection(("127.0.0.1", tactful.port), timeout=30) as connection:
        connection.sendall(head.encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        tactful.process.terminate()
        wait_for(stopped_listening, "the server to stop listening")
        connection.sendall(body)
        assert connection.recv(100).startswith(b"HTTP/1.1 201")

    assert tactful.process.wait(timeout=60) == 0
    tactful.start()
    assert [each["key"] for each in every_decision(sender)] == ["slow"]
