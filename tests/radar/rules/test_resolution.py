import pytest

from personal.rules.refusal import Refusal
from personal.rules.resolutions import Resolution
from radar.rules.resolution import Rendering, validate
from radar.rules.units import Role, Unit, split_by_units
from tests.renderings import resolve

GLANCE, BRIEF, SUMMARY, DETAIL, SOURCE = Resolution
TEXT = "It was unsafe. Now it is safe in mice."
CLAIM = Unit("c", "safe", Role.CLAIM, ("q",))
QUALIFIER = Unit("q", "in mice", Role.QUALIFIER)
UNITS = [CLAIM, QUALIFIER]


def rendering(level, text="Safe in mice.", units="cq"):
    return Rendering(level, text, tuple(units))


@pytest.mark.parametrize(
    ("floor", "level"), [(GLANCE, BRIEF), (BRIEF, BRIEF), (SUMMARY, SUMMARY), (DETAIL, SOURCE)]
)
def test_the_lowest_rendering_at_or_above_the_floor_is_chosen(floor, level):
    assert resolve(TEXT, UNITS, [rendering(SUMMARY), rendering(BRIEF)], floor).level == level


@pytest.mark.parametrize(
    ("ladder", "name", "level"),
    [
        ([rendering(BRIEF, units="")], "membership", SOURCE),
        ([rendering(BRIEF, units="cqx")], "membership", SOURCE),
        ([rendering(BRIEF), rendering(DETAIL, units="q")], "nesting", DETAIL),
        ([rendering(BRIEF, units="c")], "closure", SOURCE),
        ([rendering(BRIEF, "Safe."), rendering(SUMMARY)], "wording", SUMMARY),
    ],
)
def test_each_check_fails_alone_and_is_recorded(ladder, name, level):
    validate(TEXT, UNITS, ladder)
    resolved = resolve(TEXT, UNITS, ladder, GLANCE)
    assert resolved.level == level
    assert len(resolved.checks) == 4 * len(ladder)
    assert [(c.level, c.name) for c in resolved.checks if not c.passed] == [(BRIEF, name)]


@pytest.mark.parametrize(
    ("units", "ladder", "field"),
    [
        ([Unit("c", "in rats", Role.CLAIM)], [], "units[0].quote"),
        ([Unit("c", " ", Role.CLAIM)], [], "units[0].quote"),
        ([QUALIFIER, QUALIFIER], [], "units[1].id"),
        ([CLAIM], [], "units[0].depends_on"),
        ([CLAIM, Unit("q", "mice", Role.QUALIFIER, ("c",))], [], "units[0].depends_on"),
        ([Unit(str(n), "safe", Role.OTHER) for n in range(201)], [], "units"),
        (UNITS, [rendering(BRIEF), rendering(BRIEF)], "renderings[1].level"),
        (UNITS, [rendering(SOURCE)], "renderings[0].level"),
    ],
)
def test_a_malformed_item_is_refused_with_its_field(units, ladder, field):
    with pytest.raises(Refusal) as refusal:
        validate(TEXT, units, ladder)
    assert refusal.value.field == field


def test_marks_fall_on_whole_words_and_the_shorter_of_two_quotes_wins():
    assert split_by_units(TEXT, [CLAIM, Unit("e", "is safe in mice", Role.EVIDENCE)]) == [
        ("It was unsafe. Now it ", None),
        ("is ", Role.EVIDENCE),
        ("safe", Role.CLAIM),
        (" in mice", Role.EVIDENCE),
        (".", None),
    ]
