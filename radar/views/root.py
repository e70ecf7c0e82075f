from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.csrf import csrf_exempt

from radar.integrations.ntfy import PublishJson

_publish = PublishJson.as_view()


@csrf_exempt
@login_not_required
def root(request: HttpRequest) -> HttpResponseBase:
    """A browser goes on to the inbox. Apprise posts ntfy's JSON here, since its URLs can't hold a path."""
    return _publish(request) if request.method in ("POST", "PUT") else redirect("inbox")
