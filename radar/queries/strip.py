from personal.models import Person
from personal.rules.times import wall_clock
from radar.models import ContextFact
from radar.queries.context import lasting_facts, occurrences
from radar.rules.circumstances import MEETING_OVER, Situation
from radar.rules.context import Key
from radar.rules.meetings import Interval, stretches
from radar.rules.routine import quiet_periods
from radar.rules.strip import Strip, clipped, whole_day, without

# A runaway script must not make the inbox slow for the rest of the day.
ARRIVALS_DRAWN = 2000


def strip_of(person: Person, situation: Situation) -> Strip:
    """Today as it was and as it is planned. What the person declared outranks the rest here too."""
    now, circumstances = situation.now, situation.circumstances
    zone = circumstances.zone
    today = now.astimezone(zone).date()
    day = whole_day(today, zone)
    facts = list(lasting_facts(person, day.start))

    def while_it_was(key: Key, value: str, *, declared: bool = False) -> list[Interval]:
        return [
            _span(fact, day)
            for fact in facts
            if (fact.key, fact.value) == (key, value) and (fact.source_id is None or not declared)
        ]

    quiet = [*quiet_periods(circumstances.quiet_hours, zone, now), *while_it_was(Key.DO_NOT_DISTURB, "on")]
    lifted = while_it_was(Key.DO_NOT_DISTURB, "off", declared=True)
    arrivals = person.items.filter(received_at__gte=day.start, received_at__lt=day.end)
    times = arrivals.order_by("-received_at").values_list("received_at", flat=True)
    latest = list(times[: ARRIVALS_DRAWN + 1])
    return Strip(
        now=now,
        zone=zone,
        meetings=clipped(_meetings(person, facts, day), day),
        focus=clipped(stretches(while_it_was(Key.FOCUS_MODE, "blockers_only")), day),
        quiet=clipped(without(stretches(quiet), lifted), day),
        digests=[wall_clock(today, at, zone) for at in circumstances.digest_times],
        arrivals=sorted(latest[:ARRIVALS_DRAWN]),
        more_arrivals=len(latest) > ARRIVALS_DRAWN,
    )


def _meetings(person: Person, facts: list[ContextFact], day: Interval) -> list[Interval]:
    """From calendars and reports, each without the time for which the person said that it was over."""
    said_free = [fact for fact in facts if fact.source_id is None and fact.value == "free"]
    free_of_all = [_span(said, day) for said in said_free if said.ref != MEETING_OVER]
    attended = []
    for meeting in occurrences(person, day.start, day.end):
        attended += without([meeting], [_span(said, day) for said in said_free if said.ends_meeting(meeting)])
    for report in (fact for fact in facts if fact.value == "in_meeting"):
        over = [_span(said, day) for said in said_free if said.ends_report(report)]
        attended += without([_span(report, day)], over)
    return without(stretches(attended), free_of_all)


def _span(fact: ContextFact, day: Interval) -> Interval:
    return Interval(fact.at, fact.until or day.end)
