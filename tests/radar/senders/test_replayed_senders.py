"""The recipes for senders that can't be installed here, sent as each one's source code would send them."""

import json
import re
from urllib.parse import urlsplit

import pytest
from django.template import Context, Engine, Library
from django.test import Client

from radar.models import Item
from tests.radar.senders.test_ntfy import in_base64, item_of, publish, status_of
from tests.senders import recipes_on


@pytest.fixture
def page(pages, monitor):
    return pages.text(f"/sources/{monitor.source.pk}/")


def as_liquid(template, **values):
    """The recipe keeps to what Liquid and Django's templates have in common, but for the `json` filter."""
    engine, library = Engine(), Library()
    library.filter("json", lambda value: json.dumps(value))
    engine.template_builtins.append(library)
    return engine.from_string(template).render(Context(values, autoescape=False))


def test_in_uptime_kuma_up_clears_its_own_down(monitor, page):
    def notify(msg, number=None, status=None):
        about = {"monitorJSON": {"id": number}, "heartbeatJSON": {"status": status}} if number else {}
        body = as_liquid(recipes_on(page)["kuma"], msg=msg, **about)
        assert publish(monitor, "/hooks/alertmanager/", body).status_code == 200
        return list(Item.objects.filter(decision__status="PENDING").order_by("pk"))

    notify('[Shop] [🔴 Down] no "ok"\nin the reply', 1, 0)
    shop, mail = notify("[Mail] [🔴 Down] timeout", 2, 0)
    assert (shop.title, shop.may_interrupt) == ('[Shop] [🔴 Down] no "ok" in the reply', True)
    assert notify("[Shop] [✅ Up] 200 - OK", 1, 1) == [mail]
    assert len(notify("[Shop] [🔴 Down] timeout", 1, 0)) == 2

    notify("The certificate of Shop expires in 7 days")
    *_, first, second = notify("The certificate of Mail expires in 7 days")
    assert (first.acts_by, second.acts_by) == (None, None)


def test_in_healthchecks_up_clears_its_down(monitor, page):
    (down, down_path), (up, up_path) = re.findall(r"<code>(POST|PUT) http://[^/]+(\S+)</code>", page)
    code = "5bf66975-d4c7-4bf5-bcc8-b8d8a82ea278"
    item = item_of(publish(monitor, down_path.replace("$CODE", code), "Backup is down.", down))
    assert (item.text, status_of(item), bool(item.acts_by)) == ("Backup is down.", "PENDING", True)
    publish(monitor, up_path.replace("$CODE", code), "", up)
    assert status_of(item) == "WITHDRAWN"


def test_watchtower_posts_to_the_root_with_no_content_type(monitor, page):
    url = urlsplit(recipes_on(page)["watchtower"].partition("=")[2].replace("TOKEN", monitor.source.token))
    headers = {
        "Authorization": f"Basic {in_base64(f'{url.username}:{url.password}')}",
        "Title": "Watchtower updates on nas",
        "Priority": "Default",
    }
    item = item_of(Client().generic("POST", url.path, "Found new image", "", headers=headers))
    assert (item.scope, item.title, item.text) == ("watchtower", headers["Title"], "Found new image")
