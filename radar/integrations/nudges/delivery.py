"""The child process that runs Apprise: one request on standard input, one answer on standard output."""

import json
import logging
import os
import re
import sys
import threading
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

from apprise import NotifyFormat
from apprise.conversion import convert_between

from personal.rules.refusal import NotAllowed, Refusal
from radar.integrations import addresses, errors
from radar.integrations.nudges.channels import kind, open_channel
from radar.integrations.nudges.message import compose, defuse

# Past the first, ntfy makes a message into an attachment; past the second, Apprise does.
NTFY_BYTES = 4000
NTFY_JSON = 7500


class Witness(logging.Handler):
    """Apprise reports a failure as False, and tells only its log why."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.cause: Refusal | None = None

    def emit(self, record: logging.LogRecord) -> None:
        if status := re.search(r"error[=: ]+([2-5]\d\d)", record.getMessage()):
            self.cause = errors.from_status(int(status[1]))
        elif isinstance(error := sys.exception(), OSError):
            self.cause = errors.from_error(error)


def deliver(service: Any, *, title: str, lines: Sequence[str], link: str) -> None:
    title = defuse(title)
    body = compose(lines, link, fits=lambda body: _fits(service, title, body))
    if kind(type(service)) == "ntfy" and link:
        service.click = unquote(link)  # Apprise would quote each % again
    witness, log = Witness(), logging.getLogger("apprise")
    log.addHandler(witness)
    try:
        sent = service.notify(title=title, body=body or title, body_format=NotifyFormat.TEXT)
    finally:
        log.removeHandler(witness)
    if not sent:
        raise witness.cause or Refusal(
            "NOT_SENT", "The service didn't take the message. Check the URL's token and recipient.", "url"
        )


def _fits(service: Any, title: str, body: str) -> bool:
    text = f"{title}\r\n{body}"
    if kind(type(service)) == "ntfy":
        return len(text.encode()) <= NTFY_BYTES and len(json.dumps(text)) <= NTFY_JSON
    if service.resolve_format(NotifyFormat.TEXT) == NotifyFormat.MARKDOWN:
        text = convert_between(NotifyFormat.TEXT, NotifyFormat.MARKDOWN, text)  # type: ignore[no-untyped-call]
    return bool(len(text) <= service.body_maxlen)


def guard(event: str, arguments: tuple[Any, ...]) -> None:
    """An audit hook. It sees the numeric address of each connection, however a service came by it."""
    if event in ("socket.connect", "socket.sendto"):
        address = arguments[1]
        if not (isinstance(address, tuple) and addresses.is_public(address[0])):
            raise addresses.PrivateAddress


def answer(request: dict[str, Any]) -> dict[str, Any]:
    try:
        service = open_channel(request["url"], allow_private=request["allow_private"])
        if "message" in request:
            deliver(service, **request["message"])
    except Refusal as refusal:
        return {
            "code": refusal.code,
            "detail": refusal.detail,
            "allowed": not isinstance(refusal, NotAllowed),
        }
    # Apprise names its plain webhooks after their format alone, such as JSON.
    suffix = " webhook" if kind(type(service)).startswith("custom_") else ""
    return {"service": f"{service.service_name}{suffix}"}


def main() -> None:
    request = json.load(sys.stdin)
    # The server kills a courier that is late, unless the server has itself been killed.
    last_resort = threading.Timer(request["timeout"] + 1, os._exit, [1])
    last_resort.daemon = True
    last_resort.start()
    # A proxy would hide the real address from the guard, and .netrc holds the operator's logins.
    os.environ.update(no_proxy="*", NETRC=os.devnull)
    if not request["allow_private"]:
        sys.addaudithook(guard)
    print(f"\n{json.dumps(answer(request))}")


if __name__ == "__main__":
    main()
