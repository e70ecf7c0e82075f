"""The webhook that Alertmanager and Grafana send.

Neither retries a group after a 4xx, so no alert is refused for what it holds: what is too long is cut, and
what can't be stored is replaced.
"""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from personal.core.api import SourceView, body_of, parse_json
from personal.models import Permission
from personal.rules.checksums import digest
from personal.rules.precedence import one_line
from personal.rules.refusal import Refusal, TooLarge, TooMany, TooManyOpen
from personal.rules.times import read_time, write_time
from radar.models import Item
from radar.rules.submissions import MAX_BATCH
from radar.senders.alerts import Alert, clear_notice, clear_resolved, key_of, take_alerts
from radar.senders.priorities import DEFAULT_PRIORITY, cut, storable, submission_of

PRIORITIES = {"critical": 5, "warning": 4}
# More real alerts than fit in the largest request body.
MAX_ALERTS = 30_000

# So that one long annotation leaves room for the labels.
_MAX_PART = Item.MAX_TEXT // 5
_LINKS = {"dashboardURL": "Dashboard", "panelURL": "Panel", "silenceURL": "Silence"}


@extend_schema(exclude=True)
class Alerts(SourceView):
    """The webhook of Alertmanager and Grafana."""

    def post(self, request: Request) -> Response:
        self.source.require(Permission.SUBMIT)
        group = read_group(parse_json(body_of(request)))
        created = 0
        # A batch at a time keeps transactions short. If one fails, the sender repeats all, which is safe.
        batches = [group.alerts[at : at + MAX_BATCH] for at in range(0, len(group.alerts), MAX_BATCH)]
        try:
            for batch in batches:
                taken = take_alerts(source=self.source, alerts=batch, now=timezone.now())
                created += sum(each.created for each in taken)
        except TooManyOpen:
            # Otherwise the group's resolved alerts would stay open, and keep the source at its limit.
            for batch in batches:
                clear_resolved(source=self.source, alerts=batch, now=timezone.now())
            raise
        if not group.truncated:
            clear_notice(source=self.source, key=group.notice_key, now=timezone.now())
        return Response({"created": created, "known": len(group.alerts) - created, "skipped": group.skipped})

    put = post

    def refuse(self, refusal: Refusal, status: int) -> Response:
        # Alertmanager tries again after a 5xx, but not after a 429. Grafana retries neither.
        return super().refuse(refusal, 503 if isinstance(refusal, TooMany) else status)


@dataclass(frozen=True)
class Group:
    alerts: tuple[Alert, ...]
    # Entries that are no JSON object, and so hold nothing to show.
    skipped: int
    # Whether the sender left alerts out, and the key of the item that says so.
    truncated: bool
    notice_key: str


def read_group(document: Any) -> Group:
    entries = document.get("alerts") if isinstance(document, dict) else None
    if not isinstance(entries, list):
        detail = "Send the webhook's own JSON, which has a list of alerts. A custom payload can't be read."
        raise Refusal("MISSING_FIELD", detail, "alerts")
    if len(entries) > MAX_ALERTS:
        raise TooLarge("TOO_LARGE", f"A group has at most {MAX_ALERTS:,} alerts.", "alerts")
    alerts = [_alert(entry) for entry in entries if isinstance(entry, dict)]
    notice_key = f"truncated-{digest([_text(document.get('groupKey'))])[:16]}"
    notices = _left_out(document, notice_key)
    return Group((*alerts, *notices), len(entries) - len(alerts), bool(notices), notice_key)


def _alert(entry: dict[str, Any]) -> Alert:
    labels, annotations = _pairs(entry.get("labels")), _pairs(entry.get("annotations"))
    fingerprint, started = _text(entry.get("fingerprint")), _time(entry.get("startsAt"))
    if not 0 < len(fingerprint) <= 64:
        fingerprint = digest([fingerprint, sorted(labels.items())])[:16]
    name = " on ".join(filter(None, [labels.get("alertname") or "An alert", labels.get("instance")]))
    headline = annotations.pop("summary", "") or name
    submission = submission_of(
        priority=PRIORITIES.get(labels.get("severity", "").lower(), DEFAULT_PRIORITY),
        key=key_of(fingerprint, started),
        title=cut(one_line(headline), Item.MAX_TITLE),
        text=cut(_item_text(entry, headline, labels, annotations, started), Item.MAX_TEXT),
        format="plain",
        url=_text(entry.get("generatorURL")),
    )
    # An unknown status counts as firing, since a false alarm costs less than a lost one.
    resolved = _text(entry.get("status")).lower() == "resolved"
    return Alert(submission, resolved, dated=bool(started), ended=_time(entry.get("endsAt")))


def _item_text(
    entry: dict[str, Any],
    headline: str,
    labels: dict[str, str],
    annotations: dict[str, str],
    started: datetime | None,
) -> str:
    description = annotations.pop("description", "")
    facts = {**labels, **{f"value of {name}": value for name, value in _pairs(entry.get("values")).items()}}
    facts |= {"firing since": write_time(started.replace(microsecond=0))} if started else {}
    notes = annotations | {name: link for key, name in _LINKS.items() if (link := _text(entry.get(key)))}
    paragraphs = [
        # The headline is already the title, so it is repeated only if it was cut or there is nothing else.
        headline if not description or len(headline) > Item.MAX_TITLE else "",
        description,
        "\n".join(one_line(f"{name}: {value}") for name, value in facts.items()),
        "\n".join(f"{name}: {note}" for name, note in notes.items()),
    ]
    return "\n\n".join(filter(None, paragraphs))


def _left_out(document: dict[str, Any], key: str) -> list[Alert]:
    """A receiver with `max_alerts` drops the rest of a group, and the person should know."""
    count = document.get("truncatedAlerts")
    if not isinstance(count, int) or count < 1 or document.get("status") == "resolved":
        return []
    submission = submission_of(
        priority=DEFAULT_PRIORITY,
        key=key,
        title="Some alerts were left out",
        text=f"The sender left {count} out of a group. To get them all, use smaller groups.",
        format="plain",
        url=_text(document.get("externalURL")),
    )
    return [Alert(submission, resolved=False, dated=False)]


def _time(value: object) -> datetime | None:
    """In UTC, so that an alert's key doesn't depend on the sender's zone. Go writes year 1 for no time."""
    try:
        return read_time(value, UTC, "time")
    except Refusal:
        return None


def _pairs(value: object) -> dict[str, str]:
    pairs = value.items() if isinstance(value, dict) else ()
    return {_text(name): text for name, each in pairs if (text := _text(each))}


def _text(value: object) -> str:
    return storable(cut(("" if value is None else str(value)).strip(), _MAX_PART))
