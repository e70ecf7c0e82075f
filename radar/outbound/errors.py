"""Why a request failed, in words of our own: a library's messages quote the URL, which is a secret."""

import socket
import ssl
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from smtplib import SMTPAuthenticationError, SMTPDataError, SMTPRecipientsRefused, SMTPSenderRefused

from personal.rules.refusal import Refusal
from radar.rules.polling import LONGEST_WAIT, Retry

TIMED_OUT = "The server took too long to answer."
BROKE_OFF = "The connection broke off, or the server's answer made no sense."

FAULTS: tuple[tuple[type[BaseException] | tuple[type[BaseException], ...], str], ...] = (
    (socket.gaierror, "The server's name wasn't found. Check its spelling."),
    (ssl.SSLCertVerificationError, "The server's certificate has expired or isn't trusted for its name."),
    (ssl.SSLError, "No secure connection could be made. Check that the server uses TLS on that port."),
    (ConnectionRefusedError, "The server refused the connection. Check its port, and that it is running."),
    (SMTPAuthenticationError, "The mail server refused the user name or password."),
    ((SMTPRecipientsRefused, SMTPSenderRefused), "The mail server refused the sender or the recipient."),
    (SMTPDataError, "The mail server refused the message."),
)

STATUSES = {
    401: "The server wants a valid login or token",
    403: "The server refused access; check the login or token",
    404: "The server has nothing at that address; check it, or get a new one",
    410: "The address has been withdrawn; get a new one",
    429: "The server asks for fewer requests",
}


class StatusRefusal(Refusal):
    """A server's answer to a fetch, with what it said about asking again."""

    def __init__(self, status: int, retry_after: str) -> None:
        refusal = from_status(status)
        super().__init__(refusal.code, refusal.detail, refusal.field)
        self.http_status = status
        self.retry = Retry(after=_wait(retry_after.strip()), never=status == 410)


def _wait(retry_after: str) -> timedelta:
    """The header holds a number of seconds or a date."""
    with suppress(ValueError, OverflowError):
        if retry_after.isdecimal():
            return timedelta(seconds=min(int(retry_after), LONGEST_WAIT.total_seconds()))
        date = parsedate_to_datetime(retry_after)
        return date.replace(tzinfo=date.tzinfo or UTC) - datetime.now(UTC)
    return timedelta()


def outlook_wants_a_browser() -> Refusal:
    detail = (
        "Outlook turned Tactful away because it isn't a browser that Outlook supports. The link may be fine. "
        "Update Tactful, or open the link in your browser and upload the file."
    )
    return Refusal("HTTP_ERROR", detail, "url")


def with_webcal_advice(refusal: Refusal) -> Refusal:
    advice = (
        "A webcal:// link is fetched over HTTPS, but Nextcloud means plain HTTP by it. If the server has no "
        "HTTPS, write http:// in its place. The calendar then travels unencrypted."
    )
    return Refusal(refusal.code, f"{refusal.detail} {advice}", refusal.field)


def timed_out() -> Refusal:
    return Refusal("TIMED_OUT", TIMED_OUT, "url")


def from_status(status: int) -> Refusal:
    if status >= 500:
        cause = "The server has a fault of its own"
    elif 300 <= status < 400:
        cause = "The server points elsewhere; give its final address"
    else:
        cause = STATUSES.get(status, "The server turned the request down")
    return Refusal("HTTP_ERROR", f"{cause} (HTTP {status}).", "url")


def from_error(error: BaseException) -> Refusal:
    chain = list(_chain(error))
    if any(isinstance(link, TimeoutError) for link in chain):
        return timed_out()
    for kinds, cause in FAULTS:
        if any(isinstance(link, kinds) for link in chain):
            return Refusal("UNREACHABLE", cause, "url")
    if any(getattr(link, "errno", None) and not isinstance(link, ConnectionError) for link in chain):
        return Refusal("UNREACHABLE", "The server couldn't be reached. Check the network.", "url")
    return Refusal("UNREACHABLE", BROKE_OFF, "url")


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__
