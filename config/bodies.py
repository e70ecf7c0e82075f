"""What must be settled about a request's body before Django sees it."""

import json
import re
from typing import Any

from django.template.loader import render_to_string

# A little over the largest upload. Each route applies its own, lower limit.
MAX_BODY = 21 * 1024 * 1024

_CHARSET = re.compile(r';\s*charset="?([-\w]{1,40})', re.IGNORECASE)
_DETAIL = "A request body is at most 5 MB, and an upload at most 20 MB."
_TOO_LARGE = json.dumps({"code": "TOO_LARGE", "detail": _DETAIL, "field": None}).encode()


def with_known_length(app: Any) -> Any:
    """Refuse a body that no route would take, and give a chunked one the length Django reads by."""

    async def application(scope: Any, receive: Any, send: Any) -> None:
        headers = dict(scope.get("headers", ()))
        if int(headers.get(b"content-length", 0)) > MAX_BODY:
            return await _refuse(headers, send)
        if scope["type"] != "http" or b"transfer-encoding" not in headers:
            return await app(scope, receive, send)  # type: ignore[no-any-return]

        body, message = bytearray(), {"type": "http.request", "more_body": True}
        while message.get("more_body"):
            message = await receive()
            body += message.get("body", b"")
            if len(body) > MAX_BODY:
                return await _refuse(headers, send)
        if message["type"] == "http.disconnect":
            return None
        unread = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Any:
            return unread.pop() if unread else await receive()

        kept = [
            header
            for header in scope["headers"]
            if header[0] not in (b"transfer-encoding", b"content-length")
        ]
        await app({**scope, "headers": [*kept, (b"content-length", b"%d" % len(body))]}, replay, send)
        return None

    return application


def in_utf8(wsgi: Any) -> Any:
    """Keep a request's charset from Django, which would read the query in it, and fails on one like `hex`.

    Text is UTF-8 here. ntfy's routes, which take other charsets, find it as `DECLARED_CHARSET`.
    """

    def application(environ: dict[str, Any], start_response: Any) -> Any:
        media_type, *parameters = environ.get("CONTENT_TYPE", "").split(";")
        boundary = [each for each in parameters if each.strip().lower().startswith("boundary=")]
        charset = _CHARSET.search(environ.get("CONTENT_TYPE", ""))
        told = {
            "CONTENT_TYPE": ";".join([media_type, *boundary]),
            "DECLARED_CHARSET": charset[1] if charset else "",
        }
        return wsgi(environ | told, start_response)

    return application


async def _refuse(headers: dict[bytes, bytes], send: Any) -> None:
    kind, body = b"application/json", _TOO_LARGE
    from_a_page = headers.get(b"content-type", b"").startswith(b"multipart/form-data")
    if from_a_page and b"text/html" in headers.get(b"accept", b""):
        kind, body = b"text/html; charset=utf-8", render_to_string("413.html").encode()
    await send({"type": "http.response.start", "status": 413, "headers": [(b"content-type", kind)]})
    await send({"type": "http.response.body", "body": body})
