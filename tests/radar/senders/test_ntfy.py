import base64
from datetime import timedelta
from urllib.parse import quote

import pytest
from django.test import Client
from hypothesis import given, settings
from hypothesis import strategies as st

from radar.models import Item
from radar.senders.ntfy.messages import ALIASES
from radar.watches.editing import save_watch
from tests.clients import Api
from tests.factories import PersonFactory


def publish(sender, path="/ntfy/backups", body="Done.", method="POST", **headers):
    """Headers go as a sender writes them, in UTF-8."""
    headers = {name: value.encode().decode("latin-1") for name, value in headers.items()}
    return sender.client.generic(method, path, body, "application/x-www-form-urlencoded", headers=headers)


def item_of(response):
    assert response.status_code == 200, response.json()
    return Item.objects.get(public_id=response.json()["id"])


def status_of(item):
    return Item.objects.get(pk=item.pk).decision.status


def in_base64(text):
    return base64.b64encode(text.encode()).decode()


@pytest.mark.parametrize("method", ["POST", "PUT"])
def test_a_message_becomes_an_item_and_is_answered_as_ntfy_does(monitor, time, method):
    headers = {
        "Title": "Sicherung 完了 ✅",
        "Priority": "high",
        "Tags": "cd, ok",
        "Click": "https://a.example/1",
    }
    response = publish(monitor, "/ntfy/Backups/nightly", "100% of a=b&c\n", method, **headers)

    item = item_of(response)
    assert (item.scope, item.key, item.text) == ("backups", "nightly", "100% of a=b&c")
    assert response.json() == {
        "id": item.public_id,
        "time": int(time.at("14:40").timestamp()),
        "event": "message",
        "topic": "Backups",
        "sequence_id": "nightly",
        "title": "Sicherung 完了 ✅",
        "message": "100% of a=b&c",
        "priority": 4,
        "tags": ["cd", "ok"],
        "click": "https://a.example/1",
    }


def test_the_topic_lies_below_the_sources_scope(person):
    assert item_of(publish(Api(person=person, scope="home:nas"))).scope == "home:nas:backups"


@pytest.mark.parametrize(
    ("priorities", "deadline", "interrupts", "quiet"),
    [
        (["5", "max", "URGENT"], "14:55", True, False),
        (["4", "high", "high,u=3, i"], "15:40", False, False),
        (["3", "default", "", "u=3, i", "u=1", "i"], "16:40", False, False),
        (["2", "low"], None, False, False),
        (["1", "min"], None, False, True),
    ],
)
def test_what_a_priority_means(monitor, person, time, priorities, deadline, interrupts, quiet):
    watch = person.watches.get()
    watch.default_deadline = timedelta(hours=2)
    save_watch(watch=watch, by=person, now=time.at("14:40"))
    for priority in priorities:
        item = item_of(publish(monitor, Priority=priority))
        assert item.acts_by == (deadline and time.at(deadline))
        assert (item.delay_exceeds_interruption, item.non_interruptive) == (interrupts, quiet)


@pytest.mark.parametrize(
    ("aliases", "value", "field", "stored"),
    [
        ("X-Message Message m", "one\\ntwo", "text", "one\ntwo"),
        ("X-Title Title ti t", "Grüße", "title", "Grüße"),
        ("X-Priority Priority prio p", "min", "non_interruptive", True),
        ("X-Click Click", "https://a.example/?a=1&b", "url", "https://a.example/?a=1&b"),
        ("X-Sequence-ID Sequence-ID SID", "job_1", "key", "job_1"),
    ],
)
def test_each_alias_works_as_a_header_and_a_query_key(monitor, aliases, value, field, stored):
    for alias in aliases.split():
        as_header = publish(monitor, body="", **{alias: value})
        in_query = publish(monitor, f"/ntfy/backups?{alias.lower()}={quote(value)}", body="")
        assert getattr(item_of(as_header), field) == getattr(item_of(in_query), field) == stored


@pytest.mark.parametrize(
    ("header", "title"),
    [
        ("=?UTF-8?B?8J+HqfCfh6o=?=", "🇩🇪"),
        ("=?utf-8?q?=C3=84pfel?= und Birnen ✅", "Äpfel und Birnen ✅"),
        ("Is x =? y", "Is x =? y"),
    ],
)
def test_a_title_may_be_in_encoded_words(monitor, header, title):
    assert item_of(publish(monitor, Title=header)).title == title


def test_each_way_to_pass_a_token(monitor):
    token, client = monitor.source.token, Client()
    for header in (f"Bearer {token}", f"Basic {in_base64(f':{token}')}", f"basic {in_base64(f'me:{token}')}"):
        assert client.post("/ntfy/a", "", "text/plain", headers={"Authorization": header}).status_code == 200
        for key in ("auth", "authorization"):
            path = f"/ntfy/a?{key}={in_base64(header).rstrip('=')}"
            assert client.post(path, "", "text/plain").status_code == 200


@pytest.mark.parametrize(
    "path", ["/", "/ntfy/", "/ntfy/a", "/ntfy/a/b", "/ntfy/a/b/clear", "/ntfy/a?auth=%ff"]
)
def test_a_sign_in_is_no_token(pages, path):
    response = pages.post(path, {"topic": "a"}, content_type="application/json")
    assert (response.status_code, response.json()["code"], response.json()["http"]) == (401, 40101, 401)


@pytest.mark.parametrize("path", ["/", "/ntfy", "/ntfy/"])
def test_json_takes_what_it_lacks_from_the_headers(monitor, path):
    body = '{"topic": "ci", "message": "Red", "priority": 0, "tags": ["x"], "icon": "", "sequence_id": "b"}'
    item = item_of(publish(monitor, path, body, **{"X-Priority": "min", "X-Message": "Green"}))
    assert (item.scope, item.key, item.text, item.non_interruptive) == ("ci", "b", "Red", True)


def test_the_root_still_leads_a_browser_to_the_inbox(pages):
    assert pages.get("/")["Location"] == "/inbox/"


def test_a_url_alone_publishes_but_not_on_head(monitor):
    assert monitor.client.head("/ntfy/door/trigger").status_code == 405
    assert monitor.client.get("/ntfy/door/json").status_code == 404
    assert item_of(monitor.client.get("/ntfy/door/trigger")).text == "triggered"
    assert Item.objects.count() == 1


def test_a_link_that_is_not_for_the_web_costs_only_the_link(monitor):
    item = item_of(publish(monitor, Click="mailto:ops@example.org"))
    assert (item.text, item.url) == ("Done.", "")


def test_a_sequence_id_replaces_within_its_own_topic_only(monitor):
    backup = item_of(publish(monitor, "/ntfy/backups/status", "Started"))
    deploy = item_of(publish(monitor, "/ntfy/deploys/status", "Started"))
    assert item_of(publish(monitor, "/ntfy/deploys/status", "Started")) == deploy

    publish(monitor, "/ntfy/deploys/status", "Finished")
    assert (status_of(backup), status_of(deploy)) == ("PENDING", "WITHDRAWN")


def test_a_message_is_followed_up_by_its_own_id(monitor):
    first = item_of(publish(monitor, body="10%"))
    second = item_of(publish(monitor, f"/ntfy/backups/{first.public_id}", "50%"))
    assert (status_of(first), status_of(second)) == ("WITHDRAWN", "PENDING")


@pytest.mark.parametrize(("method", "end"), [("DELETE", ""), ("PUT", "/clear"), ("GET", "/delete")])
def test_only_its_sender_clears_or_deletes_a_message(monitor, method, end):
    for item in (item_of(publish(monitor, "/ntfy/backups/job")), item_of(publish(monitor))):
        path = f"/ntfy/backups/{item.key or item.public_id}{end}"
        publish(Api(person=PersonFactory(), trusted=True), path, "", method)
        assert status_of(item) == "PENDING"
        assert publish(monitor, path, "", method).json()["event"] in ("message_clear", "message_delete")
        assert status_of(item) == "WITHDRAWN"


@pytest.mark.parametrize(
    ("request_", "code", "said"),
    [
        ({"In": "30m"}, 40004, "delay"),
        ({"path": "/", "body": '{"topic": "a", "delay": "9am"}'}, 40004, "delay"),
        ({"path": "/ntfy/a?tpl=grafana"}, 40000, "template"),
        ({"Priority": "6"}, 40007, "1 to 5"),
        ({"path": "/ntfy/a:b"}, 40009, "topic"),
        ({"path": "/", "body": "{}"}, 40009, "topic"),
        ({"path": "/", "body": "Done."}, 40024, "JSON"),
        ({"SID": "a b"}, 40049, "sequence_id"),
        ({"body": "x" * (5 * 2**20 + 1)}, 41301, "5 MB"),
    ],
)
def test_a_refusal_has_ntfys_shape_and_names_the_cause(monitor, request_, code, said):
    response = publish(monitor, **request_)
    assert (response.json()["code"], response.json()["http"]) == (code, response.status_code)
    assert said in response.json()["error"]
    assert not Item.objects.exists()


def test_the_permission_and_the_rate_limit_hold(person, monitor, settings):
    settings.RATE_LIMIT = "1/min"
    assert publish(Api(person=person, permissions=["plan"])).json()["code"] == 40301
    assert [publish(monitor).json().get("code") for _ in range(2)] == [None, 42901]


NAMES = st.sampled_from([alias for aliases in ALIASES.values() for alias in aliases] + ["auth"])
ENCODED = st.builds(
    "=?{}?{}?{}?=".format,
    st.sampled_from(
        ["utf-8", "utf-16", "utf-7", "hex", "idna", "unicode_escape", "nonesuch", "", "a*b", "é"]
    ),
    st.sampled_from("bqx"),
    st.sampled_from(["=00", "=FF", "2AA=", "+2AA-", "\\ud800", "A", "=0A", ""]),
)
VALUES = st.lists(ENCODED | st.text(st.characters(max_codepoint=255), max_size=8), max_size=3).map("".join)
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=3,
)


@settings(max_examples=300)
@given(st.dictionaries(NAMES, VALUES, max_size=2), st.dictionaries(NAMES, VALUES, max_size=2), VALUES)
def test_no_header_or_query_value_is_a_server_error(monitor, headers, query, title):
    path = "/ntfy/a?" + "&".join(
        f"{name}={quote(value, encoding='latin-1')}" for name, value in query.items()
    )
    response = monitor.client.post(path, "", "text/plain", headers={"X-Title": title, **headers})
    assert response.status_code in (200, 400, 401)


@given(st.dictionaries(st.sampled_from([*ALIASES, "topic"]), JSON, max_size=2))
def test_no_json_value_is_a_server_error(monitor, fields):
    assert monitor.client.post("/", {"topic": "a", **fields}, "application/json").status_code in (200, 400)


@pytest.mark.parametrize(
    ("path", "headers", "expected"),
    [
        ("/ntfy/a", {}, "plain"),
        ("/ntfy/a", {"Markdown": "no"}, "plain"),
        ("/ntfy/a", {"X-Markdown": "yes"}, "markdown"),
        ("/ntfy/a?md=1", {}, "markdown"),
    ],
)
def test_a_message_is_plain_unless_it_asks_for_markdown(monitor, path, headers, expected):
    item = item_of(publish(monitor, path, "\n  1 a\n 10 b\n", **headers))
    assert (item.format, item.text) == (expected, "  1 a\n 10 b")


def test_markdown_is_asked_for_by_content_type_or_in_json(monitor):
    assert item_of(monitor.client.post("/ntfy/a", "*a*", "text/markdown")).format == "markdown"
    body = {"topic": "a", "message": "*b*", "markdown": True}
    assert item_of(monitor.client.post("/ntfy/", body, "application/json")).format == "markdown"
