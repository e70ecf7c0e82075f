"""The coding agents that Tactful hooks into. To add one, write its file and list it here."""

from config.client.hosts.claude_code import ClaudeCode
from config.client.hosts.codex import Codex
from config.client.hosts.gemini import Gemini
from config.client.hosts.opencode import Opencode
from config.client.hosts.pi import Pi

HOSTS = {host.name: host for host in (ClaudeCode(), Codex(), Gemini(), Opencode(), Pi())}
