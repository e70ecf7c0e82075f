"""The real coding agents as a script runs them, between a scripted model and a real server."""

import json
import re
import threading

import pytest

from tests.client.machine import finish
from tests.client.real_hosts import ClaudeCode, Codex, Gemini, Opencode, Pi, hosts
from tests.client.scripted_model import LAST_WORDS
from tests.server import free_port, wait_for

pytestmark = pytest.mark.slow

PROMPT, DELEGATED = "Make the file.", "Survey the code."
RULES = [f"Rule {number:03}: {'keep it short and plain, ' * 3}now." for number in range(300)]


@pytest.fixture(scope="module")
def many_rules(signed_in):
    for rule in RULES:
        signed_in.post("rules/new/", text=rule, scope="work:big", kind="standing")
    assert 35_000 < len(signed_in.agent.post("plans/", scope="work:big")["text"]) <= 40_000


def rules_in(context):
    return re.findall(r"Rule \d{3}: .*? now\.", context)


@hosts(ClaudeCode, Codex, Gemini, Opencode, Pi)
def test_all_rules_reach_the_model_and_its_subagent_and_a_script_is_never_held(
    many_rules, host, ada, machine
):
    machine.git("config", "tactful.scope", "work:big")
    ada.set_away(True)
    delegated = threading.Event()
    delegating = [] if isinstance(host, Pi) else [host.delegates(DELEGATED), delegated]
    host.model.on(PROMPT, host.uses("radar_submit", text="Sent over MCP."), *delegating)
    host.model.on(DELEGATED, host.uses("personal_observations"))
    script = host.start_script(PROMPT)
    if delegating:
        wait_for(lambda: len(host.model.turns_of(DELEGATED)) > 1, "the subagent's second step", 90)
        delegated.set()
        assert sorted(rules_in(host.model.context_of(DELEGATED))) == RULES
        assert "results" in host.model.context_of(DELEGATED)
    assert finish(script).returncode == 0

    assert sorted(rules_in(host.model.context_of(PROMPT))) == RULES
    assert [item["text"] for item in ada.open_items()] == ["Sent over MCP.", LAST_WORDS]
    assert ada.agent.get("source/")["away"]
    assert not ada.server.rows("SELECT 1 FROM personal_typedsentence")


@hosts(ClaudeCode)
def test_a_resumed_run_is_told_what_was_revoked(host, ada):
    rule = ada.write_rule("Never push on Fridays.")
    session = json.loads(host.run_script(PROMPT))["session_id"]
    ada.retire(rule)
    host.run_script("Go on.", "--resume", session)
    assert f"stop relying on: {rule}" in host.model.context_of("Go on.")


@hosts(ClaudeCode, Codex, Gemini)
def test_a_changed_plan_comes_whole_with_a_reply(many_rules, host, ada, machine):
    machine.git("config", "tactful.scope", "work:big")
    machine.env["TACTFUL_HOOK_WAIT"] = "1m"
    script = host.start_script(PROMPT)
    finished = ada.next_item("has finished")
    ada.write_rule(f"Sign every commit, {host.name}.", "work:big")
    # Codex cuts a long reply, so the rest comes with its next step.
    host.model.on("Now the changelog.", *[host.uses("personal_observations")] * isinstance(host, Codex))
    ada.type(finished, "Now the changelog.")
    ada.dismiss(ada.next_item("has finished"))
    finish(script)
    after_the_reply = host.model.context_of(PROMPT).partition("Now the changelog.")[2]
    assert sorted(set(rules_in(after_the_reply))) == RULES
    assert f"Sign every commit, {host.name}." in after_the_reply


@hosts(ClaudeCode)
@pytest.mark.parametrize("fault", ["a time-out", "a dead server", "an uninstalled Tactful"])
def test_after_a_fault_the_host_decides_as_it_would_alone(host, ada, machine, fault):
    settings = machine.home / ".claude/settings.json"
    machine.env["TACTFUL_HOOK_WAIT"] = "1s"
    if fault == "a dead server":
        machine.env.update(TACTFUL_URL=f"http://127.0.0.1:{free_port()}", TACTFUL_TOKEN=ada.agent.token)
    if fault == "an uninstalled Tactful":
        settings.write_text(settings.read_text().replace("/tactful hook", "/gone/tactful hook"))
    host.model.on(PROMPT, host.runs("touch made"))
    assert json.loads(host.run_script(PROMPT))["permission_denials"]
    assert not (machine.project / "made").exists()
    assert not host.model.heard("The person denied")
