"""How the time to check one item grows up to the size limits: `python -m tests.benchmarks.wording`.

Each item has four renderings about as long as its text, and all four fail, so that all four are checked.
"""

import random
import string
from time import process_time

from personal.rules.resolutions import Resolution
from radar.rules.resolution import Rendering, validate
from radar.rules.units import Role, Unit, split_by_units
from tests.renderings import resolve

SIZES = (25_000, 50_000, 100_000)
LEVELS = [level for level in Resolution if level != Resolution.SOURCE]
PAIRS = 100


def repeated(piece):
    return lambda size: piece * (size // len(piece))


def prose(size, stop=". "):
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=7)) for _ in range(2_000)]
    lines = (f"{' '.join(chance.sample(words, 9)).capitalize()} {n}{stop}" for n in range(size // 60))
    return "".join(lines)[:size]


# What fills the room between the units, and what ends each claim and its qualifier.
SHAPES = {
    "prose": (prose, ". "),
    "one sentence": (lambda size: prose(size, stop=", "), ", "),
    "one sentence of short clauses": (repeated("it was; "), "; "),
    "one sentence of negations": (repeated("not so, "), ", "),
    "one word over and over": (repeated("a "), " "),
    "tiny sentences": (repeated("A! "), ". "),
    "the first unit over and over": (repeated("Job 0 ran. "), ". "),
    "Japanese": (repeated("決済機能は復旧しています。"), "。"),
    "accents": (repeated("\u0301\u0323"), ". "),
    "list items": (repeated("\n- a"), ". "),
    "unclosed emphasis": (repeated("*a _"), ". "),
    "unclosed brackets": (repeated("["), ". "),
}


def item(fill, stop, size):
    units = []
    for n in range(PAIRS):
        units.append(Unit(f"c{n}", f"Job {n} ran", Role.CLAIM, (f"q{n}",)))
        units.append(Unit(f"q{n}", f"on host {n} today", Role.QUALIFIER))
    room = size // PAIRS - 34
    filling = fill(size)
    text = "".join(
        f"{filling[n * room : (n + 1) * room]} Job {n} ran on host {n} today{stop}" for n in range(PAIRS)
    )
    # No claim's sentence is a plain copy, and only the last is unfaithful.
    said = text.replace("ran on", "ran, on").replace(f"Job {PAIRS - 1} ran", f"never Job {PAIRS - 1} ran")
    return text, units, [Rendering(level, said, tuple(unit.id for unit in units)) for level in LEVELS]


def seconds(text, units, renderings):
    start = process_time()
    validate(text, units, renderings)
    resolved = resolve(text, units, renderings, Resolution.GLANCE)
    split_by_units(text, units)
    assert resolved.level == Resolution.SOURCE
    return process_time() - start


def main():
    print(f"{'CPU seconds, best of 2':32}" + "".join(f"{size:>9,}" for size in SIZES))
    for name, (fill, stop) in SHAPES.items():
        times = (min(seconds(*item(fill, stop, size)) for _ in range(2)) for size in SIZES)
        print(f"{name:32}" + "".join(f"{time:9.2f}" for time in times), flush=True)


if __name__ == "__main__":
    main()
