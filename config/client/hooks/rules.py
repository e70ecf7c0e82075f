"""Getting the person's rules to the model, whole, and again when they change."""

import fcntl
import json
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from config.client.faults import Refused
from config.client.files import Json
from config.client.hooks.reports import Reporter
from config.client.hooks.state import short_hash
from personal.rules.text import MAX_PLAN, length_of

REVOKED_LISTED = 300
# Enough to say what was revoked, and how to get the rules.
LEAST_ROOM = 2500
# What one of several hooks carries, with room to spare for its heading.
PART_SIZE = 9800
# The hooks of one event start together, so an older handover is left from another event.
HANDOVER_SECONDS = 20
# A host takes its hooks' replies in the order in which they end.
SECONDS_BETWEEN_PARTS = 0.05

_REPLACE = "These replace any rules that you were given before."


class Part(NamedTuple):
    """Which of the hooks this is that a host runs side by side for one event."""

    number: int
    total: int


def _owed(run: Reporter) -> str:
    return f"owed.{short_hash(run.event.subagent)}"


def owe_rules(run: Reporter) -> None:
    run.state.keep(_owed(run), "yes")


def owes_rules(run: Reporter) -> bool:
    return bool(run.state.read(_owed(run)))


def rules_text(run: Reporter, room: int | None, *, afresh: bool) -> str:
    """What to tell the model, in at most `room` characters. Unless `afresh`, nothing if it is up to date."""
    status = None if run.event.subagent else _status_of_last_plan(run)
    lines = []
    if status and not status["current"]:
        lines.append(f"The person's rules have changed. {_REPLACE}")
        if revoked := status["no_longer_in_force"]:
            listed = revoked[: REVOKED_LISTED if room is None else REVOKED_LISTED // 3]
            more = " and others" if listed != revoked else ""
            lines.append(f"No longer in force, so stop relying on: {', '.join(listed)}{more}.")
    elif status and not afresh:
        return ""
    elif not status and run.event.sent.get("source") in ("resume", "fork"):
        lines.append(_REPLACE)
    limit = MAX_PLAN if room is None else room - sum(len(line) + 1 for line in lines)
    plan = run.api.post("plans/", scope=run.scope, limit=limit)
    if not run.event.subagent:
        run.state.keep("plan", plan["id"])
        run.state.keep("room", str(room) if room and plan["left_out"] else "")
    run.state.keep(_owed(run), "")
    return "\n".join([*lines, plan["text"]])


def got_fewer_than_fit(run: Reporter, room: int | None) -> bool:
    """Its last plan came by a hook that could carry less than this one can."""
    return room is None and not run.event.subagent and bool(run.state.read("room"))


def _status_of_last_plan(run: Reporter) -> Json | None:
    if not (plan_id := run.state.read("plan")):
        return None
    try:
        return run.api.get(f"plans/{plan_id}/")
    except Refused:
        # The plan was pruned, or the host has been connected as another source since.
        return {"current": False, "no_longer_in_force": []}


def in_parts(text: str, count: int) -> list[str]:
    """Cut at the end of a line wherever the rest still fits."""
    parts: list[str] = []
    while length_of(text) > PART_SIZE:
        end = len(text.encode("utf-16-le")[: 2 * PART_SIZE].decode("utf-16-le", "ignore"))
        line_end = text.rfind("\n", 0, end) + 1
        if line_end and length_of(text[line_end:]) <= (count - len(parts) - 1) * (PART_SIZE - 1):
            end = line_end
        parts, text = [*parts, text[:end]], text[end:]
    if not parts:
        return [text]
    total = len(parts) + 1
    return [
        f"(The person's rules, part {at} of {total})\n{each}" for at, each in enumerate([*parts, text], 1)
    ]


def take_share(path: Path, part: Part, make_replies: Callable[[], list[Json]]) -> Json | None:
    """The first of an event's hooks does the work, and each takes the next reply out of a shared file."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Left open, so that the lock lasts until this process has ended.
        handover = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    except OSError:
        return next(iter(make_replies()), None) if part.number == 1 else None
    fcntl.flock(handover, fcntl.LOCK_EX)
    with open(handover, "r+", closefd=False) as file:
        left: Json = {"at": 0}
        with suppress(ValueError):
            left = json.load(file)
        if left["at"] < time.time() - HANDOVER_SECONDS or part.number in left["came"]:
            left = {"replies": make_replies(), "came": [], "at": time.time()}
        elif left["replies"]:
            time.sleep(SECONDS_BETWEEN_PARTS)
        reply: Json | None = left["replies"].pop(0) if left["replies"] else None
        left["came"].append(part.number)
        file.seek(0)
        file.truncate()
        json.dump(left, file)
    if len(left["came"]) == part.total:
        path.unlink(missing_ok=True)
    return reply
