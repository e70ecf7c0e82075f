from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.factories import PASSWORD
from tests.needs import program

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

expect.set_options(timeout=20_000)


@contextmanager
def chromium(*flags):
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[*QUIET, *flags])
        yield browser
        browser.close()


@contextmanager
def watched_page(browser, **options):
    """A page that fails the test on any error in its console, such as a violation of the CSP."""
    context = browser.new_context(**{"viewport": {"width": 1180, "height": 900}, **options})
    page, errors = context.new_page(), []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.errors = errors
    try:
        yield page
    finally:
        context.close()
    assert not errors, errors


def follow(control):
    """Click a link or a button, and wait until the page that it leads to has loaded.

    A plain click returns sooner: Chromium may still refuse a reload or Back, and scripts may be yet to run.
    """
    with control.page.expect_navigation():
        control.click()


def sign_in(page, server, name="ada", then="/review/"):
    """By default this leads to a page that presents nothing."""
    page.goto(f"{server.url}/login/?next={then}")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(f"{server.url}{then}")
