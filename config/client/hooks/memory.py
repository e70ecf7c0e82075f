"""What one hook leaves for the next in the same run: the ids of its plan and open items, and no words.

Each has a file of its own, since a host may run several hooks at once.
"""

import hashlib
import time
from contextlib import suppress
from pathlib import Path

from config.client.faults import Fault, warn
from config.client.files import read_text, replace_file, user_folder
from config.client.hooks.events import Event

KEPT_SECONDS = 30 * 86_400


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:20]


def _keep(path: Path, public_id: str) -> Path:
    """Rules and answers still get through where nothing can be written."""
    try:
        replace_file(path, public_id.encode(), private=True)
    except Fault as fault:
        warn(fault)
    return path


class Memory:
    def __init__(self, event: Event) -> None:
        self.folder = user_folder("XDG_STATE_HOME", ".local/state") / "tactful" / "runs"
        self._run = _hash(event.thread)
        self._agent = f"{self._run}.request.{_hash(event.subagent)}"
        self._call = f"{self._agent}.{_hash(event.call)}"
        self._plan = self.folder / f"{self._run}.plan"
        self.last_message = self.folder / f"{self._run}.message"

    def plan_id(self) -> str:
        return read_text(self._plan)

    def keep_plan(self, plan_id: str) -> None:
        _keep(self._plan, plan_id)

    def keep_request(self, item_id: str) -> Path:
        return _keep(self.folder / f"{self._call}.{_hash(item_id)}", item_id)

    def keep_last_message(self, item_id: str) -> None:
        _keep(self.last_message, item_id)

    def requests_of_call(self) -> list[Path]:
        return list(self.folder.glob(f"{self._call}.*"))

    def requests_of_agent(self) -> list[Path]:
        return list(self.folder.glob(f"{self._agent}.*"))

    def requests_of_run(self) -> list[Path]:
        return list(self.folder.glob(f"{self._run}.request.*"))

    def forget_old_runs(self) -> None:
        for path in self.folder.glob("*"):
            with suppress(FileNotFoundError):
                if path.stat().st_mtime < time.time() - KEPT_SECONDS:
                    path.unlink()
