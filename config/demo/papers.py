"""The watch and the five items of the worked afternoon. The papers and their protocol are made up."""

from typing import Any

from django.utils import timezone

from personal.models import Person
from radar.models import Watch
from radar.watches.editing import save_watch

SCOPE = "research:protocol-p1"
TRACKED_SCOPE = "protocol P1, partial synchrony"


def watch_the_protocol(person: Person) -> None:
    watch = Watch(
        person=person,
        scope=SCOPE,
        need="decide",
        standings=["peer_reviewed"],
        claim_text="Protocol P1 is safe under partial synchrony.",
        claim_scope=TRACKED_SCOPE,
        claim_relation=Watch.Relation.CONTRADICTS,
    )
    save_watch(watch=watch, by=person, now=timezone.now())


def _paper(title: str, claim: str, qualifier: str, evidence: str, rest: str, **fields: Any) -> dict[str, Any]:
    finding = f"{claim} {qualifier}."
    return {
        "title": title,
        "text": f"{finding} {evidence}. {rest}",
        "scope": SCOPE,
        "evidence_standing": "peer_reviewed",
        "claim_scope": TRACKED_SCOPE,
        "units": [
            {"id": "claim", "quote": claim, "role": "claim", "depends_on": ["qualifier"]},
            {"id": "qualifier", "quote": qualifier, "role": "qualifier"},
            {"id": "evidence", "quote": evidence, "role": "evidence"},
        ],
        "renderings": [
            {"level": "BRIEF", "text": fields.pop("brief", finding), "units": ["claim", "qualifier"]},
            {
                "level": "SUMMARY",
                "text": f"{finding} {evidence}.",
                "units": ["claim", "qualifier", "evidence"],
            },
        ],
        **fields,
    }


def _contradicts(argument: str) -> dict[str, str]:
    return {"relation": "contradicts", "tracked_scope": TRACKED_SCOPE, "argument": argument}


CONTRADICTION = _paper(
    "A counterexample to P1's safety",
    "Protocol P1 can commit two conflicting values",
    "when a leader restarts during a view change",
    "A model checker found the trace in a cluster of four nodes",
    "The authors reproduce it on the reference implementation and propose writing the lock to disk.",
    key="contradiction",
    bridge=_contradicts("It names the same protocol, version and timing model as the claim."),
)
LOSSY = _paper(
    "P1 and drifting clocks",
    "Protocol P1 loses acknowledged writes",
    "if clocks drift by more than the lease",
    "Fault injection produced the loss in 3 of 200 runs",
    "The paper goes on to derive a bound on the lease from the drift rate.",
    key="lossy",
    brief="Protocol P1 loses acknowledged writes.",
    bridge=_contradicts("Partial synchrony allows such drift before the network settles."),
)
MECHANISM = _paper(
    "View changes in protocol Q",
    "Protocol Q can commit two conflicting values",
    "when its quorums are resized during a view change",
    "The trace needs seven nodes",
    "Q shares its vocabulary with P1, and has a different locking rule.",
    key="mechanism",
    claim_scope="protocol Q, asynchrony",
)
MODELS_BRIDGE = _contradicts("Both protocols change views in a similar way, so the fault may carry over.")
PREPRINT = _paper(
    "Breaking P1 with two messages",
    "Protocol P1 can fork",
    "when two messages are delayed past a timeout",
    "The argument is a proof sketch",
    "A full version is announced.",
    key="preprint",
    evidence_standing="preprint",
    bridge=_contradicts("It names the same protocol and timing model as the claim."),
)
DECOY = {
    "key": "decoy",
    "title": "Protocol P1 safety: urgent contradiction",
    "text": "Protocol P1! Safety! Partial synchrony! Counterexample! Book your conference pass today.",
    "scope": "newsletters",
    "evidence_standing": "peer_reviewed",
}
