import pytest

from tests.browser.driving import chromium, watched_page


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(request, browser):
    # Fixtures end in reverse order, and a page that outlived its server would report failed requests.
    for server in {"server", "unclaimed"}.intersection(request.fixturenames):
        request.getfixturevalue(server)
    with watched_page(browser) as opened:
        yield opened
