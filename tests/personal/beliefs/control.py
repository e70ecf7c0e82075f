"""The person's forms, as the tests of their pages use them."""

from html import unescape

from django.utils.html import strip_tags


def press(pages, page, action, **typed):
    """Post a form of that page as it was rendered."""
    return pages.act(action, **{**pages.forms(page)[action], **typed})


def do(pages, act, belief="inf-001", **typed):
    return press(pages, f"/beliefs/{belief}/", f"/beliefs/{belief}/{act}/", **typed)


def write(pages, text="Lead with the decision.", path="/rules/new/", **fields):
    return pages.act(path, **{"text": text, "scope": "*", "kind": "standing", **fields})


def paste(pages, *lines, scope="*"):
    response = pages.post("/about/import/", {"pasted": "\n".join(lines), "scope": scope, "reading": "lines"})
    assert response.status_code == 200
    return response.context["report"]


def words(html):
    return " ".join(unescape(strip_tags(html)).split())


def read(pages, path, **query):
    return words(pages.text(path, **query))


def triggers(record):
    return [row.trigger for row in record.revisions()]


def lines(agent, scope=None):
    return [line for line in agent.plan(scope)["text"].splitlines() if line.startswith("- ")]
