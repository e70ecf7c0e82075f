"""Agents that wait: how soon one has its answer, and what a thousand of them cost."""

import json
import os
import resource
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from tests.benchmarks.speed.harness import Http, medians, row
from tests.benchmarks.speed.idle import cpu_seconds, megabytes
from tests.needs import ROOT
from tests.server import Installation, installation

QUESTION = {"text": "Ship it?", "choices": ["Yes", "No"], "acts_within": "1h"}
AGENTS = 1000


def _started(tactful):
    tactful.env["TACTFUL_RATE_LIMIT"] = "off"
    tactful.add_person()
    return tactful.add_source("agent", "system"), tactful.start().signed_in()


def _answer_delay(agent, ada, url, port):
    """The median ms from sending the answer's POST to `url` until the agent that waits on `port` has it."""
    waiter, delays = Http.with_token(port, agent.token), []

    def wait(item):
        assert json.loads(waiter.send(f"/api/v1/items/{item}/wait/"))["reply"] == "Yes"
        return time.perf_counter()

    with ThreadPoolExecutor(1) as pool:
        for number in range(30):
            item = agent.post("items/", **QUESTION)["id"]
            had_it = pool.submit(wait, item)
            ada.get(f"{url}/items/{item}/")
            # At every point between two of the server's own checks.
            time.sleep(0.1 + number / 60)
            start = time.perf_counter()
            ada.post(f"{url}/items/{item}/reply/", {"reply": "Yes"}, allow_redirects=False)
            delays.append((had_it.result() - start) * 1000)
    return statistics.median(delays)


def waiting():
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        tactful = Installation(Path(folder))
        stack.callback(tactful.stop)
        agent, ada = _started(tactful)
        ms = _answer_delay(agent, ada, tactful.url, tactful.port)
        row("From an answer to the waiting agent", f"median {ms:.0f} ms", ms < 100)

        batches = [agent.post("items/batch/", items=[QUESTION] * 500) for _ in range(AGENTS // 500)]
        inbox, pid = {"inbox": lambda: ada.get(f"{tactful.url}/inbox/")}, tactful.process.pid
        usual, before = medians(40, **inbox)["inbox"], megabytes(pid)
        for item in (item for batch in batches for item in batch["results"]):
            line = stack.enter_context(socket.create_connection(("127.0.0.1", tactful.port)))
            request = f"GET /api/v1/items/{item['id']}/wait/?timeout=300 HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            line.sendall(f"{request}Authorization: Bearer {agent.token}\r\n\r\n".encode())
        # Each request looks at its item once before it waits.
        time.sleep(30)
        start = cpu_seconds(pid)
        time.sleep(20)
        share, more = (cpu_seconds(pid) - start) / 20, megabytes(pid) - before
        ratio = medians(40, **inbox)["inbox"] / usual
    measured = f"the inbox takes {ratio:.2f} times as long; {share:.1%} of a core, {more:.0f} MB more"
    row(f"{AGENTS:,} agents waiting", measured, ratio <= 1.2 and share < 0.03 and more < 50)


def two_servers():
    work = "From an answer to an agent on another server, on PostgreSQL"
    if not os.environ.get("TEST_DATABASE_URL"):
        again = [
            ROOT / ".ci" / "with-postgres",
            sys.executable,
            "-m",
            "tests.benchmarks.speed",
            "two_servers",
        ]
        done = subprocess.run(again, capture_output=True, text=True)
        return (
            row(work, "PostgreSQL isn't installed") if done.returncode else print(done.stdout.split("\n")[-2])
        )
    with tempfile.TemporaryDirectory() as folder, installation(Path(folder)) as first:
        agent, ada = _started(first)
        second = Installation(Path(folder), first.env["DATABASE_URL"])
        try:
            ms = _answer_delay(agent, ada, first.url, second.start().port)
        finally:
            second.stop()
    return row(work, f"median {ms:.0f} ms", ms < 1000)
