"""Measure how well a bank's kana are linked to kanji that have no readings, beside two peers.

    python scripts/measure_link.py BRANCHES_TSV NAMES_TSV [--part development|test]

The branches have the columns written and bank_kana. Ours are from
github.com/zengin-code/source-data at d645216. The names are those of `measure_names.py`, and the
people are made up from them. `part_of` splits both by how a name is written.

Precision is the share of the links that are right. Recall is the share that are linked rightly, of
the rows whose partner is in the list. Each task is run again with half of the kanji removed, where
a row that has lost its partner should get no link.

The peers, RapidFuzz and Splink, compare each name's first reading. Their setups were chosen on the
development part. Splink is no dependency of ours, so install it apart:

    pip install --target PEERS 'splink>=5,<6'
    PYTHONPATH=PEERS python scripts/measure_link.py ...
"""

import argparse
import csv
import functools
import importlib.util
import random
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from corpora import part_of
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

import kikiwake as kw

PEOPLE = 3000
PARTS = {"development": ("train", "validation"), "test": ("test",)}
MIN_LEVENSHTEIN = 0.8
# Splink is shown at even odds, and at the threshold that gave it the best F1.
MIN_PROBABILITIES = (0.5, 0.1)
NO_SPLINK = (
    "Splink is not installed. Run `pip install --target PEERS 'splink>=5,<6'`, "
    "and then run this script with PYTHONPATH=PEERS."
)

LARGE = str.maketrans("ァィゥェォッャュョヮヵヶ", "アイウエオツヤユヨワカケ")
HALF_WIDTH = str.maketrans(
    {unicodedata.normalize("NFKC", chr(code)): chr(code) for code in range(0xFF66, 0xFFA0)}
    | {"ー": "-"}
)
SAME_SOUND = str.maketrans("ヂヅヲヰヱ-", "ジズオイエー")
LONG_VOWEL = re.compile(
    "(?<=[オコゴソゾトドノホボポモヨロ])[ウオ]|(?<=[ウクグスズツヌフブプムユル])ウ"
    "|(?<=[エケゲセゼテデネヘベペメレ])[イエ]|(?<=[イキギシジチニヒビピミリ])イ"
    "|(?<=[アカガサザタダナハバパマヤラワ])ア"
)

Row = dict[str, str]


class Task(NamedTuple):
    """`partners` has, for each row of `kana`, the written names that are right for it."""

    label: str
    kana: list[str]
    kanji: list[str]
    partners: list[set[str]]


class Link(NamedTuple):
    row: int
    written: str
    doubt: str = ""


def read_table(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def as_a_bank_writes(kana: str) -> str:
    # Half-width kana have their voicing marks apart, as NFD does.
    return unicodedata.normalize("NFD", kana.translate(LARGE)).translate(HALF_WIDTH)


def branches(rows: list[Row], part: str) -> Task:
    written_as: dict[str, set[str]] = {}
    for row in rows:
        written_as.setdefault(row["bank_kana"], set()).add(row["written"])
    kana = [row["bank_kana"] for row in rows if part_of(row["written"]) in PARTS[part]]
    return Task(
        "Branches",
        [as_a_bank_writes(name) for name in kana],
        list(dict.fromkeys(row["written"] for row in rows)),
        [written_as[name] for name in kana],
    )


def people(rows: list[Row], part: str, space: str) -> Task:
    draw = random.Random(0)

    def drawn(kind: str) -> list[Row]:
        pool = [r for r in rows if r["kind"] == kind and part_of(r["written"]) in PARTS[part]]
        return draw.choices(pool, [int(row["count"]) for row in pool], k=PEOPLE)

    names = list(zip(drawn("family"), drawn("given"), strict=True))
    kanji = [family["written"] + space + given["written"] for family, given in names]
    return Task(
        f"People, kanji {'with' if space else 'without'} a space",
        [as_a_bank_writes(f"{family['reading']} {given['reading']}") for family, given in names],
        # A tie goes to the earlier row, so the order must say nothing of who is who.
        draw.sample(kanji, len(kanji)),
        [{written} for written in kanji],
    )


def halved(task: Task) -> Task:
    kept = random.Random(1).sample(task.kanji, len(task.kanji) // 2)
    return task._replace(label=f"{task.label}, half removed", kanji=kept)


def by_kikiwake(task: Task) -> list[Link]:
    rows = [kw.Entry(name, fields={"id": str(row)}) for row, name in enumerate(task.kana)]
    pairs = kw.Index(rows).link(kw.Index(task.kanji))
    return [Link(int(pair.first.fields["id"]), pair.second.word, pair.doubt) for pair in pairs]


def levelled(kana: str) -> str:
    """Full-width large kana with no space, and with ー for every long vowel."""
    wide = unicodedata.normalize("NFKC", kana).replace(" ", "")
    return LONG_VOWEL.sub("ー", wide.translate(LARGE).translate(SAME_SOUND))


@functools.cache
def first_reading(written: str) -> str:
    try:
        # The peers do better when a full name is read without its space.
        return kw.readings(written.replace(" ", ""))[0]
    except kw.UnreadableError:
        # The row stays in the list, and counts against recall.
        return ""


def peer_readings(task: Task) -> tuple[list[str], list[str]]:
    return (
        [levelled(name) for name in task.kana],
        [levelled(first_reading(name)) for name in task.kanji],
    )


def by_rapidfuzz(task: Task) -> list[Link]:
    scores = process.cdist(
        *peer_readings(task), scorer=Levenshtein.normalized_similarity, dtype="float64"
    )
    return [
        Link(row, task.kanji[best])
        for row, best in enumerate(scores.argmax(axis=1))
        # Rounding must not lose a score that is just at the threshold.
        if scores[row, best] >= MIN_LEVENSHTEIN - 1e-9
    ]


def by_splink(task: Task) -> list[tuple[Link, float]]:
    """Each row's best link with its probability, from a model that is fitted with no labels."""
    from splink import DuckDBAPI, Linker, SettingsCreator, block_on
    from splink.comparison_library import NameComparison

    database, tables = DuckDBAPI(), []
    for side, readings in zip("ab", peer_readings(task), strict=True):
        table = pd.DataFrame({"unique_id": range(len(readings)), "name": readings})
        # Splink fits one column where another agrees, so it needs two. A name's first and last
        # three kana did about as well as its halves, or as the surname and the given name.
        table = table.assign(head=table["name"].str[:3], tail=table["name"].str[-3:])
        tables.append(database.register(table, dataset_display_name=side))
    settings = SettingsCreator(
        link_type="link_only",
        comparisons=[NameComparison("head"), NameComparison("tail")],
        blocking_rules_to_generate_predictions=[
            "left(l.name, 1) = left(r.name, 1)",
            "right(l.name, 2) = right(r.name, 2)",
        ],
    )
    linker = Linker(tables, settings, log_level="ERROR")
    linker.training.estimate_probability_two_random_records_match([block_on("name")], recall=0.7)
    linker.training.estimate_u_using_random_sampling(max_pairs=1e6, seed=0)
    for column in ("head", "tail"):
        linker.training.estimate_parameters_using_expectation_maximisation(block_on(column))
    scored = linker.inference.predict(threshold_match_probability=min(MIN_PROBABILITIES))
    best: dict[int, tuple[Link, float]] = {}
    for pair in sorted(
        scored.as_record_list(), key=lambda p: (-p["match_weight"], p["unique_id_r"])
    ):
        link = Link(pair["unique_id_l"], task.kanji[pair["unique_id_r"]])
        best.setdefault(link.row, (link, pair["match_probability"]))
    return list(best.values())


def share(count: int, total: int) -> str:
    return f"{count / total:.3f}" if total else "undefined"


def count_right(task: Task, links: Iterable[Link]) -> int:
    return sum(link.written in task.partners[link.row] for link in links)


def report(task: Task) -> None:
    listed = set(task.kanji)
    linkable = sum(not partners.isdisjoint(listed) for partners in task.partners)
    print(
        f"{task.label}: {len(task.kana):,} rows to {len(task.kanji):,}; {linkable:,} have a partner"
    )

    def show(label: str, links: list[Link]) -> None:
        right = count_right(task, links)
        print(f"  {label:<22}precision {share(right, len(links))}, recall {share(right, linkable)}")

    ours = by_kikiwake(task)
    sure = [link for link in ours if not link.doubt]
    show("kikiwake", ours)
    print(f"    {share(len(ours) - len(sure), len(ours))} of its links have a doubt")
    show("  those with no doubt", sure)
    wrong = [link for link in ours if link.written not in task.partners[link.row]]
    true = {
        (kana, one) for kana, names in zip(task.kana, task.partners, strict=True) for one in names
    }
    homophones = sum((task.kana[link.row], link.written) in true for link in wrong)
    print(f"    {homophones} of its {len(wrong)} wrong links go to a name of the very same kana")
    show(f"RapidFuzz from {MIN_LEVENSHTEIN}", by_rapidfuzz(task))
    scored = by_splink(task)
    for least in MIN_PROBABILITIES:
        show(f"Splink from {least}", [link for link, chance in scored if chance >= least])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("branches", type=Path)
    parser.add_argument("names", type=Path)
    parser.add_argument("--part", choices=PARTS, default="development")
    args = parser.parse_args()
    if importlib.util.find_spec("splink") is None:
        raise SystemExit(NO_SPLINK)
    names = read_table(args.names)
    for task in (
        branches(read_table(args.branches), args.part),
        people(names, args.part, " "),
        people(names, args.part, ""),
    ):
        report(task)
        report(halved(task))


if __name__ == "__main__":
    main()
