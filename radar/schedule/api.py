"""The route on which a source reports that the person is busy or free."""

from typing import Any

from django.urls import path
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from personal.core import fields
from personal.core.api import replies
from personal.models import Permission
from personal.rules.times import write_time
from radar.items.api import RadarView
from radar.items.requests import MAX_FACTS, Unchecked
from radar.rules.context import MAX_REF, STATES, Fact, Origin, read_fact
from radar.schedule.context import post_facts


class PostedFact(fields.Strict):
    key = Unchecked(help_text=", ".join(STATES))
    value = Unchecked(help_text="; ".join(", ".join(values) for values in STATES.values()))
    ref = fields.Text(MAX_REF, help_text="A label for what the fact rests on. Revisions don't keep it.")
    until = Unchecked(help_text="An hour from now by default, and a day at most.")

    def build(self, values: dict[str, Any]) -> Fact:
        observed = {**values, "origin": Origin.OBSERVED_CONTEXT, "at": write_time(timezone.now())}
        return read_fact(observed, self.context["zone"], keys=STATES)


class NewFacts(fields.Strict):
    facts = fields.List(PostedFact(), MAX_FACTS, required=True)


class FactSerializer(serializers.Serializer):
    key = serializers.CharField()
    value = serializers.CharField()
    origin = serializers.CharField(source="fact.origin")
    ref = serializers.CharField()
    at = fields.Time(required=True)
    until = fields.Time(required=True)


class FactsSerializer(serializers.Serializer):
    facts = FactSerializer(many=True)


class Context(RadarView):
    @extend_schema(request=NewFacts, responses=replies(created=FactsSerializer))
    def post(self, request: Request) -> Response:
        """Report that the person is busy or free. Needs `context`."""
        self.source.require(Permission.CONTEXT)
        stored = post_facts(source=self.source, facts=self.body(NewFacts)["facts"], now=self.now)
        return self.reply(FactsSerializer, {"facts": stored}, created=True)


urlpatterns = [path("context/", Context.as_view())]
