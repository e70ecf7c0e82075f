"""A sender's text in a real browser: its direction, and copying it."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import sign_in, watched_page

TEXT = (
    "  Deploy\r\n\r\nفشل النشر config.yml\n\nFailed.\n\n```\nא ./deploy.sh\t\u202e</script>\x1b[0m\n```\n\n"
)


@pytest.mark.parametrize("secure", [True, False], ids=["https", "http"])
def test_each_paragraph_has_its_direction_and_copy_is_exact(browser, server, secure):
    item = server.add_source("agent").post("items/", text=TEXT)
    with watched_page(browser, permissions=["clipboard-read", "clipboard-write"]) as page:
        sign_in(page, server, then=f"/items/{item['id']}/")
        expect(page.locator(".text p", has_text="config.yml")).to_have_css("direction", "rtl")
        expect(page.locator(".text p", has_text="Failed.")).to_have_css("direction", "ltr")
        expect(page.locator(".text pre", has_text="deploy.sh")).to_have_css("direction", "ltr")

        page.evaluate("() => { window.board = navigator.clipboard; return board.writeText('') }")
        if not secure:
            page.evaluate("() => { delete Navigator.prototype.clipboard }")
        page.get_by_text("The text as sent").click()
        page.get_by_role("button", name="Copy").click()
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        assert page.evaluate("() => board.readText()") == TEXT
