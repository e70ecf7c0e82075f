"""What each run is doing, as far as its hooks have said."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import OuterRef, Q, QuerySet, Subquery

from personal.models import Person
from radar.models import Item, Run
from radar.rules.runs import BLOCKING

# A host that is killed never says that its run has ended.
FOLDED_AFTER = timedelta(days=1)
MAX_LISTED = 100

NEEDS_YOU, SILENT = "needs-you", "silent"
_LABELS = {NEEDS_YOU: "Needs you", SILENT: "Not heard from", **dict(Run.State.choices)}
_ORDER = (
    NEEDS_YOU,
    Run.State.FAILED,
    Run.State.FINISHED,
    Run.State.WORKING,
    Run.State.STARTED,
    SILENT,
    Run.State.ENDED,
)


@dataclass(frozen=True)
class Status:
    run: Run
    state: str
    since: datetime

    @property
    def label(self) -> str:
        return _LABELS[self.state]

    @property
    def takes_message(self) -> bool:
        """A turn's end is to come, and its hook will hand one over then."""
        return self.run.takes_message and self.run.state == Run.State.WORKING and self.state != SILENT


def runs_of(person: Person, now: datetime) -> QuerySet[Run]:
    """The last heard from first, each with the time of its oldest open request."""
    blocking = Item.objects.filter(
        run=OuterRef("pk"),
        kind__in=BLOCKING,
        acts_by__gt=now,
        inbox_state__cleared_at=None,
        inbox_state__reply_read_at=None,
    )
    asked_at = Subquery(blocking.order_by("pk").values("received_at")[:1])
    return person.runs.select_related("source").annotate(asked_at=asked_at).order_by("-heard_at")


def status_of(run: Run, now: datetime) -> Status:
    """For one that `runs_of` gave."""
    gone = run.source.revoked_at is not None
    if run.state == Run.State.ENDED:
        return Status(run, run.state, run.since)
    if (asked_at := getattr(run, "asked_at", None)) and not gone:
        return Status(run, NEEDS_YOU, asked_at)
    if gone or now - run.heard_at > (Run.SILENT_AFTER if run.state == Run.State.WORKING else FOLDED_AFTER):
        return Status(run, SILENT, run.heard_at)
    return Status(run, run.state, run.since)


def live_runs(person: Person, now: datetime) -> list[Status]:
    """Those that need the person first, and of those the longest waiting."""
    found = [status_of(run, now) for run in runs_of(person, now).filter(_is_live(now))[:MAX_LISTED]]
    return sorted(found, key=lambda status: (_ORDER.index(status.state), status.since))


def past_runs(person: Person, now: datetime) -> QuerySet[Run]:
    return runs_of(person, now).exclude(_is_live(now))


def grants_of(run: Run) -> list[str]:
    """What the person allowed beyond one call. The host keeps that for as long as its process lasts."""
    sharing = run.source.runs.filter(Q(process=run.process) if run.process else Q(pk=run.pk))
    granted = Item.objects.filter(
        run__in=sharing,
        details__process=run.process,
        received_at__lte=run.heard_at,
        inbox_state__reply_chosen=True,
        inbox_state__reply_read_at__isnull=False,
    )
    answers = granted.order_by("pk").values_list("inbox_state__reply", "details")
    return [reply for reply, details in answers if reply == details["grant"]]


def _is_live(now: datetime) -> Q:
    return Q(heard_at__gt=now - FOLDED_AFTER) & ~Q(state=Run.State.ENDED)
