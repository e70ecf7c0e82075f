from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from personal.core.api import SourceView, page_of, replies
from personal.core.fields import Strict
from personal.models import Permission
from radar.items import replies as out
from radar.items import requests
from radar.items.bridges import add_bridge
from radar.items.catching_up import advance_one_step
from radar.items.decisions import record_outcomes_read
from radar.items.queries import listed_for
from radar.items.submitting import hand_out_item, submit_item, submit_items, withdraw_item, withdraw_thread
from radar.items.waits import look_for_answer
from radar.rules.timing import decide_timing


class RadarView(SourceView):
    def reply(self, shape: type[Serializer], record: Any, *, created: bool = False) -> Response:
        return Response(shape(record, context={"source": self.source}).data, 201 if created else 200)


class Items(RadarView):
    @extend_schema(
        operation_id="items_list",
        parameters=[requests.ItemQuery],
        responses=replies(ok=page_of(out.DecisionSerializer)),
    )
    def get(self, request: Request) -> Response:
        """List decisions without text, newest first: its own with `submit`, all in its scope with `read`."""
        self.source.require(Permission.SUBMIT, Permission.READ)
        query = self.query(requests.ItemQuery)
        items = listed_for(self.source, **requests.filters_in(query))
        advance_one_step(person=self.source.person, now=self.now)
        found, following = self.page(items, query)
        record_outcomes_read(source=self.source, items=found, now=self.now)
        results = out.DecisionSerializer(found, many=True, context={"source": self.source})
        return Response({"results": results.data, "next": following})

    @extend_schema(
        request=requests.NewItem, responses=replies(created=out.DecisionSerializer, ok=out.DecisionSerializer)
    )
    def post(self, request: Request) -> Response:
        """Send an item, and get its decision. 200 for a retry. Needs `submit`."""
        self.source.require(Permission.SUBMIT)
        result = submit_item(source=self.source, submission=self.body(requests.NewItem), now=self.now)
        return self.reply(out.DecisionSerializer, result.item, created=result.created)


class Batch(RadarView):
    @extend_schema(request=requests.NewBatch, responses=replies(created=out.BatchSerializer))
    def post(self, request: Request) -> Response:
        """Send up to 500 items, all or nothing. An error's field names the index. Needs `submit`."""
        self.source.require(Permission.SUBMIT)
        submissions = self.body(requests.NewBatch)["items"]
        for index, submission in enumerate(submissions):
            self.source.scope_for(submission.scope, f"items[{index}].scope")
        results = submit_items(source=self.source, submissions=submissions, now=self.now)
        return self.reply(out.BatchSerializer, {"results": [result.item for result in results]}, created=True)


class ItemDetail(RadarView):
    @extend_schema(responses=replies(ok=out.ItemSerializer))
    def get(self, request: Request, id: str) -> Response:
        """Read an item with its text, revisions and receipts. This is never a presentation."""
        return self.reply(out.ItemSerializer, hand_out_item(source=self.source, public_id=id, now=self.now))


class Withdraw(RadarView):
    @extend_schema(request=None, responses=replies(ok=out.DecisionSerializer))
    def post(self, request: Request, id: str) -> Response:
        """Withdraw one of this source's own items. A delivered one is marked cleared."""
        self.body(Strict)
        return self.reply(
            out.DecisionSerializer, withdraw_item(source=self.source, public_id=id, now=self.now)
        )


class WithdrawThread(RadarView):
    @extend_schema(
        operation_id="threads_withdraw", request=requests.OneThread, responses=replies(ok=out.BatchSerializer)
    )
    def post(self, request: Request) -> Response:
        """Withdraw this source's open items of one thread. Needs `submit`."""
        items = withdraw_thread(source=self.source, **self.body(requests.OneThread), now=self.now)
        return self.reply(out.BatchSerializer, {"results": items})


class WaitForAnswer(RadarView):
    @extend_schema(parameters=[requests.WaitQuery], responses=replies(ok=out.OutcomeSerializer))
    def get(self, request: Request, id: str) -> Response:
        """Wait until one of this source's own items is no longer `waiting`, or for the time-out."""
        # The waiting itself is done by `config.waiting`, so that it holds none of Django's threads.
        asked, scope = self.query(requests.WaitQuery), request.META.get("asgi.scope", {})
        if "waits" not in scope:
            asked["timeout"] = 0
        outcome = look_for_answer(source=self.source, public_id=id, **asked, now=self.now)
        if outcome.wait:
            scope["waits"].append(outcome.wait)
        return self.reply(out.OutcomeSerializer, outcome)


class Bridges(RadarView):
    @extend_schema(
        request=requests.NewBridge, responses=replies(created=out.BridgedSerializer, ok=out.BridgedSerializer)
    )
    def post(self, request: Request, id: str) -> Response:
        """Relate an item to its watch's tracked claim. Without `bridge`, this is a proposal."""
        bridge, created = add_bridge(
            source=self.source, public_id=id, sent=self.body(requests.NewBridge), now=self.now
        )
        return self.reply(out.BridgedSerializer, bridge, created=created)


class Timing(RadarView):
    @extend_schema(request=requests.TimingQuestion, responses=replies(ok=out.TimingSerializer))
    def post(self, request: Request) -> Response:
        """Run the timing table alone. Nothing is stored."""
        return self.reply(out.TimingSerializer, decide_timing(**self.body(requests.TimingQuestion)))


class OwnSource(RadarView):
    @extend_schema(responses=replies(ok=out.SourceSerializer))
    def get(self, request: Request) -> Response:
        """Describe the source whose token this is."""
        return self.reply(out.SourceSerializer, self.source)


urlpatterns = [
    path("items/", Items.as_view()),
    path("items/batch/", Batch.as_view()),
    path("items/withdraw/", WithdrawThread.as_view()),
    path("items/<str:id>/", ItemDetail.as_view()),
    path("items/<str:id>/withdraw/", Withdraw.as_view()),
    path("items/<str:id>/wait/", WaitForAnswer.as_view()),
    path("items/<str:id>/bridge/", Bridges.as_view()),
    path("timing/", Timing.as_view()),
    path("source/", OwnSource.as_view()),
]
