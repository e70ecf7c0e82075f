"""The route on which a coding agent's hook reports a run."""

from dataclasses import replace
from typing import Any

from django.conf import settings
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from personal.core import fields
from personal.core.api import replies
from personal.models import Permission
from personal.rules.refusal import Refusal
from personal.rules.text import one_line
from radar.items.api import RadarView
from radar.items.replies import DecisionSerializer
from radar.models import Item, Run
from radar.rules.runs import MAX_BLOCKS, MAX_LABEL, MAX_TASK, Block, Kind, Listens, Shape, text_of
from radar.rules.submissions import MAX_BATCH, Submission
from radar.runs.reporting import Report, report_run


class NewBlock(fields.Strict):
    shape = fields.Choice(Shape, required=True)
    name = fields.Text(Item.MAX_TEXT, exact=True)
    text = fields.Text(Item.MAX_TEXT, exact=True)
    old = fields.Text(Item.MAX_TEXT, exact=True, help_text="What a difference's `text` replaces.")

    def build(self, values: dict[str, Any]) -> Block:
        return Block(**values)


class NewRunItem(fields.Strict):
    key = fields.Text(Item.MAX_KEY, required=True, help_text="New for each asking, and the same in a repeat.")
    kind = fields.Choice(Kind, required=True)
    title = fields.Text(Item.MAX_TITLE)
    scope = fields.Scope(help_text="Defaults to the source's.")
    text = fields.Text(Item.MAX_TEXT, exact=True, help_text="Markdown. Give this or `blocks`.")
    blocks = fields.List(NewBlock(), MAX_BLOCKS)
    choices = fields.List(fields.Text(Item.MAX_CHOICE, required=True), Item.MAX_CHOICES)
    several = serializers.BooleanField(required=False, help_text="Several choices may be ticked.")
    grant = fields.Text(Item.MAX_CHOICE, help_text="The choice that holds until the host exits.")
    subagent = fields.Text(MAX_LABEL)
    listens = fields.Choice(Listens, help_text="Defaults to `never`.")
    acts_within = fields.Duration(required=False, help_text="Defaults to a day.")
    non_interruptive = serializers.BooleanField(required=False)

    def build(self, values: dict[str, Any]) -> Submission:
        shown = {name: values.pop(name, None) for name in ("blocks", "several", "grant", "subagent")}
        if shown["blocks"]:
            values["text"] = text_of(shown["blocks"])
        if len(values.setdefault("text", "")) > Item.MAX_TEXT:
            raise Refusal("LIMIT_EXCEEDED", f"Together they may have {Item.MAX_TEXT:,} characters.", "blocks")
        details = {name: value for name, value in shown.items() if value}
        return replace(
            Submission(**values), format="plain" if shown["blocks"] else "markdown", details=details
        )


def _keys(help_text: str) -> fields.List:
    return fields.List(fields.Text(Item.MAX_KEY, required=True), MAX_BATCH, help_text=help_text)


class NewReport(fields.Strict):
    thread = fields.Text(Item.MAX_THREAD, required=True, help_text="With the source, it names the run.")
    host = fields.Text(MAX_LABEL, required=True)
    machine = fields.Text(MAX_LABEL)
    process = fields.Text(MAX_LABEL, help_text="Names the host's process, whose runs share its grants.")
    project = fields.Text(MAX_LABEL)
    branch = fields.Text(MAX_LABEL)
    task = fields.Text(MAX_TASK, help_text="The start of the prompt that the person typed.")
    takes_message = serializers.BooleanField(required=False, help_text="It would take one at its turn's end.")
    state = fields.Choice(Run.State.values)
    typed = serializers.BooleanField(
        required=False, help_text="The person typed a prompt. This withdraws the run's items and ends Away."
    )
    settled = _keys("The keys of items that were dealt with in the terminal.")
    withdrawn = _keys("The keys of others that are no longer needed.")
    item = NewRunItem(required=False)

    def build(self, values: dict[str, Any]) -> Report:
        named = [
            name for name in ("host", "machine", "process", "project", "branch", "task") if name in values
        ]
        labels: dict[str, str | bool] = {name: one_line(values.pop(name)) for name in named}
        if "takes_message" in values:
            labels["takes_message"] = values.pop("takes_message")
        return Report(**values, labels=labels)


class RunSerializer(serializers.Serializer):
    page_url = serializers.URLField()
    item = DecisionSerializer(allow_null=True)
    listening = serializers.BooleanField(help_text="Whether to wait for the item's answer.")


class Runs(RadarView):
    @extend_schema(request=NewReport, responses=replies(ok=RunSerializer))
    def post(self, request: Request) -> Response:
        """Report what a coding agent's run is doing, with an item if it needs the person. Needs `submit`."""
        self.source.require(Permission.SUBMIT)
        run, item = report_run(source=self.source, report=self.body(NewReport), now=self.now)
        listening = item is not None and (item.awaits_reply or bool(item.inbox_state.reply))
        reply = {"page_url": settings.BASE_URL + run.get_absolute_url(), "item": item, "listening": listening}
        return self.reply(RunSerializer, reply)


urlpatterns = [path("runs/", Runs.as_view())]
