"""Watches, bridges and resolution, from the forms and the API to the decision."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radar.data.integrity import damage
from radar.models import Bridge, Decision, HumanReceipt, InboxState, Watch
from tests.clients import Api, error
from tests.needs import shared_data

CLAIM = {"claim_text": "P1 is safe.", "claim_scope": "P1, partial synchrony", "claim_relation": "weakens"}
BRIDGE = {"relation": "weakens", "tracked_scope": "P1, partial synchrony", "argument": "Same model."}
RESULT = {"scope": "consensus", "claim_scope": "P1", "title": "A result", "acts_within": "1h"}
TRIAL = {
    "text": "The new index halves query time when the cache is warm. Cold starts were not measured.",
    "units": [
        {"id": "q", "quote": "when the cache is warm", "role": "qualifier"},
        {"id": "c", "quote": "The new index halves query time", "role": "claim", "depends_on": ["q"]},
    ],
    "renderings": [
        {"level": "GLANCE", "text": "The new index halves query time.", "units": ["c", "q"]},
        {
            "level": "brief",
            "text": "The new index halves query time when the cache is warm.",
            "units": ["c", "q"],
        },
    ],
}


def write_watch(pages, scope, **terms):
    pages.act("/watches/new/", **{"scope": scope, "need": "triage", **terms})
    return Watch.objects.get(person=pages.person, scope=scope, removed_at=None)


@pytest.fixture
def tracking(pages):
    return write_watch(pages, "consensus", **CLAIM)


def test_the_narrowest_watch_judges_with_no_fall_back(agent, pages):
    write_watch(pages, "work", require="deploy")
    withheld = agent.submit(scope="work:ci", acts_within="1m")
    assert (withheld["status"], withheld["resolution"], withheld["mode"]) == ("WITHDRAWN", None, None)
    assert agent.submit(scope="workshop")["status"] == "PENDING"


def test_a_revision_records_the_version_of_the_watch_that_judged_it(agent, pages):
    watch = write_watch(pages, "work", exclude="disk")
    item = agent.submit(scope="work")
    assert "which your watch excludes" in pages.act(f"/items/{item['id']}/reopen/")

    pages.act(f"/watches/{watch.pk}/", scope="work", need="triage", exclude="", seen=1)
    pages.act(f"/items/{item['id']}/reopen/")
    assert [(row.watch_id, row.watch_revision) for row in Decision.objects.get().revisions()] == [
        (watch.pk, 1),
        (watch.pk, 2),
    ]


def test_without_any_watch_everything_is_withheld(agent, pages):
    pages.act(f"/watches/{Watch.objects.get().pk}/remove/")
    assert agent.submit()["reasons"][0]["ref"] == "no-watch"
    assert [row.trigger for row in Watch.objects.get().revisions()] == ["written", "removed"]


def test_a_default_deadline_is_for_items_that_bring_none(agent, pages):
    write_watch(pages, "ops", default_deadline="30m")
    assert agent.submit(scope="ops")["acts_by"] == "2026-10-15T15:10:00Z"
    assert agent.submit(scope="ops", acts_within="1d")["acts_by"] == "2026-10-16T14:40:00Z"


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ({"scope": "*"}, "already have a watch"),
        ({"scope": "a", "claim_text": "It is safe."}, "under which conditions the claim"),
    ],
)
def test_a_bad_watch_is_explained(pages, terms, message):
    assert message in pages.post("/watches/new/", {"need": "triage", **terms}).text
    assert Watch.objects.count() == 1


def test_a_stale_watch_form_is_turned_back(pages, tracking):
    pages.act(f"/watches/{tracking.pk}/", scope="consensus", need="decide", seen=1)
    stale = pages.post(f"/watches/{tracking.pk}/", {"scope": "a", "need": "triage", "seen": 1})
    assert "changed after the page" in stale.text
    kept = {name: stale.context["form"][name].value() for name in ("scope", "need", "seen")}
    assert "Saved your watch on a" in pages.act(f"/watches/{tracking.pk}/", **kept)


def test_back_to_a_removed_watch_says_so(pages, outsider, tracking):
    page = f"/watches/{tracking.pk}/"
    pages.act(f"{page}remove/")
    assert "has been removed" in pages.get(page, follow=True).text
    assert outsider.get(page).status_code == 404


def test_a_rule_s_bridge_counts_with_the_item_or_later(monitor, tracking):
    assert monitor.submit(**RESULT, bridge=BRIDGE)["mode"] == "NOW"
    item = monitor.submit(**RESULT)
    assert monitor.read(item)["tracked_claim"]["claim_scope"] == BRIDGE["tracked_scope"]
    monitor.created(f"items/{item['id']}/bridge/", BRIDGE)
    assert monitor.chain(item) == ["submitted PENDING/AVAILABLE", "bridge_settled PENDING/NOW"]


@pytest.mark.parametrize(
    ("act", "relation", "outcome"),
    [
        ("confirm", "weakens", "PENDING/NOW"),
        ("confirm", "supports", "WITHDRAWN/None"),
        ("refuse", "weakens", "PENDING/AVAILABLE"),
    ],
)
def test_a_model_s_bridge_waits_for_the_person(agent, pages, outsider, tracking, act, relation, outcome):
    item = agent.submit(**RESULT)
    sent = {**BRIDGE, "relation": relation}
    assert agent.created(f"items/{item['id']}/bridge/", sent)["bridge"] == "proposed"
    assert agent.post(f"items/{item['id']}/bridge/", sent).status_code == 200
    assert "relation not established" in pages.text("/inbox/")
    review = pages.text("/review/")
    assert "A result" in review
    assert "nearly full" not in review

    path = f"/bridges/{Bridge.objects.get().pk}/{act}/"
    assert outsider.post(path).status_code == 404
    pages.act(path)
    assert "has been settled" in pages.act(path)
    assert agent.chain(item) == ["submitted PENDING/AVAILABLE", f"bridge_settled {outcome}"]
    assert "A result" not in pages.text("/review/")


def test_the_person_s_own_bridge_counts(agent, pages, tracking):
    item = agent.submit(**RESULT)
    pages.act(f"/items/{item['id']}/bridge/", relation="weakens", argument="I read it.")
    assert agent.read(item)["mode"] == "NOW"


@pytest.mark.parametrize(("relation", "done"), [("weakens", False), ("unrelated", True)])
def test_their_bridge_settles_an_item_that_its_form_delivered(agent, pages, tracking, relation, done):
    item = agent.submit(**RESULT)
    pages.get(f"/items/{item['id']}/")
    assert "is settled" in pages.act(f"/items/{item['id']}/bridge/", relation=relation, argument="I read it.")
    settled = agent.read(item)
    assert (settled["status"], settled["trigger"], settled["done"]) == ("DELIVERED", "bridge_settled", done)
    assert "relation-not-established" not in [reason["ref"] for reason in settled["reasons"]]
    assert list(damage()) == []


def test_a_bridge_needs_a_tracked_claim_and_leave_to_read(agent, monitor, outsider, tracking):
    assert error(agent.post(f"items/{agent.submit()['id']}/bridge/", BRIDGE))[:2] == (409, "NO_TRACKED_CLAIM")
    path = f"items/{monitor.submit(**RESULT)['id']}/bridge/"
    assert error(agent.post(path, BRIDGE))[0] == 404
    assert error(Api(person=outsider.person, trusted=True).post(path, BRIDGE))[0] == 404


def test_an_unresolved_item_is_never_pushed(monitor, person, tracking, time):
    model = Api(person=person, permissions=["submit", "interrupt", "read"])
    flawed = st.sampled_from([None, {**BRIDGE, "argument": " "}, {**BRIDGE, "tracked_scope": "P2"}])
    minutes = iter(range(1, 10_000, 17))

    @settings(max_examples=60)
    @given(
        sender=st.tuples(st.just(model), flawed | st.just(BRIDGE)) | st.tuples(st.just(monitor), flawed),
        within=st.sampled_from([None, "1s", "15m", "2h", "3d"]),
        key=st.sampled_from([None, "same"]),
        flags=st.fixed_dictionaries(
            {"non_interruptive": st.booleans(), "delay_exceeds_interruption": st.booleans()}
        ),
        state=st.sampled_from(["free", "in_meeting", "unknown"]),
    )
    def never_pushed(sender, within, key, flags, state):
        days, minute = divmod(next(minutes), 1440)
        time.go(f"{minute // 60:02}:{minute % 60:02}", day=16 + days)
        monitor.report(state)
        sender[0].post(
            "items/", {**RESULT, **flags, "text": "x", "acts_within": within, "key": key, "bridge": sender[1]}
        )
        assert set(Decision.history.values_list("mode", flat=True)) == {"AVAILABLE"}
        assert set(InboxState.objects.values_list("tray", flat=True)) <= {"available", "lapsed", "withdrawn"}
        assert not InboxState.objects.exclude(asking_since=None).exists()

    never_pushed()


@pytest.mark.parametrize(
    ("need", "resolution"), [("triage", "BRIEF"), ("decide", "BRIEF"), ("safety_claim", "SOURCE")]
)
def test_the_need_sets_the_floor_and_urgency_does_not(monitor, pages, need, resolution):
    write_watch(pages, "work", need=need)
    for urgency in [{}, {"acts_within": "1s", "delay_exceeds_interruption": True}]:
        assert monitor.submit(**TRIAL, scope="work", **urgency)["resolution"] == resolution


def test_the_item_s_page_shows_each_level_tried_and_the_full_text(agent, pages):
    item = agent.submit(**TRIAL, title="Index trial", acts_within="1m")
    assert "Cold starts" not in pages.text("/inbox/")
    page = pages.text(f"/items/{item['id']}/")
    assert "Wording failed." in page
    assert ">when the cache is warm</mark>. Cold starts were not measured." in page
    assert sorted(HumanReceipt.objects.values_list("resolution", flat=True)) == ["BRIEF", "SOURCE"]


def test_every_wording_case_comes_out_right_through_the_api(agent):
    for case in json.loads(shared_data("wording-cases.json").read_text(encoding="utf-8")):
        item = agent.submit(case["text"], units=case["units"], renderings=case["renderings"])
        assert item["resolution"] == case["expect"], case["name"]


def test_another_person_s_watch_is_not_found(outsider, tracking):
    assert outsider.get(f"/watches/{tracking.pk}/").status_code == 404
    assert outsider.post(f"/watches/{tracking.pk}/", {"scope": "a", "need": "triage"}).status_code == 404
    assert outsider.post(f"/watches/{tracking.pk}/remove/").status_code == 404
    assert "P1 is safe" not in outsider.text("/watches/")
