import pytest

from radar.calendars.sync import MAX_CALENDARS
from radar.models import BusyInterval, Calendar, CalendarFile
from radar.outbound.fetch import MAX_BYTES
from tests.radar.calendars.ical_files import calendar
from tests.radar.files import UNREADABLE, meeting, refused, upload

PAGE = "/settings/calendars/"


@pytest.mark.slow
def test_a_link_is_read_at_once_and_shown_masked(pages, site):
    site.serve(calendar(meeting(), meeting("0900", "0930", day=16)))
    assert pages.act(PAGE, url=f" {site.url('/s3cret.ics')} ", name="<b>Work") == "Added <b>Work."
    page = pages.text(PAGE)
    for words in (
        "&lt;b&gt;Work",
        f"{site.url('/')}…",
        "14:00, for 1 h 30 min",
        "09:00 tomorrow, for 30 min",
    ):
        assert words in page
    assert "s3cret" not in page
    assert "in a meeting until 15:30" in pages.text("/inbox/")
    assert "already, as <b>Work" in refused(pages, PAGE, url=site.url("/s3cret.ics"))


@pytest.mark.slow
def test_an_upload_is_named_after_its_file_and_removing_it_frees_the_person(pages, agent):
    assert pages.act(PAGE, file=upload(calendar(meeting()))) == "Added export.ics."
    item = agent.submit(acts_within="2h")
    pages.act(f"{PAGE}{Calendar.objects.get().pk}/remove/")
    assert agent.read(item)["mode"] == "NOW"
    assert not CalendarFile.objects.exists()
    assert not BusyInterval.objects.exists()


@pytest.mark.slow
def test_a_file_that_is_read_in_part_is_added_with_a_warning(pages):
    assert "part of it can't be read" in pages.act(PAGE, file=upload(calendar(UNREADABLE)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (lambda site: {}, "either a link or a file"),
        (lambda site: {"url": site.url("/s3cret"), "file": upload(calendar())}, "either a link or a file"),
        (lambda site: {"url": "s3cret.ics"}, "must start with"),
        (lambda site: {"url": site.url("/s3cret")}, "HTTP 404"),
        (lambda site: {"file": upload(b"<html>")}, "web page"),
        (lambda site: {"file": upload(b"")}, "empty"),
        (lambda site: {"file": upload(bytes(MAX_BYTES + 1))}, "20 MB"),
    ],
)
def test_a_bad_link_or_file_is_refused_with_its_cause(pages, site, given, cause):
    site.fail(404)
    assert cause in refused(pages, PAGE, **given(site))
    assert not Calendar.objects.exists()


def test_only_staff_may_give_a_link_to_this_machine(outsider, site):
    assert "only staff" in refused(outsider, PAGE, url=site.url("/s3cret"))
    assert site.connections == 0


def test_there_is_a_limit_to_the_number_of_calendars(pages, person):
    Calendar.objects.bulk_create(Calendar(person=person, name="Old") for _ in range(MAX_CALENDARS))
    assert "Remove one first" in refused(pages, PAGE, file=upload(calendar()))


@pytest.mark.slow
def test_sync_now_says_how_it_went(pages, site, time):
    site.serve(calendar())
    pages.act(PAGE, url=site.url(), name="Work")
    sync = f"{PAGE}{Calendar.objects.get().pk}/sync/"
    site.fail(410)
    assert "HTTP 410" in pages.act(sync)
    site.serve(calendar(meeting()))
    assert pages.act(sync) == "Synced Work."
    assert BusyInterval.objects.count() == 1
    Calendar.objects.update(leased_until=time.at("14:42"))
    assert "being read already" in pages.act(sync)


def test_a_bad_address_changes_no_setting(pages, person):
    page = pages.post(f"{PAGE}what-counts/", {"email": "ada@example"}).text
    assert "valid email" in page
    assert 'value="ada@example"' in page
    person.schedule.refresh_from_db()
    assert person.schedule.tentative_is_busy


@pytest.mark.slow
def test_another_person_is_turned_away(pages, outsider, person, client):
    pages.act(PAGE, file=upload(calendar(UNREADABLE)), name="Therapy")
    for act in ("sync", "remove"):
        assert outsider.post(f"{PAGE}{Calendar.objects.get().pk}/{act}/").status_code == 404
    assert "Therapy" not in outsider.text(PAGE) + outsider.text("/inbox/")
    outsider.act(f"{PAGE}what-counts/", email="eve@example.org")
    person.refresh_from_db()
    assert (person.email, person.schedule.tentative_is_busy) == ("", True)
    assert client.get(PAGE).url.startswith("/login/")


@pytest.mark.slow
def test_two_calendars_never_share_a_name_and_each_can_be_renamed(pages, outsider):
    added = [pages.act(PAGE, file=upload(calendar(meeting()))) for _ in range(2)]
    assert added == ["Added export.ics.", "Added export.ics (2)."]
    rename = f"{PAGE}{Calendar.objects.latest('pk').pk}/rename/"
    assert pages.act(rename, name="Family") == "It is now called Family."
    assert outsider.post(rename, {"name": "Mine"}).status_code == 404
    assert sorted(map(str, Calendar.objects.all())) == ["Family", "export.ics"]
