"""Two response headers that no setting gives."""

from collections.abc import Callable
from http import HTTPStatus
from wsgiref.headers import Headers

from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]


def uncached_redirects(get_response: View) -> View:
    """A browser would remember the redirect to the base URL for good, even after that has changed."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code == HTTPStatus.MOVED_PERMANENTLY:
            response["Cache-Control"] = "no-store"
        return response

    return middleware


def allow_service_worker(headers: Headers, path: str, url: str) -> None:
    """Without this, a service worker's scope ends at its own folder."""
    if url.endswith("/service-worker.js"):
        headers["Service-Worker-Allowed"] = "/"
