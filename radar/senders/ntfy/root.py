"""Apprise and shoutrrr take a host and no path, so ntfy's routes answer at the root too."""

import re
from collections.abc import Callable

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import is_valid_path
from django.views.decorators.csrf import csrf_exempt

from radar.senders.ntfy.views import PublishJson, token_of

View = Callable[[HttpRequest], HttpResponse]

# A page's address ends with a slash and a topic's doesn't, so a new page can never take a topic's place.
# A mistyped address of the API or a hook must stay an error.
_WRITTEN_TO = re.compile(r"(?!/api/|/hooks/)(/[^/]+){1,3}")
# A browser behind a proxy's Basic sign-in seems to bear a token too, so only these reads are ntfy's.
_READ = re.compile(r"/v1/[^/]+|/[^/]+/(publish|send|trigger|auth|[^/]+/(clear|read|delete))")
_PATHS = {"POST": _WRITTEN_TO, "PUT": _WRITTEN_TO, "DELETE": _WRITTEN_TO, "GET": _READ}

_publish = PublishJson.as_view()


def topics_at_the_root(get_response: View) -> View:
    """Move a token-bearing request that no route takes under `/ntfy`.

    It stands before the redirects to https and to a last slash, since a sender follows neither with its body.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        path, paths = request.path_info, _PATHS.get(request.method or "")
        if paths and paths.fullmatch(path) and token_of(request) and not is_valid_path(path):
            request.path = request.path_info = f"/ntfy{path}"
        return get_response(request)

    return middleware


@csrf_exempt
@login_not_required
def root(request: HttpRequest) -> HttpResponseBase:
    """A browser goes on to the inbox. Apprise posts ntfy's JSON here, since its URLs can't hold a path."""
    return _publish(request) if request.method in ("POST", "PUT") else redirect("inbox")
