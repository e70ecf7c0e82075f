"""`tactful demo personal`: from one observation to a revoked belief. Every result is read back."""

import secrets
from collections.abc import Iterator
from typing import Any

from django.utils import timezone

from config.demo.script import Sender, Visitor
from personal.beliefs.assessment import assess, beliefs_of
from personal.beliefs.uses import affects
from personal.models import Belief
from radar.accounts.opening import open_account

INTRODUCTION = "The worked review. The model is a script; the services and the form posts are real."

SCOPE = "architecture-review"
TALK = f"{SCOPE}:talk-q"
OBSERVATION = {
    "key": "expand-derivations",
    "scope": SCOPE,
    "behaviour": "Expanded every collapsed derivation in a review",
    "evidence": "Review of protocol P1: 4 of 4 collapsed derivations were expanded.",
}
_CITING = {"evidence": [f"obs-{OBSERVATION['key']}"], "consequence": "low"}
DERIVATIONS: dict[str, Any] = {
    **_CITING,
    "kind": "preference",
    "proposition": "Derivations shown in full may help in architecture reviews.",
    "confidence": "moderate",
}
CONSENSUS: dict[str, Any] = {
    **_CITING,
    "kind": "knowledge",
    "proposition": "Knows the basics of consensus protocols.",
    "supported_scope": f"{SCOPE}:protocol-p1",
    "applied_scope": TALK,
    "confidence": "high",
}


def run() -> Iterator[str]:
    yield INTRODUCTION
    person = open_account(name="ben", password=secrets.token_urlsafe(), now=timezone.now())
    viewer, model = Sender(person, "viewer", "system", ["observe"]), Sender(person, "model", "model")
    visitor, beliefs = Visitor(person), beliefs_of(person).order_by("number")

    yield "\n1. A system records an observation."
    yield "{id} in {scope}, evidence {evidence_id}".format_map(viewer.post("observations", **OBSERVATION))
    yield f"proposals: {beliefs.count()}"

    yield "\n2. The model proposes two beliefs."
    for proposal in (DERIVATIONS, CONSENSUS):
        yield "{id} {standing}: {message}".format_map(model.post("proposals", **proposal))

    yield "\n3. The model asks for two plans, the person approves both beliefs, and it asks for two more."
    yield from (_plan(model) for _ in range(2))
    for belief in beliefs.all():
        visitor.press(belief.get_absolute_url(), "approve")
    yield from (_plan(model) for _ in range(2))
    yield from map(_standing, beliefs.all())

    first = beliefs.get(number=1)
    yield f"\n4. The person revokes {first}."
    visitor.press(first.get_absolute_url(), "revoke")
    for plan in affects(first).reverse():
        yield f"{plan.public_id} current: {str(model.get(f'plans/{plan.public_id}')['current']).lower()}"
    yield _plan(model)


def _plan(model: Sender) -> str:
    plan = model.post("plans", scope=TALK)
    return f"{plan['id']} for {plan['scope']} uses {', '.join(r['id'] for r in plan['rules']) or 'nothing'}"


def _standing(belief: Belief) -> str:
    assessment = assess(belief, timezone.now())
    expanded = " (EXPANDED)" if belief.claim.expanded else ""
    return " | ".join(
        [
            f'{belief}: "{belief.proposition}"',
            f"by {belief.proposer}",
            f"supports {belief.supported_scope}, applied to {belief.applied_scope}{expanded}",
            f"confidence {belief.confidence}",
            f"valid {str(assessment.valid).lower()}",
            f"authority {assessment.authority}",
            f"affects {', '.join(plan.public_id for plan in affects(belief).reverse()) or 'nothing'}",
        ]
    )
