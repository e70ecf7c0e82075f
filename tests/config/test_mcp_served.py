"""The official client against a running server, in both of its protocol modes."""

import asyncio
import subprocess
import sys

import pytest
from mcp import MCPError

from tests.agents import MODES, bearer, call, mcp_client
from tests.needs import ROOT

REVOKE = """
from django.utils import timezone
from personal.models import Source
from personal.accounts.sources import revoke_source
revoke_source(source=Source.objects.get(), now=timezone.now())
"""


async def twenty_at_once(client, mode):
    calls = [call(client, "radar_submit", text=f"Private words, {mode} {number}") for number in range(20)]
    return {item["id"] for item in await asyncio.gather(*calls)}


def test_calls_in_flight_are_all_kept_and_a_revoked_token_fails_at_once(server):
    agent = server.add_source("agent")

    async def session():
        url, headers = f"{server.url}/mcp", bearer(agent.token)
        async with mcp_client(url, headers, MODES[0]) as old, mcp_client(url, headers, MODES[1]) as new:
            assert old.protocol_version < new.protocol_version
            sent = await twenty_at_once(old, "old") | await twenty_at_once(new, "new")
            assert len(sent) == 40
            assert {item["id"] for item in agent.get("items/")["results"]} == sent

            server.run("shell", "--command", REVOKE)
            for client in (old, new):
                with pytest.raises(MCPError, match="NOT_AUTHENTICATED"):
                    await client.call_tool("personal_plan", {})

    asyncio.run(session())

    log = server.log.read_text()
    assert not [word for word in (agent.token, "Private words", "Traceback") if word in log]


@pytest.mark.slow
def test_the_sdk_is_not_loaded_until_a_client_connects():
    check = "import sys, config.asgi, config.urls; assert 'mcp' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT).returncode == 0
