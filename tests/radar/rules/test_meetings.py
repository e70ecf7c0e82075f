from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radar.rules.intervals import Interval, busy_until, stretches


def at(minute):
    return datetime(2026, 3, 2, tzinfo=UTC) + timedelta(minutes=minute)


def spans(*pairs):
    return [Interval(at(start), at(end)) for start, end in pairs]


@pytest.mark.parametrize(
    ("meetings", "merged"),
    [
        pytest.param([], [], id="none"),
        pytest.param([(60, 90), (0, 30)], [(0, 30), (60, 90)], id="out of order"),
        pytest.param([(0, 60), (10, 20), (62, 70)], [(0, 70)], id="one inside another"),
        pytest.param([(0, 30), (34.99, 60)], [(0, 60)], id="under five minutes apart"),
        pytest.param([(0, 30), (35, 60)], [(0, 30), (35, 60)], id="five minutes apart"),
        pytest.param([(0, 30), (34, 34), (38, 60)], [(0, 30), (38, 60)], id="an instant in a break"),
    ],
)
def test_stretches(meetings, merged):
    assert stretches(spans(*meetings)) == spans(*merged)


@pytest.mark.parametrize(("minute", "until"), [(-1, None), (0, at(60)), (31, at(60)), (60, None)])
def test_a_stretch_includes_its_start_and_its_short_gaps_but_not_its_end(minute, until):
    assert busy_until(spans((0, 30), (33, 60)), at(minute)) == until


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 120), st.integers(1, 20)), min_size=1, max_size=8))
def test_busy_until_is_the_start_of_the_first_real_break(meetings):
    taken = {minute for start, length in meetings for minute in range(start, start + length)}
    now = meetings[0][0]
    first_break = next(m for m in range(now, 150) if taken.isdisjoint(range(m, m + 5)))
    assert busy_until(spans(*((s, s + length) for s, length in meetings)), at(now)) == at(first_break)
