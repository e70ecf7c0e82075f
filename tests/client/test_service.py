"""`tactful service`, with stand-ins for systemctl and launchctl that start what they are given."""

import os
import plistlib
import re
import signal
import sys

import pytest
import requests

from tests.client.machine import TACTFUL, finish
from tests.needs import program
from tests.server import free_port, wait_for

pytestmark = pytest.mark.slow

STAND_IN = """#!{python}
import os, plistlib, re, shlex, subprocess, sys
from pathlib import Path

pid, acts = Path.home() / "pid", set(sys.argv)
if acts & {{"is-active", "print"}}:
    sys.exit(not pid.exists())
if acts & {{"disable", "bootout"}} and pid.exists():
    os.kill(int(pid.read_text()), 15)
    pid.unlink()
if "restart" in acts:
    unit = (Path.home() / ".config/systemd/user/tactful.service").read_text().replace("%%", "%")
    command = shlex.split(re.search("ExecStart=(.*)", unit)[1])
    secrets = Path(re.search("EnvironmentFile=-(.*)", unit)[1]).read_text().splitlines()
    env = dict(shlex.split(each)[0].split("=", 1) for each in re.findall("Environment=(.*)", unit) + secrets)
elif "bootstrap" in acts:
    agent = plistlib.loads(Path(sys.argv[-1]).read_bytes())
    command, env = agent["ProgramArguments"], agent["EnvironmentVariables"]
else:
    sys.exit()
quiet = subprocess.DEVNULL
pid.write_text(str(subprocess.Popen(command, env=env, stdout=quiet, stderr=quiet).pid))
"""


@pytest.fixture
def laptop(machine):
    (machine.home / "bin").mkdir()
    machine.env.update(PATH=str(machine.home / "bin"), TACTFUL_DATA_DIR=str(machine.home / "100% mine"))
    yield machine
    if (machine.home / "pid").exists():
        os.kill(int((machine.home / "pid").read_text()), signal.SIGKILL)


@pytest.mark.parametrize("manager", ["systemctl", "launchctl"])
def test_it_runs_with_the_settings_that_serve_had_and_shows_the_set_up_link(laptop, manager):
    (stand_in := laptop.home / "bin" / manager).write_text(STAND_IN.format(python=sys.executable))
    stand_in.chmod(0o700)
    port, secret = free_port(), {"TACTFUL_SECRET_KEY": 'a "quoted" secret ' * 4}
    settings = {**laptop.env, **secret, "TACTFUL_BASE_URL": f"http://localhost:{port}"}
    by_hand = laptop.start(TACTFUL, "serve", "--port", str(port), env=settings)
    by_hand.stdout.readline()
    by_hand.terminate()
    finish(by_hand)

    assert "was using TACTFUL_SECRET_KEY" in laptop.tactful("service", "install").stderr
    laptop.env.update(secret)
    link = re.search(rf"http://localhost:{port}/setup/\S+", laptop.tactful("service", "install").stdout)[0]
    assert requests.get(link, timeout=30).status_code == 200
    assert "is running" in laptop.tactful("service", "status").stdout
    if manager == "systemctl":
        unit = laptop.home / ".config/systemd/user/tactful.service"
        assert "secret" not in unit.read_text()
        checked = finish(laptop.start(program("systemd-analyze"), "verify", unit))
        assert (checked.returncode, checked.stderr) == (0, "")
    else:
        (agent,) = laptop.home.glob("Library/LaunchAgents/*.plist")
        assert (plistlib.loads(agent.read_bytes())["RunAtLoad"], agent.stat().st_mode & 0o777) == (
            True,
            0o600,
        )

    assert "Your data stays" in laptop.tactful("service", "uninstall").stdout
    wait_for(lambda: "Can't reach" in laptop.tactful("doctor").stdout, "the server to stop")
    assert "isn't installed" in laptop.tactful("service", "status").stderr


def test_with_neither_it_says_so(laptop):
    done = laptop.tactful("service", "install")
    assert (done.returncode, "Neither systemd nor launchd" in done.stderr) == (1, True)
