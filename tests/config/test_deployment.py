import re
import runpy

import pytest

from tests.needs import ROOT


def test_the_deployment_checks_are_clean_with_an_https_base_url(fresh):
    fresh.env["TACTFUL_BASE_URL"] = "https://tactful.example.org"
    assert "no issues" in fresh.run("check", "--deploy", "--fail-level", "WARNING").stdout


@pytest.mark.parametrize(
    "path", ["/", "/ntfy", "/ntfy/", "/ntfy/alerts", "/hooks/alertmanager/", "/api/v1/items/"]
)
def test_a_sender_on_this_machine_is_not_redirected_to_https(db, client, settings, path):
    settings.SECURE_SSL_REDIRECT = True
    assert client.post(path, "{}", content_type="application/json").status_code == 401


def test_a_page_on_this_machine_leads_to_the_https_address(db, client, settings, monkeypatch):
    monkeypatch.setenv("TACTFUL_BASE_URL", "https://tactful.example.org:8443")
    for name, value in runpy.run_path(ROOT / "config" / "settings.py").items():
        if name.startswith("SECURE_"):
            setattr(settings, name, value)
    reply = client.get("/inbox/?page=2", headers={"Host": "127.0.0.1:8000"})
    assert reply.url == "https://tactful.example.org:8443/inbox/?page=2"
    assert reply["Cache-Control"] == "no-store"


def test_the_personal_templates_know_nothing_of_the_radar():
    templates = sorted((ROOT / "templates" / "personal").rglob("*.html"))
    assert templates
    uses_radar = re.compile(r'{% load [^%]*radar|"radar/')
    assert [each.name for each in templates if uses_radar.search(each.read_text())] == []
