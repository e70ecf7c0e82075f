"""The policy benchmark's workload, its measures, and what must hold at any scale."""

from collections import Counter
from dataclasses import replace

import pytest

from tests.benchmarks.policy import AT_ONCE, TACTFUL, measure
from tests.benchmarks.working_week import (
    DEADLINES,
    HOUR,
    MINUTE,
    MONDAY,
    Arrival,
    Score,
    Week,
    make_week,
    score,
    three_batches,
)


def test_the_workload_is_the_stated_one():
    week = make_week(0, days=500)
    assert sum(each.is_question for each in week.arrivals) == 10 * 500
    week = replace(week, arrivals=[each for each in week.arrivals if not each.is_question])
    count = len(week.arrivals)
    within = Counter(each.deadline and each.deadline - each.at for each in week.arrivals)
    busy = Counter()
    for start, end in week.meetings:
        busy[start.date()] += (end - start) / HOUR

    assert (count, len(busy), set(busy.values())) == (60 * 500, 500, {5})
    assert {key: 100 * n / count for key, n in within.items()} == pytest.approx(DEADLINES, abs=1)
    assert sum(each.non_interruptive for each in week.arrivals) / count == pytest.approx(0.1, abs=0.01)
    assert sum(8 <= each.at.hour < 18 for each in week.arrivals) / count == pytest.approx(0.9, abs=0.01)
    assert sum(each.may_interrupt for each in week.arrivals) / within[15 * MINUTE] == pytest.approx(
        0.4, abs=0.04
    )


def test_the_measures_catch_a_tactless_policy():
    night = Arrival(MONDAY + 2 * HOUR, MONDAY + 3 * HOUR)
    served_by_a_break = Arrival(MONDAY + 10 * HOUR, MONDAY + 11 * HOUR)
    in_time = Arrival(MONDAY + 12 * HOUR, MONDAY + 16 * HOUR)
    week = Week(1, [(MONDAY + 9 * HOUR, MONDAY + 10.5 * HOUR)], [night, served_by_a_break, in_time])

    assert score(week, three_batches(week)) == Score(
        nudges=2, in_meetings=1, in_meetings_ungranted=1, with_deadline=3, in_time=1, late_despite_break=1
    )


@pytest.mark.slow
def test_a_replayed_day_keeps_the_invariants(db):
    totals = measure([make_week(1, days=1)])
    ours = totals[TACTFUL]

    assert (ours.in_meetings_ungranted, ours.late_despite_break, ours.never_told) == (0, 0, 0)
    assert 0 < ours.nudges < totals[AT_ONCE].nudges / 2
