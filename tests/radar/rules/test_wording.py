import json
import re
from pathlib import Path

import pytest

from personal.rules.resolutions import Resolution
from radar.rules.resolution import Rendering
from radar.rules.units import Role, Unit
from radar.rules.wording import Wording
from tests.needs import shared_data
from tests.renderings import resolve

CASES = Path(__file__).with_name("wording_cases.txt").read_text(encoding="utf-8").splitlines()[1:]


def fault(marked, rendering):
    claim, qualifier = (re.search(marks, marked, re.DOTALL)[1] for marks in ("⟦(.*)⟧", "{(.*)}"))
    units = [Unit("c", claim, Role.CLAIM, ("q",)), Unit("q", qualifier, Role.QUALIFIER)]
    return Wording(re.sub("[⟦⟧{}]", "", marked), units).fault(rendering, {"c", "q"})


@pytest.mark.parametrize("case", CASES)
def test_only_a_faithful_rendering_passes(case):
    unescaped = case[2:].encode("ascii", "backslashreplace").decode("unicode_escape")
    assert (fault(*unescaped.split(" => ")) is None) == case.startswith("+")


def test_a_fault_names_its_kind_and_none_of_the_senders_words():
    found = fault("⟦Pain fell⟧ {in mice}.", "Pain fell by 12% in mice.")
    assert found == "The sentence with unit 1 adds a number that its sentence in the text lacks."


@pytest.mark.parametrize("padding", ["It works. " * 2001, "not so, " * 101], ids=["repeats", "negations"])
def test_past_a_limit_the_check_fails_and_says_so(padding):
    assert "too much to check" in fault(padding + "⟦It works⟧ {in mice}.", "It works in mice.")


def test_the_public_cases():
    for case in json.loads(shared_data("wording-cases.json").read_text(encoding="utf-8")):
        units = [Unit(u["id"], u["quote"], Role(u["role"]), tuple(u["depends_on"])) for u in case["units"]]
        ladder = [Rendering(Resolution(r["level"]), r["text"], tuple(r["units"])) for r in case["renderings"]]
        assert resolve(case["text"], units, ladder, Resolution.GLANCE).level == case["expect"], case["name"]
