"""The floor: a bare authenticated DRF view that saves one row with its history, beside Tactful's routes."""

from django.db import transaction
from django.urls import path
from rest_framework import serializers
from rest_framework.generics import CreateAPIView

from config.urls import urlpatterns as tactful
from personal.core.api import BearerToken
from tests.benchmarks.speed.floor.models import Note


class NoteSerializer(serializers.ModelSerializer):
    class Meta:
        model = Note
        fields = ("id", "text")


class Floor(CreateAPIView):
    authentication_classes = (BearerToken,)
    serializer_class = NoteSerializer

    @transaction.atomic
    def perform_create(self, serializer):
        serializer.save()


urlpatterns = [path("floor/", Floor.as_view()), *tactful]
