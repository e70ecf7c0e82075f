import threading

import pytest

from radar.clock import Dispatcher, Job
from radar.models import Channel
from tests.server import wait_for

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def rows(person, time):
    return [person.channels.create(service=name, not_before=time.at("14:40")) for name in ("bad", "good")]


def test_a_row_that_hangs_is_started_once_and_holds_up_no_other(rows):
    release, started = threading.Event(), []

    def run(row):
        started.append(row.service)
        if row.service == "bad":
            release.wait()

    dispatcher = Dispatcher([Job("test", lambda now: Channel.objects.all(), run, threads=2)])
    try:
        wait_for(
            lambda: dispatcher.dispatch() or (started.count("good") >= 3 and "bad" in started), "three runs"
        )
        assert started.count("bad") == 1
    finally:
        release.set()
        dispatcher.finish()


def test_a_row_that_raises_is_logged_once_and_put_off(rows, time, caplog):
    started = []

    def run(row):
        started.append(row.service)
        if row.service == "bad":
            raise RuntimeError

    dispatcher = Dispatcher([Job("test", lambda now: Channel.objects.order_by("pk"), run, threads=1)])
    try:
        wait_for(lambda: dispatcher.dispatch() or started.count("good") >= 3, "three runs")
        assert (started.count("bad"), caplog.text.count("A background job failed")) == (1, 1)
        time.go("14:41")
        wait_for(lambda: dispatcher.dispatch() or started.count("bad") == 2, "another try")
    finally:
        dispatcher.finish()
