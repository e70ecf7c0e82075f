"""Check a channel and send to it, through Apprise.

Apprise runs in a child process, the courier. That is what lets a send be ended on time and every connection
be checked, whatever the service's code does; and the server never holds Apprise in memory or its log.
"""

import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from personal.rules.refusal import NotAllowed, Refusal
from radar.integrations import errors
from radar.integrations.addresses import MAX_URL

COURIER = (sys.executable, "-m", "radar.integrations.nudges.delivery")
IMPORT_ROOT = Path(__file__).resolve().parents[2]
TIMEOUT = 20.0


def check_channel(url: str, *, allow_private: bool) -> str:
    """Its service's name, if the URL can and may be sent to. Nothing is looked up or connected to."""
    return _ask_courier(url, allow_private=allow_private, timeout=TIMEOUT)


def send(
    url: str, *, title: str, lines: Sequence[str], link: str, allow_private: bool, timeout: float = TIMEOUT
) -> None:
    """Send one message, in which `title` and `lines` stay plain text, or say why not."""
    message = {"title": title, "lines": list(lines), "link": link}
    _ask_courier(url, allow_private=allow_private, timeout=timeout, message=message)


def _ask_courier(url: str, *, timeout: float, **request: Any) -> str:
    if len(url) > MAX_URL:
        raise Refusal("INVALID_CHANNEL", f"A channel's URL can have at most {MAX_URL:,} characters.", "url")
    try:
        # The URL goes by standard input, because anyone on the machine can read a command line.
        finished = subprocess.run(
            COURIER,
            input=json.dumps({"url": url.strip(), "timeout": timeout, **request}).encode(),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=IMPORT_ROOT,
            timeout=timeout,
            check=True,
        )
    except subprocess.TimeoutExpired:
        raise errors.timed_out() from None
    except (subprocess.CalledProcessError, OSError):
        raise Refusal("NOT_SENT", "Apprise failed on this channel. Check its URL.", "url") from None
    answer = json.loads(finished.stdout.splitlines()[-1])
    if "code" in answer:
        raise (Refusal if answer["allowed"] else NotAllowed)(answer["code"], answer["detail"], "url")
    return str(answer["service"])
