"""The ASGI entry. Django runs as WSGI in threads, which takes about twice the writes of its ASGI handler."""

import gc
import os

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application

from config.bodies import in_utf8, with_whole_body

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

_django = WSGIMiddleware(in_utf8(get_wsgi_application()), workers=10)

# These import models, so Django must be set up first.
from config.mcp.gate import with_mcp  # noqa: E402
from config.waiting import WaitingRoom, with_waiting  # noqa: E402

# MCP shares Django's threads, and so their database connections.
_room = WaitingRoom(_django.executor)
application = with_whole_body(with_mcp(with_waiting(_django, _room), _room))

# What is loaded by now stays for good. Left to the collector, looking through it would stall requests.
gc.freeze()
