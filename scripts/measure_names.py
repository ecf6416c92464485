"""Measure how often a name that is typed in kana finds its kanji, in a list with no readings.

    python scripts/measure_names.py NAMES_TSV

The table has the columns kind (family or given), written, reading and count. Ours is from the lists
of athletes in github.com/soramimic/soramimi-wordlists at 71c0abe. All the names of a kind are the
list, and those that `part_of` puts into the test part are the queries, weighted by their counts.
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from corpora import part_of

import kikiwake as kw

K, MIN_SIMILARITY = 10, 0.9


def share_found(index: kw.Index, rows: list[dict[str, str]]) -> float:
    results = index.search_many([row["reading"] for row in rows], K, min_similarity=MIN_SIMILARITY)
    found = [
        row["written"] in [hit.word for hit in hits]
        for row, hits in zip(rows, results, strict=True)
    ]
    return float(np.average(found, weights=[int(row["count"]) for row in rows]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", type=Path)
    with parser.parse_args().names.open(encoding="utf-8", newline="") as file:
        names = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    for kind in ("family", "given"):
        rows = [row for row in names if row["kind"] == kind]
        index = kw.Index(dict.fromkeys(row["written"] for row in rows))
        # An entry comes out with its first reading, which is then its only one.
        first_only = kw.Index(list(index))
        tested = [row for row in rows if part_of(row["written"]) == "test"]
        print(
            f"{kind}: {len(tested):,} queries among {len(index):,} names; "
            f"{share_found(index, tested):.3f} are found, "
            f"and {share_found(first_only, tested):.3f} by the first reading alone"
        )


if __name__ == "__main__":
    main()
