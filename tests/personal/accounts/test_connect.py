"""What a source's pages offer. tests/browser/test_connect.py runs the recipes."""

import re

import pytest

from personal.models import Source
from radar.feeds.sync import import_feeds
from tests.needs import ROOT
from tests.senders import recipes_on

MCP = (
    "mcp",
    "claude_command",
    "claude",
    "codex",
    "gemini",
    "opencode",
    "pi",
    "openai_agents",
    "langgraph",
    "pydantic_ai",
)


def token_on(page):
    return re.search(r'<pre id="token"[^>]*>(\w+)</pre>', page)[1]


@pytest.mark.parametrize(
    ("kind", "permissions", "offered"),
    [
        ("model", ["submit", "plan"], {*MCP, "curl", "plan"}),
        ("model", ["propose"], {*MCP, "propose"}),
        ("system", ["observe", "propose"], {"cite"}),
        ("system", ["submit"], {"curl", "ntfy", "apprise", "alertmanager", "kuma", "watchtower"}),
        ("system", ["observe", "context"], {"context"}),
        ("system", [], set()),
    ],
)
def test_the_recipes_fit_the_kind_and_the_permissions(pages, kind, permissions, offered):
    added = pages.post(
        f"/sources/new/{kind}/", {"name": "new", "scope": "*", "permissions": permissions}, follow=True
    )
    token, recipes = token_on(added.text), recipes_on(added.text)
    assert set(recipes) == offered | {"check"}
    assert {name for name, recipe in recipes.items() if token not in recipe} <= {"claude", "kuma"}

    later = pages.text(f"/sources/{Source.objects.get().pk}/")
    assert recipes_on(later) == {name: recipe.replace(token, "TOKEN") for name, recipe in recipes.items()}
    assert token not in later


def test_they_use_the_address_at_which_tactful_is_reached(pages, monitor, settings):
    settings.BASE_URL = "https://tactful.example"
    recipes = recipes_on(pages.text(f"/sources/{monitor.source.pk}/"))
    assert "'ntfys://TOKEN@tactful.example/backups?mode=private&" in recipes.pop("apprise")
    assert recipes.pop("watchtower").endswith("@tactful.example/watchtower?scheme=https")
    del recipes["kuma"]
    assert all("https://tactful.example/" in recipe for recipe in recipes.values())


def test_the_docs_hold_the_same_recipes(pages, agent, monitor):
    docs = "".join(guide.read_text() for guide in (ROOT / "docs" / "guides").glob("*.md"))
    for sender in (agent, monitor):
        for name, recipe in recipes_on(pages.text(f"/sources/{sender.source.pk}/")).items():
            # Only the page has the recipe for each MCP client.
            assert recipe in docs or name in MCP[1:]


def test_the_first_request_shows_and_a_new_token_waits_afresh(pages, agent):
    page = f"/sources/{agent.source.pk}/"
    waiting = re.search(r'hx-get="([^"]+heard/[^"]+)', pages.text(page))[1]
    assert pages.get(waiting).status_code == 204

    agent.submit()
    assert "Connected. agent was heard from at 14:40." in pages.get(waiting).text

    replaced = pages.post(f"{page}token/", follow=True).text
    assert token_on(replaced) in recipes_on(replaced)["mcp"]
    assert "Waiting for its first request" in replaced
    assert agent.get("source/").status_code == 401
    assert pages.get(waiting).status_code == 204

    pages.act(f"{page}revoke/")
    assert "has been revoked" in pages.text(f"{page}heard/")


def test_another_person_is_turned_away(outsider, agent):
    page = f"/sources/{agent.source.pk}/"
    assert {outsider.get(page + end).status_code for end in ("", "heard/")} == {404}
    assert {outsider.post(page + end).status_code for end in ("", "token/", "revoke/")} == {404}


def test_the_list_says_in_plain_words_what_each_source_is_and_may_do(pages, agent):
    Source.objects.update(permissions=["plan", "submit"])
    listed = pages.text("/sources/")
    assert "An AI agent, everywhere" in listed
    assert "It may send items, and follow or withdraw its own; ask what it may assume about you." in listed


def test_a_feeds_source_is_not_managed_here(pages, person, time):
    listed = [("News", "https://news.example/feed")]
    import_feeds(
        person=person, listed=listed, scope="feeds", evidence_standing="unknown", now=time.at("14:40")
    )
    page = f"/sources/{Source.objects.get().pk}/"

    assert page not in pages.text("/sources/")
    assert {pages.get(page + end).status_code for end in ("", "heard/")} == {404}
    assert {pages.post(page + end).status_code for end in ("", "token/", "revoke/")} == {404}
