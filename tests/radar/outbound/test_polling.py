"""What a server says about where and when to ask again, for calendars and feeds alike."""

from datetime import timedelta

import pytest

from personal.rules.refusal import Conflict, Refusal
from radar.calendars import sync as calendars
from radar.feeds import sync as feeds
from tests.factories import PersonFactory
from tests.loopback import http_server
from tests.radar.calendars.ical_files import calendar
from tests.radar.files import poll, rss


@pytest.fixture
def person(db, time):
    """Staff, since only staff may fetch from this machine."""
    return PersonFactory(name="ada", admin=True)


class Subscription:
    def __init__(self, kind, person):
        self.kind, self.person = kind, person
        self.body, self.page = (rss(), "/feeds/") if kind == "feed" else (calendar(), "/settings/calendars/")

    def add(self, url):
        if self.kind == "feed":
            return feeds.add_link(person=self.person, url=url, scope="*", evidence_standing="unknown")
        return calendars.add_link(person=self.person, url=url)


@pytest.fixture(params=["calendar", "feed"])
def subscription(request, person, site):
    subscription = Subscription(request.param, person)
    site.serve(subscription.body, etag='"1"')
    return subscription


@pytest.fixture
def polled(subscription, site):
    return subscription.add(f"http://me:pw@{site.address}/old")


@pytest.mark.slow
def test_retry_after_is_obeyed_up_to_a_day(polled, site, time):
    waits = {"Thu, 15 Oct 2026 18:00:00 GMT": 3, "86400": 24, "9" * 30: 24, "14400": 4}
    now = time.go("15:00")
    for header, hours in waits.items():
        site.serve(status=429, headers={"Retry-After": header})
        type(polled).objects.update(poll_at=now)
        poll()
        polled.refresh_from_db()
        assert polled.poll_at - now == timedelta(hours=hours)


@pytest.mark.slow
@pytest.mark.parametrize("header", ["soon", "-5", "Thu, 15 Oct 2020 18:00:00 GMT"])
def test_a_senseless_retry_after_leaves_the_usual_wait(polled, site, time, header):
    site.serve(status=503, headers={"Retry-After": header})
    now = time.go("15:00")
    poll()
    polled.refresh_from_db()
    assert polled.poll_at - now in (timedelta(minutes=5), timedelta(minutes=15))


@pytest.mark.slow
def test_what_is_gone_is_not_polled_until_the_person_asks(subscription, polled, pages, site, time):
    site.fail(410)
    assert [time.go(clock) and poll() for clock in ("15:00", "22:00")] == [1, 0]
    assert "(HTTP 410). Tactful has stopped checking it." in pages.text(subscription.page)
    site.serve(subscription.body)
    assert pages.act(f"{subscription.page}{polled.pk}/sync/").startswith("Synced")
    time.go("23:00")
    assert poll() == 1


@pytest.mark.slow
@pytest.mark.parametrize(("status", "later"), [(301, ["/new"]), (308, ["/new"]), (302, ["/old", "/new"])])
def test_only_a_permanent_move_is_remembered(subscription, polled, site, time, status, later):
    site.redirect("/new", status=status, path="/old")
    for clock in ("15:00", "16:00", "17:00"):
        site.requests.clear()
        time.go(clock)
        poll()
    assert [request.path for request in site.requests] == later
    assert site.requests[-1].headers["Authorization"] == "Basic bWU6cHc="
    with pytest.raises(Conflict):
        subscription.add(polled.url)


@pytest.mark.slow
def test_a_move_to_another_server_leaves_the_login_behind(subscription, polled, site, time):
    with http_server() as other:
        other.serve(subscription.body)
        site.redirect(other.url("/new"), status=301)
        time.go("15:00")
        poll()
    polled.refresh_from_db()
    assert polled.address == other.url("/new")


@pytest.mark.slow
def test_a_move_to_something_unreadable_is_not_remembered(polled, site, time):
    site.redirect("/login", status=301, path="/old")
    site.serve("<html></html>", path="/login")
    time.go("15:00")
    poll()
    polled.refresh_from_db()
    assert (polled.failures, polled.address) == (1, polled.url)


@pytest.mark.slow
def test_a_move_that_expires_is_asked_for_again(polled, site, time):
    for clock, expired, path in (("15:00", "/0", "/1"), ("16:00", "/1", "/2")):
        site.fail(403, path=expired)
        site.redirect(path, status=301, path="/old")
        time.go(clock)
        poll()
    polled.refresh_from_db()
    assert (polled.fault, polled.address[-2:]) == ("", "/2")


def test_webcal_on_a_plain_server_says_what_to_try_and_is_not_downgraded(person, site):
    with pytest.raises(Refusal, match="write http:// in its place"):
        calendars.add_link(person=person, url=f"webcal://{site.address}/")
    assert site.requests == []
