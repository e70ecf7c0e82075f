"""What senders may give the radar. REST and MCP both read through these."""

import re
from typing import Any

from django.utils import timezone
from rest_framework import serializers

from personal.core import fields
from personal.core.api import PageQuery
from personal.rules.refusal import Refusal
from personal.rules.resolutions import Resolution
from radar.models import Bridge, Decision, Item
from radar.rules.context import MAX_REF, Fact, read_fact
from radar.rules.resolution import Rendering
from radar.rules.runs import Listens
from radar.rules.submissions import MAX_BATCH, BridgeSubmission, Submission
from radar.rules.units import MAX_UNITS, Role, Unit

MAX_FACTS = 100
WEB_LINK = re.compile(r"https?://[^\s/]\S*", re.IGNORECASE)
# In seconds. The usual wait is under the minute that some hosts allow a tool call.
USUAL_WAIT, LONGEST_WAIT = 30, 300


def _unit_ids(**options: Any) -> fields.List:
    return fields.List(fields.Text(100, required=True), MAX_UNITS, **options)


class NewUnit(fields.Strict):
    id = fields.Text(100, required=True)
    quote = fields.Text(
        Item.MAX_TEXT, required=True, exact=True, help_text="Exactly as it stands in the text."
    )
    role = fields.Choice(Role, required=True)
    depends_on = _unit_ids()

    def build(self, values: dict[str, Any]) -> Unit:
        return Unit(**values)


class NewRendering(fields.Strict):
    level = fields.Choice(Resolution, required=True)
    text = fields.Text(Item.MAX_TEXT, required=True)
    units = _unit_ids(help_text="The ids of the units that it uses.")

    def build(self, values: dict[str, Any]) -> Rendering:
        return Rendering(**{"units": (), **values})


class NewBridge(fields.Strict):
    relation = fields.Choice(Bridge.Relation.values, required=True)
    tracked_scope = fields.Text(Item.MAX_CLAIM_SCOPE, help_text="The `claim_scope` of the tracked claim.")
    argument = fields.Text(Bridge.MAX_ARGUMENT)

    def build(self, values: dict[str, Any]) -> BridgeSubmission:
        return BridgeSubmission(**values)


class NewItem(fields.Strict):
    text = fields.Text(Item.MAX_TEXT, required=True, exact=True)
    format = fields.Choice(
        Item.Format.values,
        help_text="`plain` is shown exactly as sent. With none, only clear Markdown is read as such.",
    )
    key = fields.Text(Item.MAX_KEY, help_text="The source's name for the subject. A newer item supersedes.")
    title = fields.Text(Item.MAX_TITLE)
    url = fields.Text(Item.MAX_URL)
    scope = fields.Scope(help_text="Defaults to the source's.")
    acts_by = fields.End(help_text="The deadline. Give this or `acts_within`.")
    acts_within = fields.Duration(required=False, help_text="Such as 90s, 30m, 2h or 1d.")
    awaits_reply = serializers.BooleanField(
        required=False,
        help_text="Its sender does nothing until it is answered. True if it has choices and a deadline.",
    )
    skip_digest = serializers.BooleanField(
        required=False, help_text="It comes at once or at the next break. `awaits_reply` implies this."
    )
    thread = fields.Text(Item.MAX_THREAD, help_text="The sender's name for one run, to group its items.")
    also_in_terminal = serializers.BooleanField(
        required=False, help_text="It is shown in a terminal too, so its nudge waits a little."
    )
    listens = fields.Choice(
        Listens, help_text="Offer an answer only while a wait is open. Omit it if you may poll later."
    )
    non_interruptive = serializers.BooleanField(required=False)
    delay_exceeds_interruption = serializers.BooleanField(required=False, help_text="Needs `interrupt`.")
    evidence_standing = fields.Choice(Item.EvidenceStanding.values)
    published_at = fields.Time()
    valid_until = fields.End()
    claim_scope = fields.Text(Item.MAX_CLAIM_SCOPE, help_text="The conditions under which its claim holds.")
    choices = fields.List(fields.Text(Item.MAX_CHOICE, required=True), Item.MAX_CHOICES)
    units = fields.List(NewUnit(), MAX_UNITS)
    renderings = fields.List(NewRendering(), len(Resolution))
    bridge = NewBridge(required=False)

    def build(self, values: dict[str, Any]) -> Submission:
        if values.get("url") and not WEB_LINK.fullmatch(values["url"]):
            raise Refusal("INVALID_FIELD", "Give an http or https link, with no spaces.", "url")
        return Submission(**values)


class NewBatch(fields.Strict):
    items = fields.List(NewItem(), MAX_BATCH, required=True)


class ItemQuery(PageQuery):
    status = fields.Choice(Decision.Status.values)
    scope = fields.Scope()
    key = fields.Text(Item.MAX_KEY)
    thread = fields.Text(Item.MAX_THREAD)


def filters_in(query: dict[str, Any]) -> dict[str, Any]:
    """What an `ItemQuery` holds besides its paging."""
    return {name: value for name, value in query.items() if name not in ("cursor", "limit")}


class OneThread(fields.Strict):
    thread = fields.Text(Item.MAX_THREAD, required=True)


class WithTimeout(fields.Strict):
    timeout = serializers.IntegerField(
        required=False,
        min_value=0,
        max_value=LONGEST_WAIT,
        help_text=f"How many seconds to wait: {USUAL_WAIT} by default, and 0 only to look.",
    )


class WaitQuery(WithTimeout):
    while_away = serializers.BooleanField(required=False, help_text="Wait only while the person is Away.")

    def build(self, values: dict[str, Any]) -> dict[str, Any]:
        return {"timeout": USUAL_WAIT, **values}


class Unchecked(serializers.CharField):
    """Passed on as it came, for the rules of context to refuse with their own codes."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def run_validation(self, data: Any = None) -> Any:
        return data


class SupposedFact(fields.Strict):
    key = Unchecked()
    value = Unchecked()
    origin = Unchecked(help_text="declared_context or observed_context")
    ref = fields.Text(MAX_REF)
    at = Unchecked()

    def build(self, values: dict[str, Any]) -> Fact:
        return read_fact(values, self.context["zone"])


class TimingQuestion(fields.Strict):
    now = fields.Time(help_text="Defaults to the present.")
    acts_by = fields.End()
    context = fields.List(SupposedFact(), MAX_FACTS)  # type: ignore[assignment]
    non_interruptive = serializers.BooleanField(required=False)
    delay_exceeds_interruption = serializers.BooleanField(required=False)

    def build(self, values: dict[str, Any]) -> dict[str, Any]:
        last_for_key = {fact.key: fact for fact in values.get("context", ())}
        return {"now": timezone.now(), "acts_by": None, **values, "context": last_for_key}
