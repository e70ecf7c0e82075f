"""A source and a person, as they meet the product in tests."""

from html.parser import HTMLParser

from django.contrib.messages import get_messages
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests.factories import SourceFactory


class Api:
    """A source calling the REST API. The named calls expect success and return the reply."""

    def __init__(self, source=None, **fields):
        self.source = source or SourceFactory(**fields)
        self.client = Client(headers={"Authorization": f"Bearer {self.source.token}"})

    def get(self, path, **query):
        return self.client.get(f"/api/v1/{path}", query)

    def post(self, path, body=None):
        return self.client.post(
            f"/api/v1/{path}", {} if body is None else body, content_type="application/json"
        )

    def created(self, path, body):
        response = self.post(path, body)
        assert response.status_code == 201, response.json()
        return response.json()

    def submit(self, text="The disk is nearly full.", **fields):
        return self.created("items/", {"text": text, **fields})

    def read(self, item):
        response = self.get(f"items/{item['id']}/")
        assert response.status_code == 200, response.json()
        return response.json()

    def chain(self, item):
        """Each revision as `trigger STATUS/MODE`."""
        return [f"{each['trigger']} {each['status']}/{each['mode']}" for each in self.read(item)["revisions"]]

    def report(self, value, until=None, key="calendar_state"):
        fact = {"key": key, "value": value, "ref": "test", "until": until and until.isoformat()}
        return self.created("context/", {"facts": [fact]})

    def observe(self, scope="work", evidence="Opened the derivation.", **fields):
        body = {"scope": scope, "behaviour": "Opened a full derivation", "evidence": evidence, **fields}
        return self.created("observations/", body)["id"]

    def propose(self, proposition="Prefers full derivations.", **fields):
        return self.created("proposals/", proposal(proposition, **fields))

    def plan(self, scope=None):
        return self.created("plans/", {"scope": scope})

    def rules(self, scope=None):
        return [rule["id"] for rule in self.plan(scope)["rules"]]


def proposal(proposition="Prefers full derivations.", **fields):
    return {
        "kind": "preference",
        "proposition": proposition,
        "confidence": "moderate",
        "consequence": "low",
        **fields,
    }


class Pages(Client):
    """A signed-in person."""

    def __init__(self, person, **options):
        super().__init__(**options)
        self.person = person
        self.force_login(person, backend="django.contrib.auth.backends.ModelBackend")

    def text(self, path, **query):
        response = self.get(path, query)
        assert response.status_code == 200, response.status_code
        return response.content.decode()

    def act(self, path, **data):
        """Post a form without following its redirect, and return the messages that it left."""
        self.cookies.pop("tactful_messages", None)
        response = self.post(path, data)
        assert response.status_code == 302, response.status_code
        return " ".join(map(str, get_messages(response.wsgi_request)))

    def forms(self, path):
        """The hidden fields of each form on a page, by its action."""
        parser = _Forms()
        parser.feed(self.text(path))
        return parser.forms


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self.current = {}, {}

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self.current = {}
            self.forms.setdefault(attrs.get("action", ""), self.current)
        elif tag == "input" and attrs.get("type") == "hidden":
            self.current[attrs["name"]] = attrs.get("value", "")


def queries_for(request, *arguments, **options):
    with CaptureQueriesContext(connection) as queries:
        assert request(*arguments, **options).status_code in (200, 302)
    return len(queries)


def error(response):
    """A refusal as (status, code, field)."""
    body = response.json()
    assert set(body) == {"code", "detail", "field"}, body
    assert body["detail"]
    return response.status_code, body["code"], body["field"]
