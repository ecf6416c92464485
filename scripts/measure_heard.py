"""Measure how often an English line finds the Japanese phrase that people heard in it.

    python scripts/measure_heard.py PAIRS_TSV

The file has the columns english and heard. Ours has half of the pairs in
github.com/ozumin/soramimi at 79ecf22, which viewers sent to the programme 空耳アワー. The lines of
the test part are the queries, and the list has the heard phrases of every part.
"""

import argparse
import csv
import statistics
from pathlib import Path

from corpora import part_of

import kikiwake as kw


def load_pairs(description: str | None) -> list[tuple[str, str]]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("pairs", type=Path, help="a TSV file with the columns english and heard")
    with parser.parse_args().pairs.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [(row["english"], row["heard"]) for row in rows]


def main() -> None:
    pairs = load_pairs(__doc__)
    index = kw.Index(list(dict.fromkeys(heard for _, heard in pairs)))
    tested = [(english, heard) for english, heard in pairs if part_of(english) == "test"]
    print(f"{len(tested)} lines among {len(index)} phrases")
    for profile in ("parody", "hearing"):
        for name in ("as loanwords", "also as heard"):
            # The first reading is the loanword one.
            queries = [
                kw.readings(english)[0] if name == "as loanwords" else english
                for english, _ in tested
            ]
            found = index.search_many(queries, 10, profile)
            print(f"{profile:9}{name:15}", end="")
            for k in (1, 10):
                share = statistics.fmean(
                    heard in [hit.word for hit in hits[:k]]
                    for (_, heard), hits in zip(tested, found, strict=True)
                )
                margin = 1.96 * (share * (1 - share) / len(tested)) ** 0.5
                print(f"  Recall@{k} {share:.2f} ± {margin:.2f}", end="")
            print()


if __name__ == "__main__":
    main()
