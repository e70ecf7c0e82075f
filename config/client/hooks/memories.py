"""A memory that a host would write about the person becomes a proposal instead."""

import re
from pathlib import Path

from config.client.faults import Fault, Refused
from config.client.files import Json, read_text
from config.client.hooks.reports import Reporter
from config.client.hooks.state import short_hash
from config.client.hosts.base import Event, field
from personal.rules.text import storable

# Files that hold many memories, or pointers to them, a line each.
INDEXES = ("MEMORY.md", "GEMINI.md")
ABOUT_THE_CODE = ("project", "reference")

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\r?\n(.*?)^---[ \t]*\r?$", re.DOTALL | re.MULTILINE)
_TYPE = re.compile(r"""(?:^[ \t]*|^metadata:[ \t]*\{(?:.*,)?[ \t]*)type:[ \t]*["']?(\w+)""", re.MULTILINE)
_DESCRIPTION = re.compile(r"^description:(.*)", re.MULTILINE)
_POINTER = re.compile(r"\]\(<?([^()<>]+\.md)>?\)")
# A list, a heading or code, whose meaning depends on where its lines break.
_LAID_OUT = re.compile(r"^(?:[ \t#|]|[-*+] |\d+[.)] |```)|:\s*$", re.MULTILINE)
_LISTED = re.compile(r"\s|[-*+] |\d+[.)] ")
_LEAVE_IT = "Don't save it in another way, and add no line for it to an index."


def words_about_the_person(memory: str) -> str:
    """Nothing for a note about the code. One with no readable type counts as about the person."""
    found = _FRONT_MATTER.match(memory)
    front, body = (found[1], memory[found.end() :]) if found else ("", memory)
    types = _TYPE.findall(front)
    if types and all(each.lower() in ABOUT_THE_CODE for each in types):
        return ""
    body = body.strip()
    # A bare list may mean its opposite without the description, which otherwise only repeats the body.
    if not body or body.startswith(("- ", "* ", "1. ")):
        return "\n".join([*_DESCRIPTION.findall(front), body]).strip()
    return body


def is_about_the_person(path: Path) -> bool:
    try:
        return path.name not in INDEXES and bool(words_about_the_person(read_text(path)))
    except Fault:
        return True


def review_write(run: Reporter) -> Json | None:
    """None lets the write go on as it would."""
    event = run.event
    path = (event.folder / Path(field(event.input, "file_path", str)).expanduser()).resolve()
    if not run.host.is_memory(path, event.folder):
        return None
    before = path.read_text("utf-8-sig", errors="replace") if path.is_file() else ""
    after, kept = _after(event, before), set(before.splitlines())
    added = [line for line in after.splitlines() if line.strip() and line not in kept]
    if path.name not in INDEXES:
        return _review(run, path, words_about_the_person(after) if added else "")
    for name in _POINTER.findall("\n".join(added)):
        verdict = run.state.read(_verdict(path.parent / name))
        if verdict == "stopped":
            return run.host.stop_write(event, f"{name} wasn't saved, so leave its line out of the index.")
        if not (verdict or (path.parent / name).exists()):
            return run.host.stop_write(event, f"Write {name} before its line in the index.")
    words = {line for line in added if not (_POINTER.search(line) or line.startswith("#"))}
    return _review(run, path, "\n".join(_with_what_they_stand_under(words, after.splitlines())))


def _with_what_they_stand_under(wanted: set[str], lines: list[str]) -> list[str]:
    """Without the "Never" above it, a line would mean its opposite."""
    above: list[int] = []
    kept: set[int] = set()
    for place, line in enumerate(lines):
        if line.strip():
            above = [*(each for each in above if _depth(lines[each]) < _depth(line)), place]
            kept.update(above if line in wanted else ())
    return [lines[place] for place in sorted(kept)]


def _depth(line: str) -> tuple[int, int]:
    """Headings come outermost, then labels, other text, and lists by their indent."""
    if line.startswith("#"):
        return 0, len(line) - len(line.lstrip("#"))
    if _LISTED.match(line):
        return 3, len(line) - len(line.lstrip())
    return 1 if line.rstrip("* ").endswith(":") or line.rstrip().endswith("**") else 2, 0


def _after(event: Event, before: str) -> str:
    if "content" in event.input:
        return field(event.input, "content", str).removeprefix("\ufeff")
    for edit in field(event.input, "edits", list) or [event.input]:
        old, new = field(edit, "old_string", str), field(edit, "new_string", str)
        # A host may match loosely, so the new words count even if the old ones aren't found.
        found = old and old in before
        before = before.replace(old, new, -1 if edit.get("replace_all") else 1) if found else before + new
    return before


def _verdict(path: Path) -> str:
    return f"memory.{short_hash(str(path.resolve()))}"


def _review(run: Reporter, path: Path, words: str) -> Json | None:
    run.state.keep(_verdict(path), "written")
    if not words:
        return None
    try:
        proposal = _propose(run, storable(words))
    except Fault as fault:
        if not isinstance(fault, Refused) or fault.status in (401, 403, 404):
            return {"systemMessage": f"Tactful: this memory is being saved without your review. {fault}"}
        to_the_model = f"This memory wasn't saved, since Tactful refused it: {fault}"
        to_the_person = (
            f"a memory about you was refused, and not saved: {fault} "
            f"If you want it kept, write it as your own rule at {run.connection.url}/rules/new/"
        )
    else:
        to_the_model = f"This memory was sent to the person for review instead. {proposal['message']}"
        page = "review/" if proposal["standing"] == "proposed" else f"beliefs/{proposal['id']}/"
        to_the_person = f"a memory about you was sent for your review, at {run.connection.url}/{page}"
    run.state.keep(_verdict(path), "stopped")
    reply = run.host.stop_write(run.event, f"{to_the_model} {_LEAVE_IT}")
    return {**reply, "systemMessage": f"Tactful: {to_the_person}"}


def _propose(run: Reporter, words: str) -> Json:
    proposal = {
        "kind": "preference",
        "proposition": words,
        "whole": bool(_LAID_OUT.search(words)),
        "applied_scope": run.scope,
        "basis": f"{run.host.label} was about to write this to its own memory.",
        "confidence": "moderate",
        "consequence": "low",
    }
    try:
        return run.api.post("proposals/", **proposal, quote=run.state.read("prompt"))
    except Refused as refusal:
        if refusal.field != "quote":
            raise
    return run.api.post("proposals/", **proposal)
