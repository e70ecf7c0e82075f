"""What a coding agent pays for a hook: its whole process, run as `connect` wrote it."""

import json
import shlex
import sys

from tests.benchmarks.speed.harness import installed, medians, person_with_source, row
from tests.client.machine import Machine, finish
from tests.loopback import http_server

BARE = """
import http.client, os, sys
connection = http.client.HTTPConnection("127.0.0.1", int(sys.argv[1]))
connection.request("POST", "/api/v1/plans/", "{}", {"Authorization": "Bearer " + os.environ["TACTFUL_TOKEN"]})
print(connection.getresponse().read())
"""


def hooks():
    with installed() as tactful, http_server() as listener:
        token = person_with_source(kind="model")[1]
        machine = Machine(tactful.data_dir.parent / "machine")
        machine.env.update(TACTFUL_URL=tactful.start().url, TACTFUL_TOKEN=token)
        machine.tactful("connect", "claude-code")
        settings = json.loads((machine.home / ".claude/settings.json").read_text())
        hook = settings["hooks"]["PostToolUse"][0]["hooks"][0]["command"]

        def run(command, event_name=""):
            event = {"hook_event_name": event_name, "session_id": "s", "tool_input": {"command": "ls"}}
            done = finish(machine.start("sh", "-c", command), json.dumps(event))
            assert not done.stderr, done.stderr
            return done.stdout

        bare = shlex.join([sys.executable, "-c", BARE, str(tactful.port)])
        assert "Assume" in run(hook, "SessionStart")
        assert "Assume" in run(bare)
        ms = medians(30, plan=lambda: run(hook, "SessionStart"), bare=lambda: run(bare))
        machine.env["TACTFUL_URL"] = listener.url("")
        ms |= medians(30, idle=lambda: run(hook, "PostToolUse"))

    ratio = ms["plan"] / ms["bare"]
    measured = (
        f"{ms['plan']:.0f} ms, {ratio:.1f} times a bare process with one request at {ms['bare']:.0f} ms"
    )
    row("A hook's whole process, for a plan", measured, ratio <= 3)
    measured = f"{listener.connections} requests, in {ms['idle']:.0f} ms"
    row("A hook on an event with nothing to do", measured, listener.connections == 0)
