"""Which rows are a person's, worked out from the models so that a new table can't be overlooked."""

from functools import cache
from graphlib import TopologicalSorter
from typing import Any

from django.apps import apps
from django.db.models import Model, QuerySet

from personal.models import Person


@cache
def paths_to_owner() -> dict[type[Model], str]:
    """The shortest lookup from each model to its person, nearest models first. Some have none."""
    paths: dict[type[Model], str] = {Person: "pk"}
    nearest_first: list[type[Model]] = [Person]
    for parent in nearest_first:
        for model in apps.get_models(include_auto_created=True):
            if model not in paths and (key := _key_to(parent, model)):
                paths[model] = f"{key}__{paths[parent]}"
                nearest_first.append(model)
    return paths


def children_first() -> list[type[Model]]:
    """The same models, each before those that it refers to. Rows can be found and deleted in this order."""
    owned = paths_to_owner()
    order: TopologicalSorter[type[Model]] = TopologicalSorter()
    for model in owned:
        for field in model._meta.concrete_fields:
            if field.related_model in owned and field.related_model is not model:
                order.add(field.related_model, model)
    return list(order.static_order())


def rows_of(person: Person, model: type[Model]) -> QuerySet[Any]:
    return model._base_manager.filter(**{paths_to_owner()[model]: person.pk})


def _key_to(parent: type[Model], model: type[Model]) -> str | None:
    """The name of a foreign key that every row has. History makes all keys optional, so ask its original."""
    original = getattr(model, "instance_type", model)
    keys = (field for field in original._meta.concrete_fields if field.related_model is parent)
    return next((key.name for key in keys if not key.null), None)
