from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage


class Messages(CookieStorage):
    """Django has no setting for this cookie's name."""

    cookie_name = settings.SESSION_COOKIE_NAME.replace("session", "messages")
