from django.urls import path, re_path

from radar.integrations import alertmanager
from radar.integrations.calendars import views as calendars
from radar.integrations.feeds import views as feeds
from radar.integrations.meaning import views as meaning
from radar.integrations.ntfy import views as ntfy
from radar.integrations.nudges import push_views
from radar.integrations.nudges import views as channels

_TOPIC = "^ntfy/(?P<topic>[^/]+)"
_SEQUENCE = f"{_TOPIC}/(?P<sequence_id>[^/]+)"

urlpatterns = [
    path("settings/calendars/", calendars.calendar_list, name="calendars"),
    path("settings/calendars/what-counts/", calendars.what_counts, name="what-counts"),
    path("settings/calendars/<int:pk>/sync/", calendars.sync, name="sync-calendar"),
    path("settings/calendars/<int:pk>/rename/", calendars.rename, name="rename-calendar"),
    path("settings/calendars/<int:pk>/remove/", calendars.remove, name="remove-calendar"),
    path("about/tidy/fetch-model/", meaning.fetch_model, name="fetch-model"),
    path("feeds/", feeds.feed_list, name="feeds"),
    path("feeds/<int:pk>/", feeds.feed_page, name="feed"),
    path("feeds/<int:pk>/sync/", feeds.sync, name="sync-feed"),
    path("feeds/<int:pk>/remove/", feeds.remove, name="remove-feed"),
    path("settings/nudges/", channels.channel_list, name="channels"),
    path("settings/nudges/this-device/", push_views.notify_this_device, name="notify-this-device"),
    path("settings/nudges/<int:pk>/test/", channels.send_test, name="test-channel"),
    path("settings/nudges/<int:pk>/counts-only/", channels.set_counts_only, name="channel-counts-only"),
    path("settings/nudges/<int:pk>/rename/", channels.rename, name="rename-channel"),
    path("settings/nudges/<int:pk>/remove/", channels.remove, name="remove-channel"),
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
