"""Link a bank's kana to 100,000 full names, against RapidFuzz with a cutoff. Both use all cores.

    python benchmarks/link.py [ROWS]

The peer is run once, on the true readings, and every case is compared with that time. So it pays
nothing for reading kanji, and it does not use the dates of birth.
"""

import argparse
import datetime
import random
import re
import time
import tracemalloc
import unicodedata
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

import kikiwake as kw
from kikiwake._sound.lists.dictionary import usual_spellings_first

ROWS, THRESHOLD = 100_000, 0.8
USUAL_NAMES = 10_000
# The peer's whole table would not fit in memory, so it is filled this many rows at a time.
ROWS_AT_ONCE = 2000
EARLIEST_BIRTH, DAYS = datetime.date(1940, 1, 1), 65 * 365

KANJI = re.compile("[一-鿿々]{2,}")
LARGE = str.maketrans("ァィゥェォッャュョヮヵヶ", "アイウエオツヤユヨワカケ")
HALF_WIDTH = str.maketrans(
    {unicodedata.normalize("NFKC", chr(code)): chr(code) for code in range(0xFF66, 0xFFA0)}
    | {"ー": "-"}
)

Name = tuple[str, str]


class Person(NamedTuple):
    written: str
    reading: str
    born: str


def usual_names(kind: str) -> list[Name]:
    """The most frequent names of a kind. Those of one kanji are mostly frequent as other words."""
    spellings = usual_spellings_first([("名詞", "固有名詞", "人名", kind)], known_only=False)
    by_frequency = sorted(spellings, key=lambda one: -one.frequency)
    names = {(one.word, one.reading): None for one in by_frequency if KANJI.fullmatch(one.word)}
    return list(names)[:USUAL_NAMES]


def two_lists(rows: int, surnames: list[Name], given: list[Name]) -> tuple[list[Person], ...]:
    """The payers and the customers. Nine payers in ten are customers."""
    draw = random.Random(0)

    def person() -> Person:
        written, reading = map(
            " ".join, zip(draw.choice(surnames), draw.choice(given), strict=True)
        )
        born = EARLIEST_BIRTH + datetime.timedelta(draw.randrange(DAYS))
        return Person(written, reading, born.isoformat())

    customers = [person() for _ in range(rows)]
    payers = draw.sample(customers, rows - rows // 10) + [person() for _ in range(rows // 10)]
    draw.shuffle(payers)
    return payers, customers


def as_a_bank_writes(kana: str) -> str:
    # Half-width kana have their voicing marks apart, as NFD does.
    return unicodedata.normalize("NFD", kana.translate(LARGE)).translate(HALF_WIDTH)


def indexes(
    payers: list[Person], customers: list[Person], *, with_readings: bool
) -> tuple[kw.Index, kw.Index]:
    kana = [
        kw.Entry(as_a_bank_writes(one.reading), fields={"who": one.written, "born": one.born})
        for one in payers
    ]
    kanji = [
        kw.Entry(one.written, one.reading, {"born": one.born})
        if with_readings
        else kw.Entry(one.written, fields={"born": one.born})
        for one in customers
    ]
    return kw.Index(kana), kw.Index(kanji)


def time_peer(payers: list[Person], customers: list[Person]) -> float:
    first, second = (
        [one.reading.translate(LARGE).replace(" ", "") for one in side]
        for side in (payers, customers)
    )
    links: list[tuple[int, int]] = []
    started = time.perf_counter()
    for start in range(0, len(first), ROWS_AT_ONCE):
        table = process.cdist(
            first[start : start + ROWS_AT_ONCE],
            second,
            scorer=Levenshtein.normalized_similarity,
            score_cutoff=THRESHOLD,
            workers=-1,
        )
        best = enumerate(table.argmax(axis=1))
        links += [(start + row, column) for row, column in best if table[row, column]]
    seconds = time.perf_counter() - started
    right = sum(payers[row].written == customers[column].written for row, column in links)
    print(f"cdist on the true readings: {len(links):,} links, {right:,} right, in {seconds:.1f} s")
    return seconds


def compare(payers: list[Person], customers: list[Person]) -> None:
    theirs = time_peer(payers, customers)
    for label, with_readings in (("with readings", True), ("with no readings", False)):
        started = time.perf_counter()
        kana, kanji = indexes(payers, customers, with_readings=with_readings)
        building = time.perf_counter() - started
        for same in (None, "born"):
            started = time.perf_counter()
            links = kana.link(kanji, min_similarity=THRESHOLD, same=same)
            linking = time.perf_counter() - started
            right = sum(pair.first.fields["who"] == pair.second.word for pair in links)
            print(
                f"{label}, same={same}: {len(links):,} links, {right:,} right; "
                f"indexes {building:.1f} s, link {linking:.1f} s; "
                f"{theirs / linking:.1f}x, or {theirs / (building + linking):.1f}x with the indexes"
            )


def show_memory(payers: list[Person], customers: list[Person]) -> None:
    kana, kanji = indexes(payers, customers, with_readings=True)
    tracemalloc.start()
    kana.link(kanji, min_similarity=THRESHOLD)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    print(
        f"link of {len(payers):,} rows: {peak / 1e6:.0f} MB at the peak, "
        f"{peak / len(payers):,.0f} bytes a row"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", type=int, nargs="?", default=ROWS)
    rows = parser.parse_args().rows
    names = usual_names("姓"), usual_names("名")
    # This compiles the kernels and opens the dictionary.
    kana, kanji = indexes(*two_lists(100, *names), with_readings=False)
    kana.link(kanji)
    kana.link(kanji, same="born")
    print(f"{rows:,} rows to {rows:,}, of which {rows - rows // 10:,} have a partner")
    compare(*two_lists(rows, *names))
    for size in (rows // 4, rows // 2, rows):
        show_memory(*two_lists(size, *names))


if __name__ == "__main__":
    main()
