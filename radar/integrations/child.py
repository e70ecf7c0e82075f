"""The child process: puts itself under limits, answers one question and exits."""

import contextlib
import os
import pickle
import pkgutil
import resource
import signal
import sys

from personal.rules.refusal import Refusal
from radar.integrations.child_process import OUT_OF_MEMORY

NICENESS = 10
WATCH_SECONDS = 0.2


def confine(parent: int, max_memory: int) -> None:
    """Limit priority, memory and lifetime. The parent keeps the time limit, so its death ends the child."""
    with contextlib.suppress(OSError):
        os.nice(NICENESS)
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_AS, (max_memory, max_memory))

    def watch(*_: object) -> None:
        if os.getppid() != parent:
            os._exit(1)
        # macOS refuses or ignores RLIMIT_AS. It counts ru_maxrss in bytes.
        if sys.platform == "darwin" and resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > max_memory:
            os._exit(OUT_OF_MEMORY)

    signal.signal(signal.SIGALRM, watch)
    signal.setitimer(signal.ITIMER_REAL, WATCH_SECONDS, WATCH_SECONDS)


def answer() -> tuple[object, tuple[str, str] | None]:
    function, arguments = pickle.load(sys.stdin.buffer)
    try:
        return pkgutil.resolve_name(function)(*arguments), None
    except Refusal as refusal:
        return None, (refusal.code, refusal.detail)


def main() -> None:
    confine(parent=int(sys.argv[1]), max_memory=int(sys.argv[2]))
    try:
        reply = pickle.dumps(answer())
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    # Python drops its handlers as it shuts down, and a late tick would then kill the process.
    signal.setitimer(signal.ITIMER_REAL, 0)
    sys.stdout.buffer.write(reply)


if __name__ == "__main__":
    main()
