import pytest

from tests.loopback import http_server


@pytest.fixture
def site():
    with http_server() as server:
        yield server
