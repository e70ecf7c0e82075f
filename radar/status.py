"""What `tactful doctor` asks of the server. It names no rule and no channel, so nobody counts as told."""

from importlib.metadata import version

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from personal.beliefs.plans import in_force
from personal.core import fields
from personal.core.api import SourceView, replies
from personal.models import Permission
from personal.rules.precedence import plan_text
from personal.rules.text import length_of


class StatusQuery(fields.Strict):
    scope = fields.Scope(help_text="Of the plan to measure. Defaults to the source's.")


class StatusSerializer(serializers.Serializer):
    version = serializers.CharField()
    channels = serializers.IntegerField(help_text="How many the person has for nudges.")
    failing_channels = serializers.IntegerField()
    plan_rules = serializers.IntegerField(allow_null=True, help_text="Null without `plan`.")
    plan_characters = serializers.IntegerField(allow_null=True)


class Status(SourceView):
    @extend_schema(parameters=[StatusQuery], responses=replies(ok=StatusSerializer))
    def get(self, request: Request) -> Response:
        """Give the server's version, how its nudge channels stand, and the size of a plan."""
        person, scope = self.source.person, self.source.scope_for(self.query(StatusQuery).get("scope"))
        lines = in_force(person, scope, self.now).lines if self.source.may(Permission.PLAN) else None
        status = {
            "version": version("tactful"),
            "channels": person.channels.count(),
            "failing_channels": person.channels.exclude(fault="").count(),
            "plan_rules": None if lines is None else len(lines),
            "plan_characters": None if lines is None else length_of(plan_text(scope, lines)),
        }
        return Response(StatusSerializer(status).data)
