"""The real coding agents, each with its model on loopback and its telemetry and updates off.

`start` begins one turn, and `finish` waits for its end. A host that asks in its own way is told no.
"""

import json
import re
import subprocess
import threading
from pathlib import Path

import requests

from tests.client.machine import finish
from tests.needs import agent_host, program
from tests.server import free_port, wait_for

PROMPT = "Make the file."


class RealHost:
    def __init__(self, machine, model):
        self.machine, self.model = machine, model
        self.program = agent_host(self.command)
        machine.env["PATH"] += f":{Path(program('node')).parent}"
        self.prepare()

    def write(self, name, text):
        path = self.machine.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def finish(self):
        done = finish(self.process)
        assert done.returncode == 0, done
        return done.stdout


class ClaudeCode(RealHost):
    name, command = "claude-code", "claude"

    def prepare(self):
        self.machine.env.update(
            ANTHROPIC_BASE_URL=self.model.url,
            ANTHROPIC_API_KEY="scripted",
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
            DISABLE_AUTOUPDATER="1",
            DISABLE_TELEMETRY="1",
        )

    def will_run(self, command):
        self.model.will_call("Bash", command=command, description="Make a file")

    def will_use(self, tool, **arguments):
        self.model.will_call(f"mcp__tactful__{tool}", **arguments)

    def start(self):
        options = ["--permission-mode", "default", "--output-format", "json"]
        self.process = self.machine.start(self.program, "-p", PROMPT, *options, stdin=subprocess.DEVNULL)

    def start_with_dialogs(self):
        """As an editor runs it. Unattended, it offers the model no tool that needs a dialog."""
        options = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
        options += ["--permission-mode", "default", "--permission-prompt-tool", "stdio"]
        self.process = self.machine.start(self.program, "-p", *options)
        prompt = {"type": "user", "message": {"role": "user", "content": PROMPT}}
        print(json.dumps(prompt), file=self.process.stdin, flush=True)

    def finish(self):
        """Whether it refused the call itself or was told to: unattended, it has no dialog."""
        return bool(json.loads(super().finish())["permission_denials"])


class Codex(RealHost):
    """Through its app server, which its editors use, since `codex exec` never asks for permission."""

    name = command = "codex"

    def prepare(self):
        self.write(
            ".codex/config.toml",
            f"""model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = {{ plugins = false, apps = false }}

[model_providers.scripted]
name = "scripted"
base_url = "{self.model.url}/v1"
""",
        )

    def will_run(self, command):
        escalated = {"sandbox_permissions": "require_escalated", "justification": "Make a file"}
        self.model.will_call("exec_command", cmd=command, login=False, **escalated)

    def will_use(self, tool, **arguments):
        self.model.will_call(tool, namespace="mcp__tactful", **arguments)

    def start(self):
        self.process = self.machine.start(self.program, "app-server", stderr=subprocess.DEVNULL)
        self.asked = False
        self._request("initialize", clientInfo={"name": "tests", "version": "1"})
        self._trust_hooks()
        settings = {"cwd": str(self.machine.project), "approvalPolicy": "on-request", "sandbox": "read-only"}
        thread = self._request("thread/start", **settings)["thread"]["id"]
        self._request("turn/start", threadId=thread, input=[{"type": "text", "text": PROMPT}])
        self.turn = threading.Thread(target=self._until, args=["method", "turn/completed"], daemon=True)
        self.turn.start()

    def finish(self):
        """Whether it asked in its own way."""
        self.turn.join(120)
        assert not self.turn.is_alive()
        super().finish()
        return self.asked

    def _trust_hooks(self):
        """What the person's review under /hooks does."""
        (listed,) = self._request("hooks/list", cwds=[str(self.machine.project)])["data"]
        assert not listed["warnings"] + listed["errors"]
        trusted = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in listed["hooks"]}
        self._request("config/value/write", keyPath="hooks.state", value=trusted, mergeStrategy="upsert")

    def _send(self, **message):
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def _request(self, method, **params):
        self._send(id=method, method=method, params=params)
        reply = self._until("id", method)
        assert "result" in reply, reply
        return reply["result"]

    def _until(self, field, value):
        for message in map(json.loads, self.process.stdout):
            if message.get(field) == value:
                return message
            if "id" in message and "method" in message:
                self.asked = True
                self._send(id=message["id"], result={"decision": "decline", "action": "decline"})
        raise AssertionError("Codex ended early")


class Gemini(RealHost):
    name = command = "gemini"

    def prepare(self):
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
        }
        self.write(".gemini/settings.json", json.dumps(settings))
        self.write(".gemini/trustedFolders.json", json.dumps({str(self.machine.project): "TRUST_FOLDER"}))
        self.machine.env.update(GOOGLE_GEMINI_BASE_URL=self.model.url, GEMINI_API_KEY="scripted")

    def will_use(self, tool, **arguments):
        self.model.will_call(f"mcp_tactful_{tool}", **arguments)

    def start(self):
        self.process = self.machine.start(
            self.program, "--model", "gemini-2.5-flash", "-p", PROMPT, stdin=subprocess.DEVNULL
        )


class Opencode(RealHost):
    """Through its server, which its terminal interface uses, since `opencode run` refuses every request."""

    name = command = "opencode"

    def prepare(self):
        settings = {
            "autoupdate": False,
            "share": "disabled",
            "model": "anthropic/claude-sonnet-4-5",
            "permission": {"bash": "ask"},
            "provider": {"anthropic": {"options": {"baseURL": f"{self.model.url}/v1", "apiKey": "scripted"}}},
        }
        self.write(".config/opencode/opencode.json", json.dumps(settings))
        for switch in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"):
            self.machine.env[f"OPENCODE_DISABLE_{switch}"] = "1"
        # It would fetch its plugins' type definitions from npm.
        self.machine.env["npm_config_offline"] = "true"

    def will_run(self, command):
        self.model.will_call("bash", command=command, description="Make a file")

    def will_use(self, tool, **arguments):
        self.model.will_call(f"tactful_{tool}", **arguments)

    def start(self):
        self.process = self.machine.start(self.program, "serve", "--port", str(free_port()))
        self.url = next(found[0] for line in self.process.stdout if (found := re.search(r"http://\S+", line)))
        self.session = requests.post(f"{self.url}/session", json={}, timeout=120).json()["id"]
        prompt = {"parts": [{"type": "text", "text": PROMPT}]}
        requests.post(f"{self.url}/session/{self.session}/prompt_async", json=prompt, timeout=120)

    def finish(self):
        def ended():
            messages = requests.get(f"{self.url}/session/{self.session}/message", timeout=60).json()
            return messages and messages[-1]["info"].get("finish") == "stop"

        wait_for(ended, "the end of opencode's turn", 120)
