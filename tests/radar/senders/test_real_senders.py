"""curl, the ntfy command, Apprise, aiontfy and Alertmanager, against one running server."""

import base64
import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.needs import ROOT, python_with_aiontfy
from tests.senders import alertmanager, paste
from tests.server import wait_for

RECEIVER = """\
receivers:
  - name: tactful
    webhook_configs:
      - {{url: "{0.url}/hooks/alertmanager/", http_config: {{authorization: {{credentials: {0.token}}}}}}}
"""

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def sender(shared_tactful):
    yield shared_tactful.start().add_source("scripts", "system")
    shared_tactful.stop()
    assert "Traceback" not in shared_tactful.log.read_text()


def landed(sender, reply):
    return sender.get(f"items/{json.loads(reply)['id']}/")


def test_curl_with_each_way_to_pass_a_token(sender):
    url, token = f"{sender.url}/ntfy/curl", sender.token
    in_query = [
        base64.urlsafe_b64encode(header).decode().rstrip("=")
        for header in (f"Bearer {token}".encode(), b"Basic " + base64.b64encode(f":{token}".encode()))
    ]
    ways = [f"-H 'Authorization: Bearer {token}' {url}", f"-u :{token} {url}"]
    for way in ways + [f"{url}?auth={each}" for each in in_query]:
        item = landed(sender, paste(f"curl -fs -H 't: Größe 完了' -H 'p: 1' -d 'Fertig ✅' {way}", "curl"))
        assert (item["title"], item["text"], item["mode"]) == ("Größe 完了", "Fertig ✅", "AVAILABLE")


@pytest.mark.parametrize(
    ("charset", "encoding"),
    [("charset=hex", "utf-8"), ("charset=utf-16", "utf-16"), ("charset*=nonesuch''%41", "utf-8")],
)
def test_a_charset_applies_to_the_body_and_not_the_query(sender, charset, encoding):
    headers = {"Content-Type": f"text/plain; {charset}"}
    reply = sender.session.post(f"{sender.url}/ntfy/a?t=%C3%A9", "ü".encode(encoding), headers=headers).json()
    assert (reply["title"], reply["message"]) == ("é", "ü")


def test_the_ntfy_command(sender):
    publish, url = f"ntfy publish --token {sender.token}", f"{sender.url}/ntfy/nas"
    options = "--title 'Sauvegarde échouée 🔥' --priority urgent --tags a,b --click https://a.example/log"
    first = landed(sender, paste(f"{publish} {options} --sequence-id job {url} 'Disk full'", "ntfy"))
    assert (first["title"], first["url"]) == ("Sauvegarde échouée 🔥", "https://a.example/log")
    assert (first["scope"], first["key"], first["mode"]) == ("nas", "job", "NOW")

    second = landed(sender, paste(f"{publish} --sequence-id job {url}", "ntfy", given="From\na pipe\n"))
    assert second["text"] == "From\na pipe"
    assert sender.get(f"items/{first['id']}/")["trigger"] == "superseded"

    assert "A delay isn't supported" in paste(f"! {publish} --delay 1h {url} Later 2>&1", "ntfy")


def test_apprise(sender):
    address = sender.url.removeprefix("http://")
    url = f"ntfy://me:{sender.token}@{address}/apprise?mode=private&priority=min&click=https://a.example/1"
    paste(f"apprise --title 'Überweisung ✓' --body 'Erledigt' '{url}'")

    (listed,) = sender.get("items/?scope=apprise")["results"]
    item = sender.get(f"items/{listed['id']}/")
    assert (item["title"], item["text"], item["mode"]) == ("Überweisung ✓", "Erledigt", "AVAILABLE")
    assert item["url"] == "https://a.example/1"


def test_apprise_with_more_than_fits_in_json(sender):
    url = f"ntfy://me:{sender.token}@{sender.url.removeprefix('http://')}/status?mode=private"
    paste(f"apprise --title Log '{url}'", given="完了\n" * 1000 + "FAILED")
    (listed,) = sender.get("items/?scope=status")["results"]
    assert sender.get(f"items/{listed['id']}/")["text"] == "Log\n" + "完了\n" * 1000 + "FAILED"


def test_the_ntfy_command_with_a_picture(sender):
    picture, action = ROOT / "docs" / "pictures" / "question.png", "view, Open, https://a.example/door"
    options = f"--token {sender.token} --file {picture} --actions '{action}'"
    item = landed(sender, paste(f"ntfy publish {options} {sender.url}/camera 'At the door'", "ntfy"))
    assert item["text"] == "At the door\n\n[Tactful left out a file: question.png]"
    assert item["url"] == "https://a.example/door"


@pytest.mark.parametrize("base", ["", "/ntfy"])
def test_home_assistants_client(sender, base):
    script = ROOT / "tests" / "home_assistant.py"
    said = paste(f"{python_with_aiontfy()} -I {script} {sender.url}{base} scripts {sender.token}")
    name, token, washing, picture = json.loads(said)
    assert (name, token) == ("scripts", sender.token)
    assert sender.get(f"items/{washing}/")["cleared"]
    item = sender.get(f"items/{picture}/")
    assert item["text"] == "At the door\n\n[Tactful left out a file: door.jpg]"
    assert item["url"] == "https://a.example/door"


def test_alertmanager_fires_repeats_resolves_and_fires_again(sender, tmp_path):
    def states():
        alerts = [item for item in sender.get("items/")["results"] if item["scope"] == "*"]
        return sorted((item["title"], item["status"]) for item in alerts)

    def ago(seconds):
        return (datetime.now(UTC) - timedelta(seconds=seconds)).isoformat()

    told = {"labels": {"alertname": "DiskFull", "instance": "db-1"}, "annotations": {"summary": "Full"}}
    bare = {"labels": {"alertname": "DiskFull", "instance": "db-2"}}
    other, started = ("DiskFull on db-2", "PENDING"), ago(60)

    with alertmanager(RECEIVER.format(sender), tmp_path) as monitor:
        monitor.tell({**told, "startsAt": started}, bare)
        wait_for(lambda: monitor.deliveries() >= 3, "a repeat")
        assert states() == [other, ("Full", "PENDING")]

        monitor.tell({**told, "startsAt": started, "endsAt": ago(1)})
        wait_for(lambda: states() == [other, ("Full", "WITHDRAWN")], "the alert to be resolved")

        monitor.tell({**told, "startsAt": (again := ago(0))})
        wait_for(lambda: len(states()) > 2, "the second firing")
        assert states() == [other, ("Full", "PENDING"), ("Full", "WITHDRAWN")]

        # It resolves, fires and resolves again between two sendings, so only a new start is ever reported.
        monitor.tell(
            {**told, "startsAt": again, "endsAt": ago(0)}, {**told, "startsAt": ago(0), "endsAt": ago(0)}
        )
        wait_for(lambda: len(states()) > 3, "the resolution")
        assert states() == [other, *[("Full", "WITHDRAWN")] * 3]
