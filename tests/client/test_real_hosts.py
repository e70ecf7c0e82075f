"""The real coding agents, set up by `connect` alone, between a scripted model and a real server."""

import pytest

from tests.client.real_hosts import ClaudeCode, Codex, Gemini, Opencode
from tests.client.scripted_model import LAST_WORDS, scripted_model
from tests.clients import proposal
from tests.server import free_port, wait_for

pytestmark = pytest.mark.slow

COMMAND = "touch made-by-the-agent"


def hosts(*kinds):
    return pytest.mark.parametrize("host", kinds, indirect=True, ids=lambda kind: kind.name)


@pytest.fixture
def host(request, machine, ada):
    with scripted_model() as model:
        host = request.param(machine, model)
        assert machine.tactful("connect", host.name).returncode == 0
        del machine.env["TACTFUL_URL"], machine.env["TACTFUL_TOKEN"]
        yield host


def ran(machine):
    return (machine.project / "made-by-the-agent").exists()


def ask_permission(host, ada):
    ada.set_away(isinstance(host, Codex))
    host.will_run(COMMAND)
    host.start()
    item = ada.next_item("needs permission")
    assert item["text"].endswith(f"command:\n{COMMAND}")
    return item


def end_turn(host, ada):
    ada.next_item("has finished")
    ada.set_away(False)
    return host.finish()


@hosts(ClaudeCode, Codex, Gemini, Opencode)
def test_a_rule_reaches_the_model_which_uses_the_tools_unattended_and_leaves_its_last_words(host, ada):
    rule = f"Write commit messages in the imperative, {host.name}."
    ada.write_rule(rule)
    host.will_use("radar_submit", text="Sent over MCP.")
    host.start()
    end_turn(host, ada)
    assert rule in host.model.server.requests[-1].body.decode()
    assert [item["text"] for item in ada.open_items()] == ["Sent over MCP.", LAST_WORDS]


@hosts(ClaudeCode, Codex, Gemini, Opencode)
def test_the_model_can_quote_the_prompt(host, ada, machine):
    machine.git("config", "tactful.scope", f"work:{host.name}")
    machine.env["TACTFUL_HOST_TOKEN"] = ada.server.add_source(host.name, "system", "--allow", "observe").token
    words = {"proposition": f"Has {host.name} make files.", "applied_scope": f"work:{host.name}"}
    host.will_use("personal_propose", **proposal(**words, quote="Make the file."))
    host.start()
    end_turn(host, ada)
    assert (f"work:{host.name}",) in ada.server.rows("SELECT scope FROM personal_observation")


@hosts(ClaudeCode, Codex, Opencode)
def test_allow_runs_the_command(host, ada, machine):
    item = ask_permission(host, ada)
    assert not ran(machine)
    ada.choose(item, "Allow")
    end_turn(host, ada)
    assert ran(machine)


@hosts(ClaudeCode, Codex, Opencode)
def test_deny_does_not(host, ada, machine):
    ada.choose(ask_permission(host, ada), "Deny")
    end_turn(host, ada)
    assert not ran(machine)
    assert host.model.heard("The person denied this.")


@hosts(ClaudeCode, Codex, Opencode)
def test_nor_does_a_typed_answer_even_if_it_reads_allow(host, ada, machine):
    ada.type(ask_permission(host, ada), "Allow")
    end_turn(host, ada)
    assert not ran(machine)
    assert host.model.heard("didn't allow this, and said: Allow")


@hosts(ClaudeCode, Codex)
def test_after_a_time_out_the_host_asks_in_its_own_way(host, ada, machine):
    machine.env["TACTFUL_HOOK_WAIT"] = "2s"
    ask_permission(host, ada)
    assert host.finish()
    assert not ran(machine)
    assert not host.model.heard("The person denied")


@hosts(ClaudeCode, Codex)
def test_so_it_does_with_a_dead_server(host, ada, machine):
    machine.env.update(TACTFUL_URL=f"http://127.0.0.1:{free_port()}", TACTFUL_TOKEN=ada.agent.token)
    host.will_run(COMMAND)
    host.start()
    assert host.finish()
    assert not ran(machine)


@hosts(ClaudeCode, Codex, Gemini, Opencode)
def test_while_away_an_answer_sets_the_agent_going_again(host, ada):
    ada.set_away(True)
    host.start()
    ada.type(ada.next_item("has finished"), "Now write the changelog.")
    wait_for(lambda: host.model.heard("Now write the changelog."), "the model to hear it", 90)
    end_turn(host, ada)


@hosts(ClaudeCode, Codex)
def test_a_prompt_gets_through_once_tactful_has_been_uninstalled(host, machine):
    for path in (machine.home / ".claude/settings.json", machine.home / ".codex/hooks.json"):
        if path.exists():
            path.write_text(path.read_text().replace("/tactful hook", "/gone/tactful hook"))
    host.start()
    host.finish()
    assert host.model.heard("Make the file.")
    assert not host.model.heard("the scope work:shop")


@hosts(ClaudeCode)
def test_a_question_is_answered_from_the_inbox(host, ada):
    options = [{"label": "Postgres", "description": "p"}, {"label": "SQLite", "description": "s"}]
    question = {"question": "Which database?", "header": "DB", "options": options, "multiSelect": False}
    host.model.will_call("AskUserQuestion", questions=[question])
    host.start_with_dialogs()
    ada.choose(ada.next_item("has a question"), "SQLite")
    wait_for(lambda: host.model.heard('"Which database?"="SQLite"'), "the model to hear it", 90)
