"""What a server costs while nothing happens. This reads /proc, so it needs Linux."""

import os
import time
from pathlib import Path

from tests.benchmarks.speed.agents import mcp_caller
from tests.benchmarks.speed.harness import Http, installed, person_with_source, row
from tests.benchmarks.speed.items import BATCH

WATCHED = 60


def megabytes(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def cpu_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def _watch(work, pid):
    time.sleep(2)
    before = cpu_seconds(pid)
    time.sleep(WATCHED)
    share, size = (cpu_seconds(pid) - before) / WATCHED, megabytes(pid)
    row(work, f"{size:.0f} MB and {share:.2%} of a core", size < 150 and share < 0.01)


def idle():
    with installed() as tactful:
        token, agent = person_with_source()[1], person_with_source("bo", kind="model")[1]
        pid = tactful.start().process.pid
        _watch("An idle server", pid)
        mcp_caller(tactful.port, agent)("personal_plan")
        _watch("The same, once an MCP client has called", pid)

        client, sizes = Http.with_token(tactful.port, token), []
        for batches in (40, 200):
            for _ in range(batches):
                client.send("/api/v1/items/batch/", BATCH)
            sizes.append(megabytes(pid))
    measured = f"{sizes[0]:.0f} MB after 20,000 items, and {sizes[1]:.0f} MB after 100,000 more"
    row("Growth of its memory", measured, sizes[1] <= 1.05 * sizes[0])
