import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from personal.rules.display.html import to_html
from radar.models import Item
from tests.clients import Api, error
from tests.factories import PersonFactory
from tests.needs import ROOT

HOOK = "/hooks/alertmanager/"


def alert(fingerprint="c6eadffa33fcdf37", severity="warning", **fields):
    return {
        "status": "firing",
        "labels": {"alertname": "DiskFull", "instance": "db-1", "severity": severity},
        "annotations": {"summary": "The disk is nearly full", "description": "It is at 93%."},
        "startsAt": "2026-10-15T14:30:00.123456789Z",
        "endsAt": "0001-01-01T00:00:00Z",
        "generatorURL": "http://prometheus.example/graph?g0.expr=up",
        "fingerprint": fingerprint,
        **fields,
    }


def send(sender, *alerts, **fields):
    response = sender.client.post(HOOK, {"version": "4", "alerts": alerts, **fields}, "application/json")
    assert response.status_code == 200, response.json()
    return response.json()


def states():
    return [(item.decision.status, bool(item.inbox_state.cleared_at)) for item in Item.objects.order_by("pk")]


def test_an_alert_becomes_an_item(monitor):
    assert send(monitor, alert()) == {"created": 1, "known": 0, "skipped": 0}

    item = Item.objects.get()
    assert (item.title, item.url) == ("The disk is nearly full", "http://prometheus.example/graph?g0.expr=up")
    assert item.key == "c6eadffa33fcdf37@2026-10-15T14:30:00.123456Z"
    assert item.text.startswith("It is at 93%.\n\nalertname: DiskFull\ninstance: db-1\n")


@pytest.mark.parametrize(
    ("severity", "deadline", "interrupts"),
    [("Critical", "14:55", True), ("warning", "15:40", False), ("info", None, False), (None, None, False)],
)
def test_the_severity_sets_the_deadline(monitor, time, severity, deadline, interrupts):
    send(monitor, alert(severity=severity))
    item = Item.objects.get()
    assert (item.acts_by, item.delay_exceeds_interruption) == (deadline and time.at(deadline), interrupts)


def test_a_repeat_is_a_retry_however_late_or_changed(monitor, pages, time):
    send(monitor, alert())
    pages.text("/inbox/")
    time.go("14:40", day=17)

    again = alert(
        annotations={"description": "It is at 95%."}, startsAt="2026-10-15T16:30:00.123456789+02:00"
    )
    assert send(monitor, again, again) == {"created": 0, "known": 2, "skipped": 0}


def test_resolving_withdraws_and_firing_again_is_new(monitor):
    send(monitor, alert())
    send(monitor, alert(status="resolved"), alert(startsAt="2026-10-15T14:39:00Z"))
    assert states() == [("WITHDRAWN", True), ("PENDING", False)]


def test_at_the_limit_resolutions_still_count_and_make_room(monitor, settings):
    settings.MAX_OPEN_ITEMS = "2"
    send(monitor, alert("over"), alert("again"))
    group = [
        alert("over", status="resolved", endsAt="2026-10-15T14:35:00Z"),
        alert("again", startsAt="2026-10-15T14:39:00Z"),
    ]

    assert monitor.client.post(HOOK, {"alerts": group}, "application/json").status_code == 409
    # The firing that was refused hasn't cleared the one before it, which is all that tells of the fault.
    assert states() == [("WITHDRAWN", True), ("PENDING", False)]

    send(monitor, *group)
    assert states() == [("WITHDRAWN", True), ("WITHDRAWN", True), ("PENDING", False)]


def test_one_that_was_shown_is_marked_cleared(monitor, pages):
    send(monitor, alert(severity="critical"))
    pages.text("/inbox/")
    send(monitor, alert(status="resolved"))
    assert states() == [("DELIVERED", True)]


def test_one_first_heard_of_as_resolved_is_kept_but_never_asks(monitor):
    send(monitor, alert(severity="critical", status="resolved"))
    send(monitor, alert(severity="critical"))
    assert states() == [("WITHDRAWN", True)]
    assert Item.objects.get().inbox_state.asking_since is None


def test_one_with_no_start_can_still_fire_again(monitor):
    for status in ("firing", "firing", "resolved", "resolved", "firing"):
        send(monitor, {"status": status, "labels": {"alertname": "Down"}})
    assert states() == [("WITHDRAWN", True), ("PENDING", False)]


def test_another_persons_monitor_resolves_nothing(monitor):
    send(monitor, alert())
    send(Api(person=PersonFactory(), trusted=True), alert(status="resolved"))
    assert states()[0] == ("PENDING", False)


def test_without_a_summary_it_is_named_by_its_labels_which_stay_text(monitor):
    labels = {"alertname": "DiskFull", "instance": "db-1", "path": "*a*\n\n[x](https://a.example)"}
    send(monitor, alert(labels=labels, annotations=None))

    item = Item.objects.get()
    assert item.title == "DiskFull on db-1"
    assert "path: *a* [x](<a " in to_html(item.text, item.style)


def test_grafanas_values_and_links_are_kept(monitor):
    body = {
        "orgId": 1,
        "alerts": [alert(values={"B": 44.5}, panelURL="https://g.example/d/1", silenceURL="")],
    }
    assert monitor.client.put(HOOK.rstrip("/"), body, "application/json").status_code == 200

    item = Item.objects.get()
    shown = to_html(item.text, item.style)
    assert "value of B: 44.5" in shown
    assert 'Panel: <a href="https://g.example/d/1"' in shown


def test_a_group_larger_than_a_batch_arrives_whole(monitor):
    group = [alert(f"{number:016x}") for number in range(501)]
    assert send(monitor, *group)["created"] == Item.objects.count() == 501


def test_more_alerts_than_any_monitor_sends_are_refused(monitor):
    response = monitor.client.post(HOOK, {"alerts": [{}] * 30_001}, "application/json")
    assert error(response) == (413, "TOO_LARGE", "alerts")


def test_odd_alerts_arrive_and_lose_none_of_the_others(monitor):
    odd = [
        alert("1", annotations=dict.fromkeys(("summary", "description", *"abcde"), "x" * 200000)),
        alert("2", annotations={"summary": "a\0b", "description": "\ud800"}),
        alert("3", status="suppressed", generatorURL="/graph?g0.expr=up"),
        alert("4" * 300, labels=[], annotations="none", startsAt=7),
        {},
    ]
    assert send(monitor, alert(), *odd, None, alert("last")) == {"created": 7, "known": 0, "skipped": 1}
    assert states() == [("PENDING", False)] * 7
    assert Item.objects.get(key__startswith="2@").title == "a\ufffdb"
    assert "instance: db-1" in Item.objects.get(key__startswith="1@").text


def test_the_person_is_told_once_of_alerts_that_the_sender_left_out(monitor):
    for _ in range(2):
        send(monitor, alert(), truncatedAlerts=12, groupKey="{}:{}")
    assert "left 12 out" in Item.objects.get(title="Some alerts were left out").text


def test_overload_is_a_503_so_that_the_group_is_sent_again(monitor, settings):
    settings.RATE_LIMIT = "1/min"
    send(monitor, alert())
    response = monitor.client.post(HOOK, {"alerts": [alert("2")]}, "application/json")
    assert error(response) == (503, "RATE_LIMITED", None)
    assert int(response["Retry-After"]) > 0


def test_it_needs_a_token_the_permission_and_the_webhooks_json(person, pages, monitor):
    assert error(pages.post(HOOK, {"alerts": []}, "application/json"))[0] == 401
    unable = Api(person=person, permissions=["plan"])
    assert error(unable.client.post(HOOK, {"alerts": []}, "application/json"))[0] == 403
    assert error(monitor.client.post(HOOK, [], "application/json")) == (400, "MISSING_FIELD", "alerts")


NAMES = st.sampled_from([*alert(), "values", "panelURL", "summary", "description", "severity", "alertname"])
JSON = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(st.characters(), max_size=6),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(NAMES | st.text(max_size=2), inner, max_size=3)
    ),
    max_leaves=4,
)


@given(st.dictionaries(NAMES, JSON, max_size=4))
def test_any_object_is_taken_as_an_alert(monitor, fields):
    reply = send(monitor, alert() | fields)
    assert reply["created"] + reply["known"] == 1


def at(start, end=None, **fields):
    ended = {"status": "resolved", "endsAt": f"2026-10-15T{end}Z"} if end else {}
    return alert(startsAt=f"2026-10-15T{start}Z", **ended, **fields)


@pytest.mark.parametrize(
    ("sent", "still_open"),
    [
        pytest.param([at("14:00"), at("14:10", "14:20")], [], id="fired again unreported"),
        pytest.param([at("14:00"), at("14:20", "14:20")], [], id="its start is its end"),
        pytest.param([at("14:00"), at("14:10")], ["14:10"], id="a newer firing"),
        pytest.param([at("14:00"), at("14:10"), at("14:00")], ["14:10"], id="a late repeat"),
        pytest.param([at("14:00"), at("14:10"), at("14:00", "14:05")], ["14:10"], id="a late resolution"),
        pytest.param([at("14:10"), at("14:05", "14:05")], ["14:10"], id="a late one from Grafana"),
        pytest.param([at("14:10"), at("14:00", "14:10")], ["14:10"], id="it ended as the next began"),
        pytest.param([at("14:10"), at("14:00", "14:20")], [], id="merged with an earlier start"),
        pytest.param([at("14:00:00.5"), at("14:00", status="resolved")], ["14:00"], id="by time, not text"),
        pytest.param([at("14:00"), alert(status="resolved", startsAt=None)], [], id="no times"),
        pytest.param([at("14:00", fingerprint="a@b"), at("14:10", "14:20", fingerprint="a")], ["14:00"]),
        pytest.param([at("14:00", fingerprint="a@b"), at("14:10", "14:20", fingerprint="a@b")], []),
    ],
)
def test_which_firings_stay_open(monitor, sent, still_open):
    for each in sent:
        send(monitor, each)
    keys = Item.objects.filter(inbox_state__cleared_at=None).values_list("key", flat=True)
    assert [key.rpartition("T")[2][:5] for key in keys] == still_open
    assert Item.objects.filter(decision__status="PENDING").count() == len(still_open)


def test_another_source_of_the_same_person_resolves_nothing(monitor, person):
    send(monitor, at("14:00"))
    send(Api(person=person, trusted=True), at("14:10", "14:20"))
    assert states()[0] == ("PENDING", False)


def test_grafanas_resolution_with_a_new_start_clears_and_stops_asking(monitor):
    for name in ("grafana-1-firing.json", "grafana-2-resolved.json"):
        send(monitor, *json.loads((ROOT / "tests" / "data" / name).read_text())["alerts"])
    assert set(states()) == {("WITHDRAWN", True)}
    assert not Item.objects.exclude(inbox_state__asking_since=None).exists()


@pytest.mark.parametrize("last", [{"truncatedAlerts": 0}, {"truncatedAlerts": 12, "status": "resolved"}])
def test_the_notice_of_left_out_alerts_ends_with_its_group(monitor, last):
    send(monitor, truncatedAlerts=12, groupKey="a")
    send(monitor, groupKey="b", **last)
    assert states() == [("PENDING", False)]
    send(monitor, groupKey="a", **last)
    send(monitor, truncatedAlerts=12, groupKey="a")
    assert states() == [("WITHDRAWN", True), ("PENDING", False)]
