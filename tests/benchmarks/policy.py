"""The timing policy beside two simpler ones: `python -m tests.benchmarks.policy [--weeks N] [--seed S]`.

It is a simulation, and says nothing about benefit to a person. It exits with 1 if a target is missed.
"""

import argparse
import os
import sys
from statistics import median, quantiles

import django
from django.db import transaction

from config import demo
from tests.benchmarks.working_week import Score, make_week, notify_at_once, score, three_batches, within_reach

TACTFUL, AT_ONCE, BATCHES = "Tactful", "notify at once", "three batches a day"


def measure(weeks):
    # Models can be imported only once Django is set up.
    from tests.benchmarks.replay import replay

    totals = dict.fromkeys([TACTFUL, AT_ONCE, BATCHES], Score())
    for number, week in enumerate(weeks):
        with transaction.atomic():
            totals[TACTFUL] += score(week, replay(week, f"person{number}"))
        totals[AT_ONCE] += score(week, notify_at_once(week))
        totals[BATCHES] += score(week, three_batches(week))
    return totals


def targets(totals):
    ours, share = totals[TACTFUL], totals[TACTFUL].nudges / totals[AT_ONCE].nudges
    ungranted, late, in_time = (
        ours.in_meetings_ungranted,
        ours.late_despite_break,
        ours.in_time / ours.with_deadline,
    )
    return {
        f"no nudge in a meeting without a granted interrupt: {ungranted}": ungranted == 0,
        f"none late where a known break would have served: {late}": late == 0,
        f"at least 90% in time: {in_time:.1%} ({ours.in_time} of {ours.with_deadline})": in_time >= 0.9,
        f"at most a quarter of the nudges of {AT_ONCE}: {share:.1%}": share <= 0.25,
    }


def report(totals, days):
    headings = ("nudges", "a working day", "in meetings", "in quiet hours", "told in time")
    print(f"{'':20}" + "".join(f"{heading:>16}" for heading in headings))
    for name, total in totals.items():
        print(
            f"{name:20}{total.nudges:16}{total.nudges / days:16.1f}{total.in_meetings:16}"
            f"{total.in_quiet_hours:16}{total.in_time / total.with_deadline:16.1%}"
        )
    print()
    for name, total in totals.items():
        for when, waits in (("free", total.waits_when_free), ("busy", total.waits_when_busy)):
            print(
                f"{name}: {len(waits)} questions asked while {when} wait a median {median(waits):.0f} s, "
                f"95% at most {quantiles(waits, n=20)[-1]:.0f} s, and the longest {max(waits):.0f} s"
            )
    print()
    for target, reached in targets(totals).items():
        print("reached" if reached else "MISSED ", target)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weeks", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0, help="of the first week; the others count on from it")
    options = parser.parse_args()

    os.environ["DJANGO_SETTINGS_MODULE"] = demo.SETTINGS
    django.setup()
    from config.database import prepare_database

    prepare_database(create=True)
    weeks = [make_week(options.seed + number) for number in range(options.weeks)]
    totals = measure(weeks)
    report(totals, sum(week.days for week in weeks))
    print()
    for share in (0.9, 0.8):
        reach = within_reach(make_week(seed, in_working_hours=share) for seed in range(500))
        print(f"within reach over 500 weeks, with {share:.0%} arriving in working hours: {reach:.1%}")
    sys.exit(not all(targets(totals).values()))


if __name__ == "__main__":
    main()
