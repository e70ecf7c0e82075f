"""The real settings, but giving up on a locked SQLite database after one second."""

from config.settings import *  # noqa: F403

DATABASES["default"]["OPTIONS"]["timeout"] = 1  # noqa: F405
