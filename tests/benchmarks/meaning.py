"""How often a rule on the same subject is found, and how often an unrelated sentence is flagged.

    python -m tests.benchmarks.meaning [tuning]

Each set has 48 rules, a paraphrase or an opposite of each in other words, and 32 sentences on other
subjects, all model-written and model-labelled. Every sentence is compared with all 48 rules.
`tuning` tries thresholds on its own set. The one in use is the lowest that flags at most a fifth there,
which leaves room under the aim of a quarter. The held-out set has no part in that choice.
"""

import csv
import sys

from personal.beliefs.similar import WordIndex
from personal.rules.meaning import CLOSE_ENOUGH
from radar.meaning.encoder import encode, unit_vectors
from tests.needs import ROOT, sentence_encoder

LISTED = 3


def report(name, rows, listed):
    """The related rows come first, so each has the same place as its rule."""
    found = [place in listed[place][:LISTED] for place, row in enumerate(rows) if row["rule"]]
    flagged = [bool(listed[place]) for place, row in enumerate(rows) if not row["rule"]]
    print(f"{name:14} found {sum(found)} of {len(found)}, flagged {sum(flagged)} of {len(flagged)} unrelated")


def main():
    tuning = sys.argv[1:] == ["tuning"]
    with open(ROOT / "tests" / "data" / f"subjects-{'tuning' if tuning else 'held-out'}.tsv") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    rules, others = [row["rule"] for row in rows if row["rule"]], [row["other"] for row in rows]
    report("shared words", rows, list(map(WordIndex(rules).sharing, others)))
    vectors = unit_vectors(encode(sentence_encoder(), [*rules, *others]))
    cosines = vectors[len(rules) :] @ vectors[: len(rules)].T
    for threshold in [each / 100 for each in range(28, 46)] if tuning else [CLOSE_ENOUGH]:
        listed = [[place for place in (-row).argsort() if row[place] >= threshold] for row in cosines]
        report(f"cosine {threshold:.2f}", rows, listed)


if __name__ == "__main__":
    main()
