from django.urls import path, re_path

from radar.senders import alertmanager, policy
from radar.senders.ntfy import views as ntfy
from radar.senders.ntfy.views import root

_TOPIC = "^ntfy/(?P<topic>[^/]+)"
_SEQUENCE = f"{_TOPIC}/(?P<sequence_id>[^/]+)"

urlpatterns = [
    path("", root),
    path("sources/<int:pk>/policy/", policy.source_policy, name="source-policy"),
    path("sources/<int:pk>/flood/", policy.settle_flood, name="source-flood"),
    # The last slash is optional, since a sender wouldn't follow a redirect with its body.
    re_path("^hooks/alertmanager/?$", alertmanager.Alerts.as_view()),
    re_path("^ntfy/?$", ntfy.PublishJson.as_view()),
    path("ntfy/v1/account", ntfy.Account.as_view()),
    path("ntfy/v1/account/token", ntfy.AccountToken.as_view()),
    path("ntfy/v1/version", ntfy.NoSuchRoute.as_view()),
    re_path(f"{_TOPIC}/?$", ntfy.Publish.as_view()),
    re_path(f"{_SEQUENCE}/?$", ntfy.Sequence.as_view()),
    re_path(f"{_SEQUENCE}/(?P<act>clear|read|delete)/?$", ntfy.Withdraw.as_view()),
    re_path("^ntfy/", ntfy.NoSuchRoute.as_view()),
]
