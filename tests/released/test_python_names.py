import json

import pytest

from tests.released.interface import RELEASES
from tests.released.python_names import breaks, takes_the_same_calls


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_every_released_name_imports_and_takes_its_old_arguments(release):
    assert list(breaks(json.loads((release / "python.json").read_text()))) == []


def test_a_name_that_is_gone_or_changed_is_reported():
    released = {"radar.rules.timing:nothing": None, "personal.rules.scopes:covers": ["wide", "narrow"]}
    assert list(breaks(released)) == [
        "radar.rules.timing:nothing is gone",
        "personal.rules.scopes:covers takes other arguments",
    ]


@pytest.mark.parametrize(
    ("later", "fits"),
    [
        (["a", "b=", "d=", "*", "c", "e="], True),
        (["a=", "b=", "c="], True),
        (["b=", "a=", "*", "c"], False),
        (["a", "b", "*", "c"], False),
        (["a", "*", "b=", "c"], False),
        (["a", "b=", "*", "c", "d"], False),
        (["a", "b="], False),
    ],
)
def test_a_break_is_told_from_an_addition(later, fits):
    assert takes_the_same_calls(["a", "b=", "*", "c"], later) is fits
