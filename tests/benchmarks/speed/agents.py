"""A plan and a proposal over MCP, beside the reference memory server's search and write."""

import itertools
import json
import os
import subprocess
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone

from personal.beliefs.authority import approve_belief
from personal.beliefs.evidence import record_own_observation
from personal.beliefs.proposals import Proposal, propose
from tests.benchmarks.speed.harness import Http, installed, medians, peer, person_with_source, process, row

SCOPES, EACH = 500, 20
VERSION = "2025-06-18"
HELLO = {"protocolVersion": VERSION, "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}

_numbers = itertools.count(1)


def _request(method, params):
    return {"jsonrpc": "2.0", "id": next(_numbers), "method": method, "params": params}


def _result(reply):
    result = json.loads(reply)["result"]
    assert not result.get("isError"), result
    return result


def _words(scope, number):
    return f"Prefers layout {number} for the reports of project {scope}."


@transaction.atomic
def _seed(source):
    person, now = source.person, timezone.now()
    for scope in range(SCOPES):
        seen = record_own_observation(
            person=person, scope=f"p{scope:03}", behaviour="Chose it", evidence="click", now=now
        )
        for number in range(EACH):
            terms = {"confidence": "low", "consequence": "low", "evidence": [seen.public_id]}
            proposal = Proposal(kind="preference", proposition=_words(scope, number), **terms)
            approve_belief(belief=propose(source=source, proposal=proposal, now=now)[0], by=person, now=now)


@contextmanager
def _reference(folder):
    """It speaks over standard input and output, and so pays nothing for HTTP or a token."""
    file = folder / "memory.jsonl"
    entities = [
        {
            "type": "entity",
            "name": f"p{scope:03}-{number}",
            "entityType": "preference",
            "observations": [_words(scope, number)],
        }
        for scope in range(SCOPES)
        for number in range(EACH)
    ]
    file.write_text("\n".join(map(json.dumps, entities)))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with process(
        [peer("mcp-server-memory")], env={**os.environ, "MEMORY_FILE_PATH": str(file)}, **pipes
    ) as server:

        def ask(method, params):
            print(json.dumps(_request(method, params)), file=server.stdin)
            return _result(next(line for line in server.stdout if '"result"' in line or '"error"' in line))

        ask("initialize", HELLO)
        print(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}), file=server.stdin)
        yield lambda tool, **arguments: ask("tools/call", {"name": tool, "arguments": arguments})


def mcp_caller(port, token):
    headers = {"Accept": "application/json, text/event-stream", "MCP_Protocol_Version": VERSION}
    client = Http.with_token(port, token, **headers)

    def call(tool, **arguments):
        return _result(client.send("/mcp", _request("tools/call", {"name": tool, "arguments": arguments})))

    return call


def agents():
    with installed() as tactful:
        source, token = person_with_source(kind="model")
        _seed(source)
        call = mcp_caller(tactful.start().port, token)
        assert len(call("personal_plan", scope="p007", with_rules=True)["structuredContent"]["rules"]) == EACH
        terms = {"kind": "preference", "confidence": "low", "consequence": "low", "evidence": ["obs-001"]}
        works = {
            "plan": lambda: call("personal_plan", scope=f"p{next(_numbers) % SCOPES:03}"),
            "proposal": lambda: call("personal_propose", proposition=_words("x", next(_numbers)), **terms),
        }
        if not peer("mcp-server-memory"):
            for name, ms in medians(100, **works).items():
                row(f"A {name} over MCP", f"{ms:.1f} ms; the reference server isn't installed")
            return

        with _reference(tactful.data_dir) as reference:
            works["search"] = lambda: reference("search_nodes", query=f"p{next(_numbers) % SCOPES:03}-")
            works["write"] = lambda: reference(
                "add_observations",
                observations=[{"entityName": "p000-0", "contents": [_words("x", next(_numbers))]}],
            )
            ms = medians(100, **works)
    for ours, theirs, aim in [("plan", "search", 1), ("proposal", "write", 2)]:
        ratio = ms[theirs] / ms[ours]
        measured = (
            f"{ms[ours]:.1f} ms, {ratio:.1f} times as fast as the reference's {theirs} at {ms[theirs]:.1f} ms"
        )
        row(f"A {ours} over MCP, with 10,000 beliefs", measured, ratio >= aim)
