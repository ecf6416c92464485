"""Measure how many of the drug names that were really mixed up `pairs` finds, beside RapidFuzz.

    python scripts/measure_confusable.py PAIRS_TSV NAMES_TXT

The table has the columns first and second, which are brand names without their dosage forms. The
text file has other brand names, one a line. The list is all the names of both files.

Our pairs were collected by a model, before any was scored, from the Ministry of Health's notice of
2008-12-04, PMDA's 医療安全情報 No. 69, yakuzaic.com/archives/2976 and nine other pages. Our other
names are the 404 further brands in katakana in data/brand_names_ja.json of
github.com/mizuking796/kusuri at 02a61ff.

A pair is caught if either name lists the other. A pair that is listed from both sides is read once.
The longer the list is, the fewer pairs the nearest few names catch.
"""

import argparse
import csv
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import JaroWinkler, Levenshtein

import kikiwake as kw

PROFILES = ("spelling", "hearing", "parody")
THRESHOLDS = (0.7, 0.6, 0.5)
NEAREST = (1, 3, 5, 10)
PEERS = {
    "Levenshtein": Levenshtein.normalized_similarity,
    "Jaro-Winkler": JaroWinkler.normalized_similarity,
}

Unordered = set[frozenset[str]]


def unordered(pairs: Iterable[kw.Pair]) -> Unordered:
    return {frozenset((pair.first.word, pair.second.word)) for pair in pairs}


def peer_nearest(names: list[str], scorer: Callable[..., float], k: int) -> Unordered:
    scores = process.cdist(names, names, scorer=scorer)
    np.fill_diagonal(scores, -1)
    nearest = np.argsort(-scores, axis=1, kind="stable")[:, :k]
    return {
        frozenset((name, names[other]))
        for name, others in zip(names, nearest, strict=True)
        for other in others
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pairs", type=Path)
    parser.add_argument("names", type=Path)
    args = parser.parse_args()
    with args.pairs.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        confused = {frozenset((row["first"], row["second"])) for row in rows}
    others = {line.strip() for line in args.names.read_text(encoding="utf-8").splitlines()} - {""}
    # A tie goes to the earlier name, so the confused names must not come first.
    names = sorted(others.union(*confused))
    print(f"{len(confused):,} confused pairs among {len(names):,} names")

    def show(label: str, found: Unordered) -> None:
        caught = len(found & confused)
        print(
            f"{label:<26}{caught:>4} caught ({caught / len(confused):.2f}), "
            f"{len(found):>7,} pairs to read"
        )

    index = kw.Index(names)
    for profile in PROFILES:
        for threshold in THRESHOLDS:
            show(f"{profile}, from {threshold}", unordered(index.pairs(threshold, profile)))
        for k in NEAREST:
            show(f"{profile}, nearest {k}", unordered(index.pairs(nearest=k, profile=profile)))
    for label, scorer in PEERS.items():
        for k in NEAREST:
            show(f"{label}, nearest {k}", peer_nearest(names, scorer, k))


if __name__ == "__main__":
    main()
