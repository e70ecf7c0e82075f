"""Three scripted coding agents, which report what their hooks would."""

import time
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import connection
from django.utils import timezone

from config.demo.script import Sender
from radar.models import InboxState

CHECKOUT = """\
from decimal import Decimal

from shop.tax import rate_for


def subtotal(basket):
    return sum(line.price * line.count for line in basket.lines)


def total(basket, country):
    before_tax = subtotal(basket)
    tax = before_tax * rate_for(country)
    return round(before_tax + tax, 2)


def is_free_to_ship(basket):
    return subtotal(basket) >= Decimal("50")


def receipt(basket, country):
    return f"{len(basket.lines)} items, {total(basket, country)}"
"""
ALLOW_OR_DENY = {"kind": "permission", "choices": ["Allow", "Deny"]}


@dataclass(frozen=True)
class Script:
    host: str
    project: str
    branch: str
    task: str
    doing: str
    asks: dict[str, Any]


SCRIPTS = (
    Script(
        "Claude Code",
        "shop",
        "fix-rounding",
        "Totals are sometimes a cent off. Find out why and fix it.",
        "needs permission",
        {
            **ALLOW_OR_DENY,
            "blocks": [
                {"shape": "note", "text": "Write in /srv/shop"},
                {
                    "shape": "difference",
                    "name": "shop/checkout.py",
                    "old": CHECKOUT,
                    "text": CHECKOUT.replace("round(before_tax + tax, 2)", "before_tax + round(tax, 2)"),
                },
            ],
        },
    ),
    Script(
        "Codex",
        "billing",
        "invoices",
        "Stop using floats for money.",
        "needs permission",
        {
            **ALLOW_OR_DENY,
            "blocks": [
                {"shape": "reason", "name": "description", "text": "I need a library for exact decimals."},
                {"shape": "note", "text": "Bash in /srv/billing"},
                {"shape": "command", "name": "command", "text": "npm install decimal.js"},
            ],
        },
    ),
    Script(
        "opencode",
        "reports",
        "main",
        "Move the tax report to the new rates.",
        "has a question",
        {
            "kind": "question",
            "choices": ["Update the tests", "Keep it as it was"],
            "blocks": [{"shape": "note", "text": "Two tests assume the old rounding of tax."}],
        },
    ),
)


class Agent:
    def __init__(self, sender: Sender, script: Script) -> None:
        self.sender, self.script, self.asked = sender, script, ""

    def start(self) -> None:
        self._report(state="working", task=self.script.task)

    def ask(self) -> None:
        self.asked = self._send("asks", self.script.doing, **self.script.asks, listens="while_waiting")
        # Scripted time passes without anything waiting.
        InboxState.objects.filter(item__public_id=self.asked).update(
            listening_until=timezone.now() + timedelta(hours=1)
        )

    def look_for_answer(self) -> None:
        outcome = self.sender.get(f"items/{self.asked}/wait", timeout=0)
        if outcome["state"] == "answered":
            self.asked, said = "", f"You said “{outcome['reply']}”. This agent is scripted, so it stops here."
            self._send("ends", "has finished its turn", kind="turn", text=said)
            self._report(state="finished")

    def _send(self, key: str, doing: str, **fields: Any) -> str:
        script = self.script
        item = {
            "key": key,
            "title": f"{script.host} in {script.project} {doing}",
            "scope": f"work:{script.project}",
        }
        return str(self._report(item={**item, **fields})["item"]["id"])

    def _report(self, **fields: Any) -> Any:
        script = self.script
        labels = {
            "host": script.host,
            "machine": "laptop",
            "project": script.project,
            "branch": script.branch,
        }
        return self.sender.post("runs", 200, thread=script.project, **labels, **fields)


def keep_listening(agents: list[Agent]) -> None:
    """For a thread beside the demo's server, so that an answer is really picked up."""
    while waiting := [agent for agent in agents if agent.asked]:
        time.sleep(1)
        for agent in waiting:
            agent.look_for_answer()
    connection.close()
