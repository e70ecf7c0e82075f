from contextlib import contextmanager
from functools import partial

from playwright.sync_api import Error, expect, sync_playwright

from tests.factories import PASSWORD
from tests.needs import program
from tests.server import wait_for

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
        # The console's latest messages arrive only during a call.
        page.wait_for_timeout(1)
        assert not errors, errors
    finally:
        # Chromium may never close a page that is just changing, and a blank one can't change.
        for each in context.pages:
            wait_for(partial(_make_blank, each), "a blank page")
        context.close()


def _make_blank(page):
    """False if a page that was still on its way came between."""
    try:
        page.goto("about:blank", timeout=10_000)
    except Error:
        page.wait_for_timeout(300)
        return False
    return True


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
