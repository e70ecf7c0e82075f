"""A form acts once, however often a double click, a reload or Back sends it.

`{% csrf_token %}` is masked afresh for every page, so that token, the address and what was filled in
identify one submission. The first request to claim it runs the view. Any other waits for that one, and
gets the same redirect and messages.

A view only has to follow Django's custom: redirect once it has acted, and render the form when it hasn't.
"""

import hashlib
import json
import logging
import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.sessions.backends.db import SessionStore
from django.db import InterfaceError, OperationalError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH, rotate_token
from django.utils import timezone
from django.utils.crypto import salted_hmac

from personal.core.pages import back, is_htmx, is_notice, notice, page_of_form, unavailable
from personal.models.people import FormSubmission

logger = logging.getLogger(__name__)

WAIT_SECONDS = 30
SECRET_COOKIE = "form_secret"
SECRET_SECONDS = 30 * 60

SENT_ALREADY = "That form had been sent already, so nothing was done a second time."
NO_OUTCOME = "That form was sent already, and Tactful can't tell yet how it ended. Check before trying again."

KEPT_FOR = timedelta(hours=12)
# Long enough for a double click. After that, pressing the same button again is trying again.
KEPT_BRIEFLY = timedelta(seconds=5)


@dataclass
class Outcome:
    """What a repeat is given in place of running the view."""

    # Empty for a fragment, which the page has already. None for the form's own `next`, which may hold words.
    location: str | None = ""
    # The session that the form began, as signing in does. A browser drops the reply to the first click.
    session_key: str | None = None
    has_secret: bool = False


@dataclass
class Attempt:
    """The request that runs the view."""

    secret: str
    key: str | None = None
    session_key: str | None = None
    earlier_messages: int = 0
    has_secret: bool = False
    instead: tuple[str, str] | None = None


def new_secret(request: HttpRequest) -> str:
    """A secret for the page that this form redirects to, which reads it with `secret_for_page`.

    It is never stored. A repeat works it out again from the form, and the browser holds it for a short time.
    """
    attempt: Attempt = request.attempt  # type: ignore[attr-defined]
    attempt.has_secret = True
    return attempt.secret


def secret_for_page(request: HttpRequest) -> str:
    return request.COOKIES.get(SECRET_COOKIE, "")


def on_repeat(request: HttpRequest, *, go_to: str, say: str) -> None:
    """For a view that acts and can't redirect, because its reply holds words that mustn't be stored."""
    request.attempt.instead = (go_to, say)  # type: ignore[attr-defined]


class ActOnceMiddleware:
    """Stands after the checks of the CSRF token and the sign-in, so that what they refuse claims nothing."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if attempt := getattr(request, "attempt", None):
            if attempt.has_secret and "Location" in response:
                _hand_over(response, attempt.secret)
            try:
                _record(request, attempt, response)
            except (OperationalError, InterfaceError) as error:
                # The reply is still true. A repeat is told that the outcome is unknown.
                logger.error("The database refused the record of a form: %s", error)
        return response

    def process_view(self, request: HttpRequest, view: Any, args: Any, kwargs: Any) -> HttpResponse | None:
        if request.method != "POST" or getattr(view, "csrf_exempt", False):
            return None
        if not (content := _content(request)):
            request.attempt = Attempt(secrets.token_hex())  # type: ignore[attr-defined]
            return None
        try:
            return _claim_or_repeat(request, content)
        except (OperationalError, InterfaceError) as error:
            return unavailable(error)


def repeated(request: HttpRequest) -> HttpResponse | None:
    """The first outcome, for a form that is turned away because its first copy signed in or out."""
    content = _content(request) if request.method == "POST" else None
    first = _finished(_hash("key", content), time.monotonic() + WAIT_SECONDS) if content else None
    return _repeat(request, first, content) if first and content else None


def _claim_or_repeat(request: HttpRequest, content: str) -> HttpResponse | None:
    key, browser = _hash("key", content), _hash("browser", request.META.get("CSRF_COOKIE", ""))
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        row, ours = claim_submission(key=key, browser=browser, in_place=is_htmx(request), now=timezone.now())
        if ours:
            request.attempt = Attempt(  # type: ignore[attr-defined]
                _secret(row, content), key, request.session.session_key, len(_waiting_messages(request))
            )
            return None
        if first := _finished(key, deadline):
            return _repeat(request, first, content)


def _finished(key: str, deadline: float) -> FormSubmission | None:
    """The record once its act has ended, or as it is at the deadline. None if nothing was done."""
    while row := FormSubmission.objects.filter(key=key, expires_at__gt=timezone.now()).first():
        if row.outcome is not None or time.monotonic() >= deadline:
            break
        time.sleep(0.05)
    return row


def _record(request: HttpRequest, attempt: Attempt, response: HttpResponse) -> None:
    if not attempt.key:
        return
    said = [
        (each.level, str(each.message), each.extra_tags)
        for each in _waiting_messages(request)[attempt.earlier_messages :]
    ]
    outcome = Outcome(has_secret=attempt.has_secret)
    if isinstance(response, HttpResponseRedirect):
        outcome.location = None if response.url == request.POST.get("next") else response.url
    elif attempt.instead and response.status_code == HTTPStatus.OK:
        outcome.location, said = attempt.instead[0], [(messages.SUCCESS, attempt.instead[1], "")]
    elif not (is_htmx(request) and response.status_code < HTTPStatus.MULTIPLE_CHOICES) or is_notice(response):
        release_submission(key=attempt.key)
        return
    if request.session.session_key != attempt.session_key:
        outcome.session_key = request.session.session_key
    briefly = is_htmx(request) or any(level >= messages.ERROR for level, *_ in said)
    finish_submission(
        key=attempt.key, outcome=asdict(outcome), messages=said, briefly=briefly, now=timezone.now()
    )


def _repeat(request: HttpRequest, first: FormSubmission, content: str) -> HttpResponse:
    if first.outcome is None:
        if is_htmx(request):
            return notice(NO_OUTCOME)
        messages.warning(request, NO_OUTCOME)
        return HttpResponseRedirect(page_of_form(request))
    outcome = Outcome(**first.outcome)
    if outcome.location == "":
        return HttpResponse(status=HTTPStatus.NO_CONTENT)

    # Reading them discards them: the browser may have kept those of the first reply.
    list(messages.get_messages(request))
    said = [(messages.INFO, SENT_ALREADY, "")] if first.messages is None else first.messages
    for level, words, tags in said:
        messages.add_message(request, level, words, extra_tags=tags)
    if outcome.session_key and request.session.exists(outcome.session_key):
        request.session = SessionStore(outcome.session_key)
        request.session.modified = True
        rotate_token(request)
    response = back(request) if outcome.location is None else HttpResponseRedirect(outcome.location)
    if outcome.has_secret:
        _hand_over(response, _secret(first, content))
    return response


def _content(request: HttpRequest) -> str | None:
    """A digest of all that was sent. None for a preview, or a POST that came from no rendered form."""
    if len(request.POST.get("csrfmiddlewaretoken", "")) != CSRF_TOKEN_LENGTH or "preview" in request.POST:
        return None
    files = []
    for name, uploads in request.FILES.lists():
        for upload in uploads:
            digest = hashlib.sha256()
            for chunk in upload.chunks():
                digest.update(chunk)
            upload.seek(0)
            files.append((name, upload.name, digest.hexdigest()))
    sent = [request.get_full_path(), is_htmx(request), sorted(request.POST.lists()), files]
    return _hash("content", json.dumps(sent))


def _hash(purpose: str, value: str) -> str:
    return salted_hmac(f"form-{purpose}", value, algorithm="sha256").hexdigest()


def _secret(row: FormSubmission, content: str) -> str:
    """The time makes it new even if the same form is sent again after its record has expired."""
    return _hash("secret", f"{content} {row.received_at.timestamp()}")


def _hand_over(response: HttpResponse, secret: str) -> None:
    response.set_cookie(
        SECRET_COOKIE,
        secret,
        max_age=SECRET_SECONDS,
        path=urlsplit(response["Location"]).path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )


def _waiting_messages(request: HttpRequest) -> list[Any]:
    """The messages for the next page, left in place for it."""
    storage: Any = messages.get_messages(request)
    used, waiting = storage.used, list(storage)
    storage.used = used
    return waiting


@transaction.atomic
def claim_submission(*, key: str, browser: str, in_place: bool, now: datetime) -> tuple[FormSubmission, bool]:
    """The form's record, and whether this request is the one to act on it."""
    FormSubmission.objects.filter(expires_at__lte=now).delete()
    # A page that stays open can send the same thing twice and mean it, as in Done, Undo, Done.
    earlier = FormSubmission.objects.filter(browser=browser, in_place=True).exclude(key=key)
    earlier.delete()
    fields = {"browser": browser, "in_place": in_place, "received_at": now, "expires_at": now + KEPT_FOR}
    return FormSubmission.objects.get_or_create(key=key, defaults=fields)


@transaction.atomic
def finish_submission(
    *, key: str, outcome: dict[str, Any], messages: Sequence[Any], briefly: bool, now: datetime
) -> None:
    row = FormSubmission.objects.filter(key=key)
    row.update(outcome=outcome, expires_at=now + (KEPT_BRIEFLY if briefly else KEPT_FOR))
    # If something was erased while the act ran, its messages may quote that.
    row.filter(messages__isnull=False).update(messages=messages)


@transaction.atomic
def release_submission(*, key: str) -> None:
    """Nothing was done, so the same form may be sent again."""
    FormSubmission.objects.filter(key=key).delete()
