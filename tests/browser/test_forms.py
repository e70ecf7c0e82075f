"""Forms under a double click, a reload, Back, and a sign-in that has ended."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import follow, sign_in, watched_page
from tests.factories import PASSWORD
from tests.server import Sender, installation


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with installation(tmp_path_factory.mktemp("forms")) as installed:
        installed.add_person()
        yield installed.start()


def click_twice(page, name):
    """The first click reaches the server, and the second comes before its reply has arrived."""
    held = []

    def lose_the_first_reply(route):
        if route.request.method == "POST" and not held:
            held.append(route.fetch(max_redirects=0))
            # Nothing to show, so the browser stays on the form.
            route.fulfill(status=204)
        else:
            route.continue_()

    page.route("**/*", lose_the_first_reply)
    with page.expect_response(lambda response: response.status == 204 and response.request.method == "POST"):
        page.get_by_role("button", name=name).click(no_wait_after=True)
    page.unroute("**/*")
    follow(page.get_by_role("button", name=name))


@pytest.mark.parametrize("scripts", [True, False])
def test_a_token_survives_a_double_click_a_reload_and_back(browser, served, scripts):
    with watched_page(browser, java_script_enabled=scripts) as page:
        sign_in(page, served, then="/sources/new/system/")
        page.get_by_label("Name", exact=True).fill(f"cron-{scripts}")
        click_twice(page, "Add it")
        first = page.locator("#token").inner_text()
        follow(page.get_by_role("link", name="Back to your sources"))
        page.go_back()
        expect(page.locator("#token")).to_have_text(first)

        page.goto(page.url.removesuffix("connect/"))
        expect(page.get_by_role("button", name="Replace the token")).to_be_hidden()
        page.get_by_text("Get a new token").click()
        click_twice(page, "Replace the token")
        second = page.locator("#token").inner_text()
        page.reload()
        expect(page.locator("#token")).to_have_text(second)
        assert second != first
        assert Sender(served.url, second).get("source/")["name"] == f"cron-{scripts}"


def test_what_was_typed_outlasts_the_end_of_the_sign_in(page, served):
    sign_in(page, served, then="/rules/new/")
    with page.expect_response(re.compile("/rules/new/")):
        page.get_by_label("What agents should know").fill("Use metric units.")
    page.context.clear_cookies(name="tactful_session")
    follow(page.locator("main form button.main"))
    expect(page.get_by_text("so that wasn't done")).to_be_visible()
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    click_twice(page, "Sign in")
    expect(page.get_by_label("What agents should know")).to_have_value("Use metric units.")

    click_twice(page, page.locator("main form button.main").inner_text())
    expect(page.get_by_text("Wrote rule-001.")).to_have_count(1)
    assert page.evaluate("sessionStorage.typed") is None


@pytest.mark.parametrize("scripts", [True, False])
def test_an_upload_of_25_mb_is_refused_in_words(browser, served, tmp_path, scripts):
    (file := tmp_path / "large.ics").write_bytes(b"x" * 25_000_000)
    with watched_page(browser, java_script_enabled=scripts) as page:
        sign_in(page, served, then="/settings/calendars/")
        page.get_by_label("Or an .ics file").set_input_files(file)
        page.get_by_role("button", name="Add", exact=True).click()
        if scripts:
            assert "over 20 MB" in page.locator("[type=file]").evaluate("field => field.validationMessage")
        else:
            expect(page.get_by_role("heading", name="That file is too large")).to_be_visible()
            page.errors[:] = [error for error in page.errors if "413" not in error]
