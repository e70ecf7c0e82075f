import io
import json

import pytest
from django.core.management import CommandError, call_command

from tests.needs import shared_data
from tests.radar.calendars.ical_files import calendar, event
from tests.radar.files import UNREADABLE, entry, meeting, rss


def run(*arguments):
    call_command(*map(str, arguments), stdout=(output := io.StringIO()))
    return output.getvalue()


@pytest.mark.slow
def test_calendar_says_whether_and_until_when_one_is_busy(site):
    site.serve(calendar(meeting(), event("DTSTART:20261016T090000", "DURATION:PT1H")))
    asked = "calendar", site.url(), "--timezone", "Europe/Lisbon", "--at"
    assert run(*asked, "2026-10-15T15:00").splitlines() == [
        "At Thu 2026-10-15 15:00 (Europe/Lisbon): busy until Thu 2026-10-15 16:30.",
        "Next busy:",
        "  Fri 2026-10-16 09:00 to Fri 2026-10-16 10:00",
    ]
    busy, free = (json.loads(run(*asked, at, "--json")) for at in ("2026-10-15T14:00Z", "2026-10-15T15:30Z"))
    assert busy == {"busy": True, "busy_until": "2026-10-15T15:30:00Z"}
    assert free == {"busy": False, "busy_until": None}


def test_calendar_takes_the_persons_settings(site, time):
    declined = meeting("1430", "1500", "ATTENDEE;PARTSTAT=DECLINED:mailto:ada@example.org")
    site.serve(calendar(meeting("1400", "1530", "STATUS:TENTATIVE"), declined))
    assert ": free." in run("calendar", site.url(), "--tentative-is-free", "--email", "ada@example.org")


def test_calendar_never_calls_a_gap_in_a_partial_reading_free(site, time, capsys):
    site.serve(calendar(UNREADABLE))
    with pytest.raises(CommandError, match="count as unknown"):
        call_command("calendar", site.url(), "--json")
    answer = json.loads(capsys.readouterr().out)
    assert (answer["busy"], len(answer["faults"])) == (None, 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["calendar", "missing.ics"], "No such file"),
        (["feed", "."], "directory"),
        (["feed", __file__], "isn't an RSS"),
        (["calendar", __file__, "--timezone", "Mars"], "IANA"),
        (["calendar", __file__, "--at", "noon"], "Give a time"),
    ],
)
def test_bad_input_is_a_plain_error(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        run(*arguments)


@pytest.mark.slow
def test_feed_gives_each_public_file_its_expected_result():
    folder = shared_data("feeds")
    for expected in json.loads((folder / "expected.json").read_bytes()):
        found = json.loads(run("feed", folder / expected["file"], "--json"))
        if entries := found.get("entries"):
            result = {
                "entries": len(entries),
                "first_title": entries[0]["title"],
                "first_link": entries[0]["url"],
            }
        else:
            result = {"feeds": len(found["feeds"])}
        assert {"file": expected["file"], **result} == expected


def test_feed_prints_under_an_ascii_locale_and_needs_no_database(fresh, site):
    site.serve(rss(entry("Café 日", "<link>/1</link>")))
    fresh.env.update(LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0", PYTHONIOENCODING="ascii")
    printed = fresh.run("feed", site.url()).stdout
    assert printed.splitlines() == ["Entries in News: 1", r"- Caf\xe9 \u65e5", f"  {site.url('/1')}"]
    assert not list(fresh.data_dir.glob("*.sqlite*"))
