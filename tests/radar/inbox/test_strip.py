from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from radar.inbox.strip import Band, Strip, without
from radar.rules.intervals import Interval, whole_day

MIDNIGHT = datetime(2026, 10, 15, tzinfo=UTC)


def at(hours):
    return MIDNIGHT + timedelta(hours=hours)


def strip(now=13, **fields):
    nothing = {name: [] for name in ("meetings", "focus", "quiet", "digests", "arrivals")}
    return Strip(now=at(now), zone=ZoneInfo("UTC"), **{**nothing, **fields})


def test_it_shows_the_working_day_and_cuts_quiet_hours_to_fit():
    day = strip(meetings=[Interval(at(9), at(10.5))], quiet=[Interval(at(0), at(8.5))])

    assert day.bands == [Band("quiet", 0, 5), Band("meeting", 10, 15)]
    assert day.present.x == 50
    assert [(point.at.hour, point.x) for point in day.hours] == [(h, (h - 8) * 10) for h in range(9, 18, 2)]


def test_it_grows_to_take_in_the_night_but_never_another_day():
    assert strip(now=23.5, arrivals=[at(0.25)]).span == Interval(at(0), at(24))


def test_a_burst_of_arrivals_shares_a_dot():
    assert strip(arrivals=[at(9 + n / 10_000) for n in range(500)] + [at(12)]).dots == [10, 40]


def test_a_digests_label_gives_way_to_now():
    day = strip(digests=[at(9), at(12), at(13.25)])
    assert [point.room for point in day.digest_points] == ["always", "wide", "never"]


def test_a_day_is_longer_when_the_clocks_go_back():
    day = whole_day(date(2026, 10, 25), ZoneInfo("Europe/Lisbon"))
    assert day.end - day.start == timedelta(hours=25)


spans = st.lists(st.tuples(st.integers(0, 24), st.integers(1, 6)), max_size=4).map(
    lambda pairs: [Interval(at(start), at(start + length)) for start, length in pairs]
)


@given(spans, spans, st.integers(0, 30))
def test_what_is_left_covers_just_the_instants_outside_every_hole(intervals, holes, hour):
    def covers(some):
        return any(each.start <= at(hour) < each.end for each in some)

    assert covers(without(intervals, holes)) == (covers(intervals) and not covers(holes))
