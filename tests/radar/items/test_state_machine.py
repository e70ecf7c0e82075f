"""Whatever happens, in whatever order, the promises about revisions and receipts hold."""

from datetime import timedelta

import pytest
import time_machine
from django.db import transaction
from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from radar.clock import Clock
from radar.data.integrity import damage
from radar.models import Decision, HumanReceipt, Item
from tests.clients import Api, Pages
from tests.conftest import Time
from tests.factories import PersonFactory

SHORTENED = {
    "units": [{"id": "c", "quote": "The disk is nearly full", "role": "claim"}],
    "renderings": [{"level": "BRIEF", "text": "The disk is nearly full.", "units": ["c"]}],
}
FACTS = [
    *(("calendar_state", value) for value in ("in_meeting", "in_meeting", "free", "unknown")),
    *(("do_not_disturb", value) for value in ("on", "off")),
]
BUTTONS = ["focus/", "focus/end/", "do-not-disturb/", "do-not-disturb/end/", "meeting/end/"]
MINUTES = st.sampled_from([1, 10, 45, 140, 900])


class Day(RuleBasedStateMachine):
    items = Bundle("items")

    def __init__(self):
        super().__init__()
        self.travel = time_machine.travel(Time.at("14:40"), tick=False)
        self.traveller = self.travel.start()
        self.savepoint = transaction.savepoint()
        person = PersonFactory()
        self.source, self.pages, self.clock = Api(person=person, trusted=True), Pages(person), Clock()
        self.history = {}

    @rule(
        target=items,
        within=st.none() | MINUTES,
        key=st.sampled_from([None, None, "a", "b"]),
        muted=st.sampled_from([False, False, True]),
        interrupts=st.booleans(),
        extra=st.sampled_from([{}, SHORTENED, {"valid_until": "2026-10-15T17:00Z"}]),
    )
    def submit(self, within, key, muted, interrupts, extra):
        body = {
            "text": "The disk is nearly full. It holds the backups.",
            "key": key,
            "acts_within": within and f"{within}m",
            "non_interruptive": muted,
            "delay_exceeds_interruption": interrupts,
            **extra,
        }
        return self.source.post("items/", body).json()["id"]

    @rule(fact=st.sampled_from(FACTS), minutes=MINUTES)
    def report(self, fact, minutes):
        self.source.report(fact[1], timezone.now() + timedelta(minutes=minutes), key=fact[0])

    @rule(button=st.sampled_from(BUTTONS), lasts=st.sampled_from(["", "30m"]))
    def press(self, button, lasts):
        self.pages.act(f"/status/{button}", lasts=lasts)

    @rule(minutes=MINUTES, clock_runs=st.booleans())
    def wait(self, minutes, clock_runs):
        self.traveller.shift(timedelta(minutes=minutes))
        if clock_runs:
            self.clock.tick()

    @rule()
    def open_the_inbox(self):
        self.pages.text("/inbox/")

    @rule(item=items)
    def open_an_item(self, item):
        self.pages.text(f"/items/{item}/")

    @rule(item=items)
    def withdraw(self, item):
        assert self.source.post(f"items/{item}/withdraw/").status_code == 200

    @invariant()
    def revisions_never_change_have_no_gaps_and_keep_their_resolution(self):
        history = {}
        for row in Decision.history.order_by("revision").values():
            history.setdefault(row["item_id"], []).append(row)
        for item, before in self.history.items():
            assert history[item][: len(before)] == before
        for rows in history.values():
            assert [row["revision"] for row in rows] == list(range(1, len(rows) + 1))
            assert len({row["resolution"] for row in rows}) == 1
            assert all(row["status"] == "PENDING" for row in rows[:-1])
        self.history = history

    @invariant()
    def delivered_always_has_a_human_receipt(self):
        assert not Decision.objects.filter(status="DELIVERED").exclude(
            item__in=HumanReceipt.objects.values("item")
        )

    def teardown(self):
        try:
            # Whatever the person left switched on, a day of digests gets everything out of waiting.
            for _ in range(3):
                self.wait(900, clock_runs=True)
            trays = set(
                Item.objects.filter(non_interruptive=False).values_list("inbox_state__tray", flat=True)
            )
            assert trays <= {"due", "shown", "missed", "withdrawn", "withheld"}
            assert list(damage()) == []
        finally:
            transaction.savepoint_rollback(self.savepoint)
            self.travel.stop()


@pytest.mark.django_db
@pytest.mark.parametrize("days", [12])
def test_any_day(days):
    run_state_machine_as_test(Day, settings=settings(max_examples=days, stateful_step_count=30))
