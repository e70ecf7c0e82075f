"""`tactful hook` as a process, given the events that hosts send."""

import json
import sys

import pytest

from tests.client.machine import TACTFUL, complaint, finish, reply_of
from tests.needs import shared_data
from tests.server import free_port, wait_for

START = {"hook_event_name": "SessionStart"}
PROMPT = {"hook_event_name": "UserPromptSubmit", "prompt": "Go on."}
CALL = {"tool_name": "Bash", "tool_input": {"command": "git push", "description": "Push"}}
PERMISSION = {"hook_event_name": "PermissionRequest", **CALL}
SETTLED = {"hook_event_name": "PostToolUse", **CALL}
STOP = {"hook_event_name": "Stop", "last_assistant_message": "Done."}


def context(reply):
    return reply["hookSpecificOutput"]["additionalContext"]


def decision(hook):
    return reply_of(hook)["hookSpecificOutput"]["decision"]


def until_it_waits(machine):
    wait_for(lambda: list(machine.home.rglob("runs/[!.]*.request.*")), "the hook to wait")


def recorded(host):
    return [json.loads(line) for line in shared_data(f"hooks/{host}.jsonl").read_text().splitlines()]


def test_a_running_agent_is_told_of_a_revoked_rule_once(machine, ada):
    rule = ada.write_rule("Never push on Fridays.")
    assert "Never push on Fridays." in context(machine.hook("claude-code", START))
    assert machine.hook("claude-code", PROMPT) is None
    ada.retire(rule)
    told = context(machine.hook("claude-code", PROMPT))
    assert f"stop relying on: {rule}" in told
    assert "Fridays" not in told
    assert machine.hook("claude-code", PROMPT) is None


def test_a_run_that_started_without_its_rules_gets_them_at_its_next_prompt(machine, ada):
    assert "work:shop" in context(machine.hook("codex", PROMPT))


def test_an_allow_is_good_for_one_asking(machine, ada):
    hook = machine.start_hook("claude-code", PERMISSION)
    item = ada.next_item()
    assert (item["scope"], item["format"], item["choices"]) == ("work:shop", "plain", ["Allow", "Deny"])
    ada.choose(item, "Allow")
    assert decision(hook) == {"behavior": "allow"}

    hook = machine.start_hook("claude-code", PERMISSION)
    ada.dismiss(ada.next_item())
    assert reply_of(hook) is None


@pytest.mark.parametrize("then", [SETTLED, PROMPT, {"hook_event_name": "SessionEnd"}], ids=str)
def test_what_is_settled_in_the_terminal_is_withdrawn(machine, ada, then):
    hook = machine.start_hook("claude-code", PERMISSION)
    until_it_waits(machine)
    machine.hook("claude-code", {**SETTLED, "tool_input": {"command": "ls"}})
    machine.hook("claude-code", {**then, "session_id": "another"})
    assert len(ada.open_items()) == 1
    machine.hook("claude-code", then)
    assert reply_of(hook) is None
    assert ada.open_items() == []


def test_a_hook_that_its_host_stops_withdraws_its_question(machine, ada):
    hook = machine.start_hook("claude-code", PERMISSION)
    until_it_waits(machine)
    ada.next_item()
    hook.terminate()
    assert reply_of(hook) is None
    assert ada.open_items() == []


def test_so_does_one_whose_host_has_died(machine, stand_in):
    times = {"evaluated_at": "2026-10-15T14:40Z", "acts_by": "2026-10-16T14:40Z"}
    stand_in.serve(json.dumps({"scope": "*", "id": "one", "state": "waiting", **times}))
    hook = machine.start_hook("claude-code", PERMISSION)
    hook.stdout.close()
    assert hook.wait(60) == 0
    assert stand_in.requests[-1].path == "/api/v1/items/one/withdraw/"


def test_codex_is_held_only_while_away_is_on(machine, ada):
    ada.set_away(True)
    hook = machine.start_hook("codex", PERMISSION)
    assert ada.next_item()["choices"] == ["Allow", "Deny"]
    ada.set_away(False)
    assert reply_of(hook) is None
    (notice,) = ada.open_items()
    assert (notice["title"], notice["choices"]) == ("Codex in shop is waiting for you in its terminal", [])

    machine.hook("codex", SETTLED)
    assert ada.open_items() == []
    assert machine.hook("codex", PERMISSION) is None
    assert ada.next_item()["choices"] == []


def test_a_turns_last_message_replaces_the_one_before(machine, ada):
    machine.hook("claude-code", STOP)
    ada.page(ada.next_item())
    machine.hook("claude-code", {**STOP, "last_assistant_message": "Done\0 again."})
    machine.hook("claude-code", {"hook_event_name": "SessionEnd"})
    assert [item["text"] for item in ada.open_items()] == ["Done\ufffd again."]


def test_each_of_several_questions_gets_its_own_answer(machine, ada):
    options = [{"label": "Postgres", "description": "Big"}, {"label": "SQLite"}]
    questions = [
        {"question": "Which first?", "options": options},
        {"question": "Which at all?", "options": options, "multiSelect": True},
    ]
    hook = machine.start_hook(
        "claude-code", {**PERMISSION, "tool_name": "AskUserQuestion", "tool_input": {"questions": questions}}
    )
    first, second = wait_for(lambda: len(items := ada.open_items()) == 2 and items, "both questions")
    ada.type(second, "Postgres, SQLite")
    ada.choose(first, "SQLite")
    answers = {"Which first?": "SQLite", "Which at all?": "Postgres, SQLite"}
    assert decision(hook) == {
        "behavior": "allow",
        "updatedInput": {"questions": questions, "answers": answers},
    }


def test_a_command_too_long_to_show_whole_is_left_to_the_terminal(machine, ada):
    assert machine.hook("claude-code", {**PERMISSION, "tool_input": {"command": "x" * 100_000}}) is None
    (notice,) = ada.open_items()
    assert (notice["text"], notice["choices"]) == ("What it asks is too long to show whole here.", [])


def test_gemini_only_tells_of_its_dialog(machine, ada):
    _, before_tool, notification, _ = recorded("gemini")
    assert machine.hook("gemini", notification) is None
    (notice,) = ada.open_items()
    assert notice["text"].endswith("command:\ntouch made-by-gemini")
    assert notice["choices"] == []
    machine.hook("gemini", {**before_tool, "hook_event_name": "AfterTool"})
    assert ada.open_items() == []


def test_an_answer_in_opencodes_own_dialog_withdraws_the_item(machine, ada):
    asked, replied, _ = recorded("opencode")
    hook = machine.start_hook("opencode", asked)
    until_it_waits(machine)
    machine.hook("opencode", replied)
    assert reply_of(hook) is None
    assert ada.open_items() == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "event",
    [
        {"hook_event_name": "SomethingNew"},
        {"hook_event_name": ["Stop"]},
        {"hook_event_name": "Notification", "notification_type": "permission_prompt"},
        {**SETTLED, "something_new": {"a": 1}},
        {"hook_event_name": "SessionEnd"},
    ],
    ids=str,
)
def test_an_event_with_nothing_to_do_makes_no_request(machine, stand_in, event):
    assert machine.hook("claude-code", event) is None
    assert stand_in.connections == 0
    assert machine.files() == {}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("host", "sent", "said"),
    [
        ("codex", "{", "The event isn't valid JSON"),
        ("codex", "", "The event isn't valid JSON"),
        ("codex", "[" * 5000, "The event isn't valid JSON"),
        ("codex", "[]", "The event isn't a JSON object"),
        ("codex", json.dumps(STOP), "names no session"),
        ("codex", json.dumps({**STOP, "session_id": "s", "cwd": 7}), "cwd isn't text"),
        ("cursor", "{}", "Name the host: claude-code, codex"),
    ],
    ids=range(7),
)
def test_bad_input_gives_one_line_and_decides_nothing(machine, host, sent, said):
    assert said in complaint(machine.tactful("hook", host, input=sent), 0)


def test_so_does_a_revoked_token(machine, ada):
    machine.env["TACTFUL_TOKEN"] = ada.agent.token[:-4] + "gone"
    assert "refused the token" in complaint(finish(machine.start_hook("claude-code", PERMISSION)), 0)


def test_so_does_a_server_that_is_down_and_it_is_tried_once(machine, stand_in):
    machine.env["TACTFUL_TIMEOUT"] = "0.3"
    stand_in.drip()
    assert "timed out" in complaint(finish(machine.start_hook("claude-code", PROMPT)), 0)
    assert stand_in.connections == 1
    machine.env["TACTFUL_URL"] = f"http://127.0.0.1:{free_port()}"
    assert "Can't reach" in complaint(finish(machine.start_hook("claude-code", PERMISSION)), 0)


def test_no_command_loads_django_or_makes_a_data_folder(machine, ada):
    event = json.dumps({**START, "session_id": "s1"})
    commands = ["hook codex", "send hello", "rules", "run true", "connect codex", "ask --help", "help send"]
    for command in commands:
        done = finish(machine.start(sys.executable, "-X", "importtime", TACTFUL, *command.split()), event)
        loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
        assert done.returncode == 0
        assert "argparse" in loaded
        assert not loaded & {"django", "personal", "radar", "requests"}
    assert not (machine.home / ".local/share").exists()
