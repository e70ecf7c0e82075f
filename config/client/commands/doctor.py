"""Checks the whole chain, from the server to each coding agent, and says how to mend what is wrong."""

import os
from argparse import Namespace
from collections.abc import Iterator
from importlib.metadata import version
from typing import NamedTuple
from urllib.parse import urlencode

from config.client.api import Api
from config.client.commands.connect import check_tokens, contents_for
from config.client.connections import (
    Connection,
    connection_of,
    find_connection,
    saved_connections,
    server_url,
)
from config.client.faults import Fault
from config.client.files import read_text
from config.client.hosts import HOSTS
from config.client.hosts.base import Host
from personal.rules.text import MAX_PLAN

OK, NOTE, WRONG = "ok", "note", "WRONG"
_REMEDIES = {
    "no clock is running": "Start `tactful serve` without --no-clock, or `tactful clock`.",
    "the disk is full or failing": "Free some space on the server's disk.",
    "the database is damaged": "On the server, run `tactful verify`, and then `tactful restore FILE`.",
}


class Finding(NamedTuple):
    verdict: str
    subject: str
    words: str


def main(options: Namespace) -> int:
    wrong = False
    for finding in _findings():
        print(f"{finding.verdict:<6}{finding.subject}: {finding.words}", flush=True)
        wrong |= finding.verdict == WRONG
    return int(wrong)


def _findings() -> Iterator[Finding]:
    url, hosts = server_url(), [HOSTS[name] for name in saved_connections() if name in HOSTS]
    try:
        health = Api(Connection(url, "")).health()
    except Fault as fault:
        yield Finding(
            WRONG, "Server", f"{fault} Start it with `tactful service install`, or check TACTFUL_URL."
        )
        yield from map(_hooks, hosts)
        return
    yield Finding(OK, "Server", f"Tactful answers at {url}.")
    if health == "ok":
        yield Finding(OK, "Clock", "It is running, and on time.")
    else:
        remedy = _REMEDIES.get(health, "Look at the server's log, and start it again.")
        yield Finding(WRONG, "Clock" if "clock" in health else "Server", f"{health.capitalize()}. {remedy}")
    for host in hosts:
        yield _hooks(host)
        yield _tokens(host)
        if host.last_step and not host.seems_ready():
            yield Finding(NOTE, host.label, host.last_step)
    if hosts or os.environ.get("TACTFUL_TOKEN"):
        yield from _with_a_token()
    else:
        yield Finding(NOTE, "Agents", f"None is connected, so no more was checked. See {url}/sources/")


def _hooks(host: Host) -> Finding:
    subject = f"{host.label}'s hooks"
    try:
        for review_memory in (True, False):
            wanted = contents_for(host, review_memory=review_memory)
            if all(read_text(path) == content for path, content in wanted.items()):
                return Finding(OK, subject, "They are in place.")
    except Fault as fault:
        return Finding(WRONG, subject, str(fault))
    return Finding(WRONG, subject, f"They are missing or out of date. Run `tactful connect {host.name}`.")


def _tokens(host: Host) -> Finding:
    subject = f"{host.label}'s tokens"
    try:
        source, lacking = check_tokens(connection_of(host.name))
    except Fault as fault:
        return Finding(WRONG, subject, f"{fault} Press Connect on the Sources page, and paste its line.")
    if lacking:
        return Finding(WRONG, subject, f"{' '.join(lacking)} Change that on the Sources page.")
    return Finding(OK, subject, f"They work, as {source}.")


def _with_a_token() -> Iterator[Finding]:
    own = version("tactful")
    try:
        api = Api(find_connection())
        scope = api.scope_here()
        status = api.get(f"status/?{urlencode({'scope': scope})}")
    except Fault as fault:
        if getattr(fault, "status", None) == 404:
            yield Finding(WRONG, "Versions", f"The server is older than this command, {own}. Upgrade it.")
        else:
            yield Finding(
                WRONG, "Rules and nudges", f"{fault} Check the token, and `git config tactful.scope`."
            )
        return
    if status["version"] == own:
        yield Finding(OK, "Versions", f"This command and the server are both {own}.")
    else:
        said = f"This command is {own} and the server {status['version']}. Upgrade the older, and restart."
        yield Finding(WRONG, "Versions", said)

    size = status["plan_characters"]
    if size is not None:
        said = f"{status['plan_rules']:,} for {scope}, in {size:,} of the {MAX_PLAN:,} characters that fit."
        advice = f" Retire or narrow some at {api.url}/about/plan/?{urlencode({'scope': scope})}"
        yield Finding(WRONG, "Rules", said + advice) if size > MAX_PLAN else Finding(OK, "Rules", said)

    page, count = f"{api.url}/settings/nudges/", status["channels"]
    if status["failing_channels"]:
        yield Finding(
            WRONG, "Nudges", f"Failing channels: {status['failing_channels']} of {count}. See {page}"
        )
    elif count:
        yield Finding(OK, "Nudges", f"Channels with no fault: {count}.")
    else:
        yield Finding(NOTE, "Nudges", f"You have no channel yet. Add one at {page}")
