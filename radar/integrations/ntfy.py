"""ntfy's publishing protocol (https://docs.ntfy.sh/publish/): its requests and its answers."""

import base64
import email.policy
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl

from drf_spectacular.utils import extend_schema
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request
from rest_framework.response import Response

from personal.api.base import SourceView, authenticate_token, body_of, parse_json
from personal.models import Permission, Source
from personal.rules.refusal import NotFound, Refusal
from personal.rules.scopes import levels
from radar.integrations.priorities import DEFAULT_PRIORITY, submission_of
from radar.queries.sequences import first_in_sequence, key_for, latest_in_sequence
from radar.rules.submissions import Submission
from radar.services.items import submit_item, withdraw_item

# Each parameter by its name in JSON, with the names that it has as a header or a query key.
ALIASES = {
    "message": ("x-message", "message", "m"),
    "title": ("x-title", "title", "ti", "t"),
    "priority": ("x-priority", "priority", "prio", "p"),
    "tags": ("x-tags", "tags", "tag", "ta"),
    "click": ("x-click", "click"),
    "markdown": ("x-markdown", "markdown", "md"),
    "sequence_id": ("x-sequence-id", "sequence-id", "sid"),
    "delay": ("x-delay", "delay", "x-at", "at", "x-in", "in"),
    "attach": ("x-attach", "attach", "a"),
    "filename": ("x-filename", "filename", "file", "f"),
    "template": ("x-template", "template", "tpl"),
}
PRIORITIES = {"min": 1, "low": 2, "default": 3, "high": 4, "max": 5, "urgent": 5} | {
    str(number): number for number in range(1, 6)
}
# Decoding an RFC 2047 header takes time that grows with the square of the length.
MAX_ENCODED = 4000

_NO_ATTACHMENTS = "Attachments aren't supported. Send text, and link to the file with Click."
_UNSUPPORTED = {
    "delay": "A delay isn't supported, since Tactful picks the moment. Leave it out, and set a priority.",
    "attach": _NO_ATTACHMENTS,
    "filename": _NO_ATTACHMENTS,
    "template": "A template isn't supported. Send the finished text, or alerts to /hooks/alertmanager/.",
}
# HTTP has a Priority header of its own (RFC 9218), which browsers and proxies add.
_HTTP_PRIORITY = re.compile(r"u=\d|i(=\?[01])?")

# ntfy's own numbers for these faults, by field or by code.
_NUMBERS = {
    "delay": 40004,
    "priority": 40007,
    "topic": 40009,
    "attach": 40014,
    "filename": 40014,
    "sequence_id": 40049,
    "INVALID_JSON": 40024,
}


@dataclass(frozen=True)
class Message:
    topic: str
    sequence_id: str
    text: str
    title: str
    priority: int
    tags: tuple[str, ...]
    click: str
    markdown: bool

    def submission(self, *, scope: str, key: str) -> Submission:
        return submission_of(
            priority=self.priority,
            text=self.text,
            format="markdown" if self.markdown else "plain",
            title=self.title,
            url=self.click,
            scope=scope,
            key=key,
        )


def scope_of(topic: str, below: str) -> str:
    return ":".join([*levels(below), topic.lower()])


def read_token(headers: Mapping[str, str], query: str) -> str:
    """From `Bearer TOKEN` or Basic with the token as password, in the header or, in base64, in the query."""
    keys = dict(parse_qsl(query))
    in_query = _from_base64(keys.get("auth") or keys.get("authorization", ""))
    scheme, _, credentials = (in_query or headers.get("authorization", "")).strip().partition(" ")
    if scheme.lower() == "basic":
        user, _, password = _from_base64(credentials).partition(":")
        return password or user
    return credentials if scheme.lower() == "bearer" else ""


def read_parameters(headers: Mapping[str, str], query: str) -> dict[str, str]:
    """The parameters that were given. As in ntfy, a header comes before a query key."""
    keys, parameters = dict(parse_qsl(query)), {}
    for name, aliases in ALIASES.items():
        given = [_header(headers, alias) for alias in aliases] + [keys.get(alias, "") for alias in aliases]
        if value := next(filter(None, map(str.strip, given)), ""):
            parameters[name] = value
    if headers.get("content-type", "").partition(";")[0].strip().lower() == "text/markdown":
        parameters["markdown"] = "yes"
    if "message" in parameters:
        parameters["message"] = parameters["message"].replace("\\n", "\n")
    return parameters


def read_plain(parameters: Mapping[str, str], body: bytes, topic: str, sequence_id: str = "") -> Message:
    try:
        text = _trimmed(body.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise Refusal("UNSUPPORTED", f"The body isn't UTF-8 text. {_NO_ATTACHMENTS}", "attach") from None
    return _message(parameters, {"topic": topic, "sequence_id": sequence_id, "message": text})


def read_json(parameters: Mapping[str, str], document: Any) -> Message:
    if not isinstance(document, dict):
        raise Refusal("INVALID_JSON", 'Send a JSON object, such as {"topic": "backups", "message": "Done"}.')
    return _message(parameters, document)


def read_name(name: str, field: str) -> str:
    """A topic or a sequence id."""
    if not re.fullmatch("[-_A-Za-z0-9]{1,64}", name):
        raise Refusal("INVALID_FIELD", "Give 1 to 64 of the letters a to z, digits, - and _.", field)
    return name


def _message(parameters: Mapping[str, str], stated: Mapping[str, Any]) -> Message:
    given = {**parameters, **{name: value for name, value in stated.items() if value}}
    for name, detail in _UNSUPPORTED.items():
        if str(given.get(name, "no")).lower() not in ("no", "false", "0"):
            raise Refusal("UNSUPPORTED", detail, name)

    def text(name: str) -> str:
        if not isinstance(value := given.get(name, ""), str):
            raise Refusal("INVALID_FIELD", "Give a string.", name)
        return _trimmed(value) if name == "message" else value.strip()

    return Message(
        topic=read_name(text("topic"), "topic"),
        sequence_id=text("sequence_id") and read_name(text("sequence_id"), "sequence_id"),
        # ntfy's word for a message with nothing in it.
        text=text("message") or "triggered",
        title=text("title"),
        priority=_priority(given.get("priority", DEFAULT_PRIORITY)),
        tags=_tags(given.get("tags", "")),
        click=text("click"),
        markdown=str(given.get("markdown")).lower() in ("1", "yes", "true"),
    )


def _trimmed(message: str) -> str:
    """The first line keeps its indentation, or columns would no longer line up."""
    return re.sub(r"\A\s*\n", "", message.rstrip())


def _priority(given: object) -> int:
    if priority := PRIORITIES.get(str(given).lower()):
        return priority
    raise Refusal("INVALID_FIELD", "Give 1 to 5, or min, low, default, high, max or urgent.", "priority")


def _tags(given: object) -> tuple[str, ...]:
    tags = given if isinstance(given, list) else str(given).split(",")
    return tuple(tag.strip() for tag in tags if isinstance(tag, str) and tag.strip() and tag.isprintable())


def _header(headers: Mapping[str, str], name: str) -> str:
    """Senders write UTF-8, which WSGI hands over as Latin-1, or the encoded words of RFC 2047."""
    value = headers.get(name, "").encode("latin-1").decode(errors="replace")
    if name == "priority":
        # A proxy's own header arrives joined to the sender's.
        return next((each for each in value.split(",") if not _HTTP_PRIORITY.fullmatch(each.strip())), "")
    if "=?" not in value:
        return value
    if len(value) > MAX_ENCODED:
        raise Refusal("LIMIT_EXCEEDED", f"An encoded header has at most {MAX_ENCODED:,} characters.", name)
    try:
        return str(email.policy.default.header_factory("subject", value))
    except UnicodeError:
        return value


def _from_base64(text: str) -> str:
    try:
        return base64.urlsafe_b64decode(f"{text.strip()}==").decode()
    except ValueError:
        return ""


class NtfyToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, Source]:
        return None, authenticate_token(read_token(request.headers, request.META.get("QUERY_STRING", "")))


@extend_schema(exclude=True)
class NtfyView(SourceView):
    authentication_classes = (NtfyToken,)  # type: ignore[assignment]
    # HEAD is left out, since Django would treat it as a GET and publish.
    http_method_names = ["get", "post", "put", "delete"]

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.source.require(Permission.SUBMIT)

    @property
    def parameters(self) -> dict[str, str]:
        return read_parameters(self.request.headers, self.request.META.get("QUERY_STRING", ""))

    def publish(self, message: Message) -> Response:
        source, scope = self.source, scope_of(message.topic, self.source.scope)
        submission = message.submission(scope=scope, key=key_for(source, scope, message.sequence_id))
        item = submit_item(source=source, submission=submission, now=self.now).item
        if first := first_in_sequence(source, scope, message.sequence_id):
            withdraw_item(source=source, public_id=first.public_id, now=self.now)
        return self.event(
            "message",
            id=item.public_id,
            topic=message.topic,
            sequence_id=message.sequence_id,
            title=item.title,
            message=item.text,
            priority=message.priority if message.priority != DEFAULT_PRIORITY else None,
            tags=message.tags,
            click=item.url,
            content_type="text/markdown" if message.markdown else None,
        )

    def withdraw(self, event: str, topic: str, sequence_id: str) -> Response:
        """As in ntfy, it is not an error if there is nothing to withdraw."""
        scope = scope_of(read_name(topic, "topic"), self.source.scope)
        item = latest_in_sequence(self.source, scope, read_name(sequence_id, "sequence_id"))
        if item:
            withdraw_item(source=self.source, public_id=item.public_id, now=self.now)
        return self.event(
            event, id=item.public_id if item else sequence_id, topic=topic, sequence_id=sequence_id
        )

    def event(self, event: str, **fields: Any) -> Response:
        given = {name: value for name, value in fields.items() if value}
        return Response({**given, "time": int(self.now.timestamp()), "event": event})

    def refuse(self, refusal: Refusal, status: int) -> Response:
        general = 40000 if status == 400 else status * 100 + 1
        number = _NUMBERS.get(refusal.field or refusal.code, general)
        error = f"{refusal.field}: {refusal.detail}" if refusal.field else refusal.detail
        return Response({"code": number, "http": status, "error": error}, status)


class PublishJson(NtfyView):
    def post(self, request: Request) -> Response:
        return self.publish(read_json(self.parameters, parse_json(body_of(request))))

    put = post


class Publish(NtfyView):
    def post(self, request: Request, topic: str, sequence_id: str = "") -> Response:
        return self.publish(read_plain(self.parameters, body_of(request), topic, sequence_id))

    put = post


class Sequence(Publish):
    def get(self, request: Request, topic: str, sequence_id: str) -> Response:
        """For senders that can only fetch a URL. Any other GET is an attempt to subscribe."""
        if sequence_id not in ("publish", "send", "trigger"):
            raise NotFound("route. Tactful takes ntfy's publishing, and has nothing to subscribe to")
        return self.post(request, topic)

    def delete(self, request: Request, topic: str, sequence_id: str) -> Response:
        return self.withdraw("message_delete", topic, sequence_id)


class Withdraw(NtfyView):
    def put(self, request: Request, topic: str, sequence_id: str, act: str) -> Response:
        return self.withdraw("message_delete" if act == "delete" else "message_clear", topic, sequence_id)

    get = post = put


class NoSuchRoute(NtfyView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        raise NotFound("route. Publish to /ntfy/TOPIC or /ntfy/TOPIC/SEQUENCE_ID")
