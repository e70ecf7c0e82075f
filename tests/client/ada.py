"""Ada, signed in to a running server, and the source that her agents use."""

from tests.server import wait_for


class Ada:
    def __init__(self, server):
        self.server = server
        self.agent = server.add_source("agent", "model", "--scope", "work")
        self.session = server.signed_in()
        self.earlier = set()

    def start_afresh(self):
        self.earlier = {item["id"] for item in self.agent.get("items/")["results"]}
        self.set_away(False)

    def open_items(self):
        """With their text, oldest first."""
        listed = self.agent.get("items/")["results"][::-1]
        new = [item for item in listed if item["id"] not in self.earlier]
        still_open = [item for item in new if not (item["cleared"] or item["done"] or item["reply"])]
        return [self.agent.get(f"items/{item['id']}/") for item in still_open]

    def next_item(self, titled=""):
        def found():
            return [item for item in self.open_items() if titled in (item["title"] or "")]

        return wait_for(found, f"an item {titled}", 90)[0]

    def page(self, item):
        return self.session.get(f"{self.server.url}/items/{item['id']}/", timeout=30).text

    def choose(self, item, choice):
        assert f'value="{choice}"' in self.page(item)
        self.post(f"items/{item['id']}/reply/", reply=choice, chosen="on")

    def type(self, item, answer):
        self.page(item)
        self.post(f"items/{item['id']}/reply/", reply=answer)

    def dismiss(self, item):
        self.page(item)
        self.post(f"items/{item['id']}/done/")

    def set_away(self, away):
        self.post("status/away/" if away else "status/away/end/")
        assert self.agent.get("source/")["away"] == away

    def write_rule(self, text, scope="work:shop"):
        self.post("rules/new/", text=text, scope=scope, kind="standing")
        return next(
            rule["id"] for rule in self.agent.post("plans/", scope=scope)["rules"] if rule["text"] == text
        )

    def retire(self, rule_id):
        self.post(f"rules/{rule_id}/retire/")

    def post(self, path, **form):
        response = self.session.post(f"{self.server.url}/{path}", form, allow_redirects=False, timeout=30)
        assert response.status_code == 302, response.text
