import re
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from django.conf import settings

from personal.rules.times import on_the_clock
from tests.clients import Api, Pages
from tests.factories import PersonFactory


@pytest.mark.parametrize(
    ("zone", "moment", "said"),
    [
        ("Europe/London", "2026-10-24T23:59Z", "00:59"),
        ("Europe/London", "2026-10-25T00:00Z", "01:00 BST"),
        ("Europe/London", "2026-10-25T01:59Z", "01:59 GMT"),
        ("Europe/London", "2026-10-25T02:00Z", "02:00"),
        ("Europe/London", "2026-03-29T01:00Z", "02:00"),
        ("America/Santiago", "2026-04-05T03:30Z", "23:30 UTC-0400"),
        ("Europe/Moscow", "2014-10-25T21:30Z", "01:30 UTC+0400"),
    ],
)
def test_only_a_time_that_comes_twice_names_its_zone(zone, moment, said):
    assert on_the_clock(datetime.fromisoformat(moment), ZoneInfo(zone)) == said


def test_each_page_says_which_hour_it_means(db, time):
    time.go("00:40", day=25)
    person = PersonFactory(timezone="Europe/London", admin=True)
    pages, agent = Pages(person), Api(person=person)
    item = agent.submit(acts_within="30m")
    agent.plan()

    assert "01:10 GMT" in pages.text("/inbox/")
    plans = "/admin/personal/plan/"
    audit = [
        f"/admin/radar/decision/{person.items.get().pk}/change/",
        f"{plans}{person.plans.get().pk}/change/",
    ]
    for path in ("/inbox/", f"/items/{item['id']}/", "/history/", "/admin/radar/decision/", plans, *audit):
        words = re.sub(r"<svg.*?</svg>|<[^>]*>", " ", pages.text(path), flags=re.DOTALL)
        zones = re.findall(r"(?<![:\d])01:\d\d(?::\d\d)? ?(\w*)", words)
        assert zones, path
        assert set(zones) <= {"BST", "GMT"}, path


def test_no_template_tells_the_time_with_djangos_filters():
    templates = Path(settings.TEMPLATES[0]["DIRS"][0]).rglob("*.html")
    assert [path.name for path in templates if re.search(r'\|(time|date):"[^"]*H:i', path.read_text())] == []
