"""Models and their hosts bend a tool's schema in a few well-known ways. Each has only one meaning."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from rest_framework import serializers

from personal.api import fields

# What is sent for an argument that isn't used, by hosts that make a model fill in every one.
_UNUSED = ("", "null")
# Confidence is `moderate` where consequence is `medium`, and models mix the two up.
_SAME_LEVEL = {"medium": "moderate", "moderate": "medium"}


def as_meant(field: serializers.Field, value: Any) -> Any:
    """The value as the REST API takes it. One that makes no sense is passed on, for the field to refuse."""
    if isinstance(value, str) and not field.required and value.strip() in _UNUSED:
        return None
    match field, _decoded(field, value):
        case fields.Strict(), Mapping() as given:
            known = field.fields
            return {
                name: as_meant(known[name], each) if name in known else each for name, each in given.items()
            }
        case fields.List(), list() as given if len(given) <= field.limit:
            return [as_meant(field.child, each) for each in given]
        case fields.Choice(), str() as word if _SAME_LEVEL.get(word.lower()) in field.choices:
            return _SAME_LEVEL[word.lower()]
        case fields.Duration(), int() | float() as seconds:
            return f"{seconds}s"
    return value


def _decoded(field: serializers.Field, value: Any) -> Any:
    """A list, an object or a number of seconds may come as a string of JSON."""
    if isinstance(value, str) and isinstance(field, fields.Strict | fields.List | fields.Duration):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value
