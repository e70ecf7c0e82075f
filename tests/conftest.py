import gc
import re
from datetime import UTC, datetime

import pytest
import time_machine
from hypothesis import HealthCheck, settings

from tests.clients import Api, Pages
from tests.factories import PersonFactory
from tests.server import installation

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

DATABASE_FIXTURES = {"db", "transactional_db", "django_db_setup", "fresh", "migrated"}
# Each starts a browser, or Tactful as another process.
SLOW_FIXTURES = {"browser", "fresh", "migrated"}
# Tests of what can differ on PostgreSQL: locks and races, searches, harder queries, odd text, and its files.
ALSO_ON_POSTGRESQL = re.compile(
    r"tests/(faults|released|radar/(data|history|items|runs))/"
    r"|/test_(about_me|admin|alertmanager|backup|export|folds|inbox_order|nudges|repeats|same_words"
    r"|scrubbing|state_machine|tidying|transfer|verify|waiting)\.py"
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks tests by what they use, so that none is forgotten."""
    for item in items:
        stores = item.get_closest_marker("django_db") or DATABASE_FIXTURES.intersection(item.fixturenames)
        if stores and ALSO_ON_POSTGRESQL.search(item.nodeid):
            item.add_marker("postgresql")
        if SLOW_FIXTURES.intersection(item.fixturenames) and not item.get_closest_marker("main_job"):
            item.add_marker("slow")


def pytest_collection_finish():
    # All that is loaded by now stays for good, and the collector would look through it again and again.
    gc.freeze()


class Time:
    """A stopped clock, at 14:40 UTC on Thursday 15 October 2026 until it is moved."""

    def __init__(self, traveller):
        self._traveller = traveller

    @staticmethod
    def at(clock, day=15):
        return datetime.fromisoformat(f"2026-10-{day:02}T{clock}").replace(tzinfo=UTC)

    def go(self, clock, day=15):
        self._traveller.move_to(self.at(clock, day))
        return self.at(clock, day)


@pytest.fixture
def time():
    with time_machine.travel(Time.at("14:40"), tick=False) as traveller:
        yield Time(traveller)


@pytest.fixture
def person(db, time):
    """Free unless something says otherwise, in UTC, with digests at 09:00, 13:00 and 17:00."""
    return PersonFactory(name="ada")


@pytest.fixture
def pages(person):
    return Pages(person)


@pytest.fixture
def outsider(person):
    """Somebody else, signed in."""
    return Pages(PersonFactory(name="eve"))


@pytest.fixture
def agent(person):
    """A model with the default permissions."""
    return Api(person=person, name="agent")


@pytest.fixture
def monitor(person):
    """A system with every permission."""
    return Api(person=person, name="monitor", trusted=True)


@pytest.fixture
def fresh(tmp_path):
    """An installation that nothing has been run in yet."""
    with installation(tmp_path) as installed:
        yield installed


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    """An installation with no account, for others to copy."""
    with installation(tmp_path_factory.mktemp("migrated")) as installed:
        installed.run("migrate", "--skip-checks")
        yield installed


@pytest.fixture(scope="session")
def with_ada(tmp_path_factory, migrated):
    """An installation with one person, ada, who is staff and free without a calendar, for others to copy."""
    with installation(tmp_path_factory.mktemp("with-ada"), copy_of=migrated) as installed:
        installed.add_person()
        yield installed


@pytest.fixture
def tactful(tmp_path, with_ada):
    """Ada's installation, not yet started."""
    with installation(tmp_path, copy_of=with_ada) as installed:
        yield installed


@pytest.fixture(scope="module")
def shared_tactful(tmp_path_factory, with_ada):
    """Ada's installation, not yet started, for all the tests of a file."""
    with installation(tmp_path_factory.mktemp("shared"), copy_of=with_ada) as installed:
        yield installed


@pytest.fixture
def server(tactful):
    """Ada's installation, running."""
    return tactful.start()
