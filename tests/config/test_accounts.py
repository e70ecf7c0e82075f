"""Setting up, signing in, and the commands that add people and sources."""

import stat
from importlib.metadata import version
from io import StringIO

import pytest
import requests
from django.core.management import CommandError, call_command
from django.test import Client

from personal.core.tokens import source_with_token
from personal.models import Person, Source
from radar.accounts.views import setup_path
from radar.clock import Clock
from tests.factories import PASSWORD, PersonFactory

ACCOUNT = {
    "username": "ada",
    "password": PASSWORD,
    "timezone": "Europe/Lisbon",
    "free_without_calendar": "on",
}


def command(*arguments):
    output = StringIO()
    call_command(*arguments, stdout=output)
    return output.getvalue()


def test_the_set_up_link_works_once_and_makes_a_superuser(db, client):
    link = setup_path()
    assert "too common" in client.post(link, {**ACCOUNT, "password": "password"}).text
    assert "Bearer tk_" in client.post(link, ACCOUNT, follow=True).text
    assert Client().post(link, {**ACCOUNT, "username": "eve"}).status_code == 404

    person = Person.objects.get()
    assert (person.is_superuser, person.timezone, person.schedule.free_without_calendar) == (
        True,
        "Europe/Lisbon",
        True,
    )


def test_a_guessed_or_old_set_up_link_does_not_work(db, client, time):
    link = setup_path()
    assert client.post("/setup/start.abc.def/", ACCOUNT).status_code == 404
    time.go("14:41", day=16)
    assert client.post(link, ACCOUNT).status_code == 404


def test_signing_in_leads_to_the_inbox(person, client):
    assert client.get("/", follow=True).request["PATH_INFO"] == "/login/"
    assert client.post("/login/", {"username": "ada", "password": PASSWORD})["Location"] == "/inbox/"
    assert client.get("/")["Location"] == "/inbox/"


def test_five_wrong_passwords_lock_the_name_out_for_a_while(person, client, time):
    statuses = [
        client.post("/login/", {"username": "ada", "password": "wrong"}).status_code for _ in range(5)
    ]
    assert statuses == [200] * 4 + [429]
    time.go("14:50")
    for password in (PASSWORD, "wrong"):
        assert client.post("/login/", {"username": "ada", "password": password}).status_code == 429
    time.go("14:56")
    assert client.post("/login/", {"username": "ada", "password": PASSWORD}).status_code == 302


def test_changing_the_password_changes_only_one_s_own(pages, person, outsider):
    new = "another long password"
    pages.act("/settings/password/", old_password=PASSWORD, new_password1=new, new_password2=new)
    assert [each.check_password(new) for each in Person.objects.order_by("pk")] == [True, False]


def test_pages_allow_only_this_origin_and_no_framing(pages):
    policy = pages.get("/inbox/")["Content-Security-Policy"]
    assert {"default-src 'self'", "frame-ancestors 'none'"} <= set(policy.split("; "))
    assert "unsafe" not in policy


def test_healthz_needs_a_running_clock(db, client, time):
    assert client.get("/healthz").status_code == 503
    Clock().tick()
    assert client.get("/healthz").status_code == 200
    time.go("14:41")
    assert client.get("/healthz").status_code == 503


def test_two_names_cant_differ_only_in_case(db, monkeypatch):
    monkeypatch.setenv("TACTFUL_PASSWORD", PASSWORD)
    command("person", "add", "zoë")
    with pytest.raises(CommandError, match="already exists"):
        command("person", "add", "ZOË")


def test_person_add(db, monkeypatch):
    monkeypatch.setenv("TACTFUL_PASSWORD", PASSWORD)
    command("person", "add", "ada")
    command("person", "add", "bo", "--timezone", "Asia/Tokyo", "--free-without-calendar")
    command("person", "add", "cy", "--admin")
    people = [
        (each.is_superuser, each.timezone, each.schedule.free_without_calendar)
        for each in Person.objects.order_by("pk")
    ]
    assert people == [(True, "UTC", False), (False, "Asia/Tokyo", True), (True, "UTC", False)]
    command("person", "add", "al", "--staff")
    assert Person.objects.filter(is_staff=True, is_superuser=False).get().username == "al"
    for arguments, message in [(["ada"], "already exists"), (["di", "--timezone", "CEST"], "IANA")]:
        with pytest.raises(CommandError, match=message):
            command("person", "add", *arguments)


def test_source_add_prints_the_token_alone(person):
    output = command(
        "source",
        "add",
        "ci",
        "--person",
        "ada",
        "--kind",
        "system",
        "--scope",
        "Work",
        "--allow",
        "observe, submit",
    )
    source = source_with_token(output.removesuffix("\n"))
    assert (source.scope, source.permissions) == ("work", ["submit", "observe"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--person nobody --kind model", "no person called nobody"),
        ("--person ada --kind model --allow observe", "Only a system source"),
        ("--person ada --kind system --allow context --scope work", "needs the scope"),
        ("--person ada --kind system --allow approve", "no permission approve"),
    ],
)
def test_source_add_refuses(person, arguments, message):
    with pytest.raises(CommandError, match=message):
        command("source", "add", "new", *arguments.split())
    assert not Source.objects.exists()


def test_the_sources_page_creates_scopes_and_revokes(pages, outsider):
    page = pages.post(
        "/sources/new/model/", {"name": "coder", "scope": "work", "permissions": ["submit"]}, follow=True
    ).text
    source = source_with_token(page.partition('id="token">')[2].partition("<")[0])
    path = f"/sources/{source.pk}/"

    assert outsider.get(path).status_code == 404
    assert {outsider.post(f"{path}{act}").status_code for act in ("", "token/", "revoke/")} == {404}
    assert "coder" not in outsider.text("/sources/")
    assert (
        "valid choice" in pages.post(path, {"name": "coder", "scope": "*", "permissions": ["observe"]}).text
    )

    pages.act(path, name="coder", scope="work:ci", permissions=["plan"])
    pages.act(f"{path}revoke/")
    source.refresh_from_db()
    assert (source.scope, source.permissions, source.may("plan")) == ("work:ci", ["plan"], False)


def test_the_command_tells_of_tactful_and_not_of_django(fresh):
    assert fresh.run("--version").stdout == f"{version('tactful')}\n"
    listed = fresh.run("--help").stdout
    assert ("Serve the pages" in listed, "makemigrations" in listed) == (True, False)


def test_serve_sets_itself_up_for_its_owner_alone_and_stops_cleanly(fresh):
    fresh.start()
    assert requests.get(f"{fresh.url}/healthz", timeout=30).status_code == 200
    assert requests.get(f"{fresh.url}/static/tactful/tactful.css", timeout=30).status_code == 200
    assert "DEBUG" not in requests.post(f"{fresh.url}/login/", timeout=30).text
    for path in (fresh.data_dir, *fresh.data_dir.iterdir()):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path
    assert "Tactful is already running there" in fresh.run("serve", "--port", fresh.port, check=False).stderr

    fresh.add_person()
    sender = fresh.add_source("agent")
    in_chunks = sender.session.post(f"{fresh.url}/api/v1/items/", data=iter([b'{"text": ', b'"Hello"}']))
    assert in_chunks.status_code == 201

    fresh.stop()
    assert fresh.process.returncode == 0


def test_a_second_person_is_told_who_can_audit_them(pages, client):
    Person.objects.update(is_staff=True, is_superuser=True)
    PersonFactory(name="sam")
    assert "tactful person add NAME" in pages.text("/settings/people/")
    assert "No other account can read them" in pages.text("/settings/people/")

    def sign_in():
        return client.post("/login/", {"username": "sam", "password": PASSWORD}, follow=True).text

    assert "ada can read your records" in sign_in()
    assert "ada can read your records" not in sign_in()
    assert "ada can read your items" in client.get("/settings/people/").text
