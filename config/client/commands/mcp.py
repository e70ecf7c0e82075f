"""Tactful's tools over standard input and output, so that a host's settings need hold no token.

The server keeps no session and replies in JSON, so each message is one request. The MCP SDK isn't used, since
it would add a second to every agent's start, and stay in memory beside each.
"""

import json
import sys
import threading
from argparse import Namespace
from contextlib import suppress

from config.client.api import Api
from config.client.connections import connection_of
from config.client.faults import Fault
from config.client.files import Json, parse_object

# A tool waits for 50 s at most.
TIMEOUT = 70
# JSON-RPC's codes.
PARSE_ERROR, SERVER_ERROR = -32700, -32000
_VERSION = "io.modelcontextprotocol/protocolVersion"


class Cancelled(Exception):
    pass


class Relay:
    def __init__(self, host: str) -> None:
        self.host, self.version = host, ""
        self._cancelled: set[object] = set()
        self._writing = threading.Lock()

    def take(self, line: bytes) -> threading.Thread | None:
        try:
            message = parse_object(line, "The message")
        except Fault as fault:
            self._write(None, error={"code": PARSE_ERROR, "message": str(fault)})
            return None
        if message.get("method") == "notifications/cancelled":
            self._cancelled.add(message.get("params", {}).get("requestId"))
        if "id" not in message or "method" not in message:
            return None
        thread = threading.Thread(target=self._relay, args=[message], daemon=True)
        thread.start()
        return thread

    def _relay(self, request: Json) -> None:
        with suppress(Cancelled):
            try:
                reply = self._ask(request)
            except Fault as fault:
                reply = {"error": {"code": SERVER_ERROR, "message": f"UNAVAILABLE: {fault}"}}
            if request["method"] == "initialize" and "result" in reply:
                self.version = reply["result"]["protocolVersion"]
            self._write(request["id"], **{name: reply[name] for name in ("result", "error") if name in reply})

    def _ask(self, request: Json) -> Json:
        def check() -> None:
            if request["id"] in self._cancelled:
                raise Cancelled

        params = request.get("params") or {}
        headers = {
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": params.get("_meta", {}).get(_VERSION, self.version),
            "Mcp-Method": request["method"],
            "Mcp-Name": params.get("name"),
        }
        # The token is read each time, so that connecting again takes effect in a running agent.
        api, given = Api(connection_of(self.host)), {name: each for name, each in headers.items() if each}
        status, content = api.exchange("POST", "/mcp", json.dumps(request).encode(), TIMEOUT, check, given)
        with suppress(Fault):
            if (reply := parse_object(content, "The reply")).keys() & {"result", "error"}:
                return reply
        raise Fault(f"{api.url} didn't answer as Tactful does (status {status}).")

    def _write(self, request_id: object, **reply: object) -> None:
        with self._writing:
            print(json.dumps({"jsonrpc": "2.0", "id": request_id, **reply}), flush=True)


def main(options: Namespace) -> int:
    relay, running = Relay(options.host), list[threading.Thread]()
    for line in sys.stdin.buffer:
        if line.strip() and (thread := relay.take(line)):
            running = [*filter(threading.Thread.is_alive, running), thread]
    # The host has gone, or has sent all that it will. A call that waits for the person isn't waited for.
    for thread in running:
        thread.join(2)
    return 0
