"""One child process for each reading, so that no calendar or feed can stall the server or sway another."""

import os
import pickle
import subprocess
import sys
from dataclasses import dataclass
from typing import Any

from personal.rules.refusal import Refusal

MEGABYTE = 1024 * 1024
MAX_SECONDS = 60
MAX_MEMORY = 512 * MEGABYTE
OUT_OF_MEMORY = 3  # The child's exit status.


@dataclass(frozen=True)
class Reader:
    """A function that runs in a child process. It is named, not imported, so the server never loads it."""

    function: str
    subject: str
    code: str
    advice: str

    def run(self, *arguments: Any, max_seconds: float = MAX_SECONDS, max_memory: int = MAX_MEMORY) -> Any:
        """What the function returns. Its refusal is raised here, and so is one for passing a limit."""
        try:
            child = subprocess.run(
                # The child finds its modules where this process does, and never in the working directory.
                [sys.executable, "-P", "-m", "radar.integrations.child", str(os.getpid()), str(max_memory)],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                input=pickle.dumps((self.function, arguments)),
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # A traceback could quote the file.
                timeout=max_seconds,
            )
        except subprocess.TimeoutExpired:
            raise self._past_limit(f"{max_seconds:g} seconds") from None
        if child.returncode == OUT_OF_MEMORY:
            raise self._past_limit(f"{max_memory / MEGABYTE:g} MB of memory")
        if child.returncode:
            detail = f"The {self.subject} reader stopped with status {child.returncode}. Try again."
            raise Refusal(self.code, detail)
        # Both ends of the pipe are this package, and the file travels only as bytes.
        result, refusal = pickle.loads(child.stdout)
        if refusal:
            raise Refusal(*refusal)
        return result

    def _past_limit(self, limit: str) -> Refusal:
        return Refusal(self.code, f"Reading the {self.subject} took more than {limit}. {self.advice}")
