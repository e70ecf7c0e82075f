import pytest

from tests.factories import PersonFactory


@pytest.fixture
def person(db, time):
    """Staff, since only staff may fetch from this machine."""
    return PersonFactory(name="ada", admin=True)
