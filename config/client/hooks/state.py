"""What one hook leaves for the next in the same run. Each thing has a file, since hooks run side by side."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

from config.client.faults import Fault, warn
from config.client.files import read_text, replace_file, user_folder

KEPT_SECONDS = 30 * 86_400
# For the rules that one event's hooks were sharing, if one was killed before it took its part.
PARTS_KEPT_SECONDS = 60

# How an item stands, which is part of its file's name. It is open:
REQUEST, TURN = "request", "turn"
# The server is yet to be told that it is over:
SETTLED, WITHDRAWN = "settled", "withdrawn"
# It is over, and the event that will show so must not be taken for that of a request like it:
DONE = "done"
# Not an item, but a subagent that has started and not yet stopped:
SUBAGENT = "subagent"


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:20]


def key_of(item: Path) -> str:
    return item.suffix[1:]


class RunState:
    def __init__(self, thread: str) -> None:
        self.folder = user_folder("XDG_STATE_HOME", ".local/state") / "tactful" / "runs"
        self._run = short_hash(thread)

    def path(self, name: str) -> Path:
        return self.folder / f"{self._run}.{name}"

    def read(self, name: str) -> str:
        return read_text(self.path(name)) if self.path(name).exists() else ""

    def keep(self, name: str, value: str) -> None:
        """Nothing is kept for an empty value. Rules and answers get through where nothing can be written."""
        if value == self.read(name):
            return
        try:
            if value:
                replace_file(self.path(name), value.encode(errors="replace"), private=True)
            else:
                self.path(name).unlink(missing_ok=True)
        except Fault as fault:
            warn(fault)

    def add_item(self, standing: str, subagent: str, call: str) -> Path:
        """Under a key that no other asking has, so that no earlier answer can be taken for its own."""
        name = f"{standing}.{short_hash(subagent)}.{short_hash(call)}.{time.time_ns():x}{os.urandom(6).hex()}"
        self.keep(name, standing)
        return self.path(name)

    def items(self, standing: str, subagent: str | None = None, call: str | None = None) -> list[Path]:
        """Oldest first."""
        names = ("*" if each is None else short_hash(each) for each in (subagent, call))
        return sorted(self.folder.glob(f"{self._run}.{standing}.{'.'.join(names)}.*"), key=key_of)

    def move(self, items: list[Path], standing: str) -> bool:
        """Whether there were any. A hook that waits on one stops when it finds it gone."""
        for item in items:
            with suppress(OSError):
                item.rename(self.path(f"{standing}.{item.name.split('.', 2)[2]}"))
        return bool(items)

    def forget(self, items: list[Path]) -> bool:
        for item in items:
            with suppress(OSError):
                item.unlink()
        return bool(items)

    def forget_old_runs(self) -> None:
        for path in self.folder.glob("*"):
            kept = PARTS_KEPT_SECONDS if ".parts." in path.name else KEPT_SECONDS
            with suppress(OSError):
                if path.stat().st_mtime < time.time() - kept:
                    path.unlink()
