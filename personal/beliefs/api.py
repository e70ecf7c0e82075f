from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from personal.beliefs import serializers as shapes
from personal.beliefs.assessment import assess
from personal.beliefs.observations import hand_out_observations, observations_for, record_observation
from personal.beliefs.plans import make_plan, plan_of, plan_status
from personal.beliefs.proposals import proposal_of, propose
from personal.beliefs.quotations import report_typed
from personal.core.api import SourceView, page_of, replies
from personal.models import Permission
from personal.models.sources import within
from personal.rules.search import number_in


class Observations(SourceView):
    @extend_schema(
        parameters=[shapes.ObservationQuery], responses=replies(ok=page_of(shapes.ObservationSerializer))
    )
    def get(self, request: Request) -> Response:
        """List the observations that this source may cite, newest first. Needs `propose`."""
        self.source.require(Permission.PROPOSE)
        query = self.query(shapes.ObservationQuery)
        scope = self.source.scope_for(query.get("scope"))
        found, following = self.page(observations_for(self.source).filter(within(scope)), query)
        sent = hand_out_observations(source=self.source, observations=found, now=self.now)
        return Response({"results": shapes.ObservationSerializer(sent, many=True).data, "next": following})

    @extend_schema(
        request=shapes.NewObservation,
        responses=replies(created=shapes.ObservationSerializer, ok=shapes.ObservationSerializer),
    )
    def post(self, request: Request) -> Response:
        """Record evidence that something happened. 200 if it was recorded before. Needs `observe`."""
        self.source.require(Permission.OBSERVE)
        observation, created = record_observation(
            source=self.source, **self.body(shapes.NewObservation), now=self.now
        )
        return Response(shapes.ObservationSerializer(observation).data, 201 if created else 200)


class Typed(SourceView):
    @extend_schema(request=shapes.NewTyped, responses=replies(created=shapes.TypedSerializer))
    def post(self, request: Request) -> Response:
        """Report a prompt, so that a proposal can quote it. Its words aren't kept. Needs `observe`."""
        self.source.require(Permission.OBSERVE)
        count = report_typed(source=self.source, **self.body(shapes.NewTyped), now=self.now)
        return Response(shapes.TypedSerializer({"sentences": count}).data, 201)


class Proposals(SourceView):
    @extend_schema(
        request=shapes.NewProposal,
        responses=replies(created=shapes.ProposalSerializer, ok=shapes.ProposalSerializer),
    )
    def post(self, request: Request) -> Response:
        """Propose a belief, which authorises nothing. 200 for a repeat. Needs `propose`."""
        self.source.require(Permission.PROPOSE)
        belief, created = propose(source=self.source, proposal=self.body(shapes.NewProposal), now=self.now)
        reply = shapes.ProposalSerializer(assess(belief, self.now), context={"source": self.source})
        return Response(reply.data, 201 if created else 200)


class ProposalDetail(SourceView):
    @extend_schema(responses=replies(ok=shapes.ProposalSerializer))
    def get(self, request: Request, id: str) -> Response:
        """Follow one of this source's own proposals."""
        belief = proposal_of(self.source, number_in(id, "inf"))
        return Response(
            shapes.ProposalSerializer(assess(belief, self.now), context={"source": self.source}).data
        )


class Plans(SourceView):
    @extend_schema(request=shapes.NewPlan, responses=replies(created=shapes.PlanSerializer))
    def post(self, request: Request) -> Response:
        """Ask what may be assumed in a scope. Needs `plan`."""
        self.source.require(Permission.PLAN)
        plan, rules = make_plan(source=self.source, **self.body(shapes.NewPlan), now=self.now)
        return Response(shapes.PlanSerializer.of(plan, rules).data, 201)


class PlanDetail(SourceView):
    @extend_schema(responses=replies(ok=shapes.PlanStatusSerializer))
    def get(self, request: Request, id: str) -> Response:
        """Ask whether one of this source's own plans is still current."""
        plan = plan_of(self.source, number_in(id, "plan"))
        return Response(shapes.PlanStatusSerializer(plan_status(plan, self.now)).data)


urlpatterns = [
    path("observations/", Observations.as_view()),
    path("typed/", Typed.as_view()),
    path("proposals/", Proposals.as_view()),
    path("proposals/<str:id>/", ProposalDetail.as_view()),
    path("plans/", Plans.as_view()),
    path("plans/<str:id>/", PlanDetail.as_view()),
]
