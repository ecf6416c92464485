"""Fit how each kanji is read in given names, in other names and in words, from SudachiDict.

    python scripts/fit_kanji.py

The dictionary reads whole words, and does not say which kana belong to which kanji. Expectation
maximisation finds that out: a division of a reading is likely if other words read its kanji so too.
It takes about two minutes. `phonetics/kanji.py` describes the table that it writes.
"""

import functools
import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from kikiwake._sound.lists.dictionary import dictionary_entries
from kikiwake._sound.phonetics import kanji
from kikiwake._sound.phonetics.kana import KANJI
from kikiwake._sound.phonetics.sounds import split_morae
from kikiwake._sound.phonetics.spelling import in_usual_kanji

PARTS_OF_SPEECH = {
    "given name": [("名詞", "固有名詞", "人名", "名")],
    "other name": [("名詞", "固有名詞", "人名", "姓"), ("名詞", "固有名詞", "地名")],
    "word": [("名詞", "普通名詞")],
}
ROUNDS = 6
MOST_MORAE = 4
# A reading that one word alone has is mostly a piece of an irregular one, such as 今日.
FEWEST_WORDS = 1.5
LEAST_SHARE = 0.01

Division = tuple[tuple[str, str], ...]


@functools.cache
def pieces_of(reading: str, count: int) -> list[list[str]]:
    """The ways to cut a reading into `count` pieces, each of which one kanji could have."""
    morae, ways = split_morae(reading), []
    for cuts in itertools.combinations(range(1, len(morae)), count - 1):
        spans = list(itertools.pairwise([0, *cuts, len(morae)]))
        if all(end - start <= MOST_MORAE and morae[start] not in "ンッー" for start, end in spans):
            ways.append(["".join(morae[start:end]) for start, end in spans])
    return ways


def words() -> Iterator[tuple[str, list[Division]]]:
    """The kind of each short word in kanji, and the ways to deal its reading out to them."""
    short = re.compile(f"[{KANJI}]{{1,{kanji.LONGEST_GUESS}}}")
    for kind, parts_of_speech in PARTS_OF_SPEECH.items():
        entries = {
            (in_usual_kanji(entry.surface()), reading)
            for entry, reading in dictionary_entries(parts_of_speech)
            if short.fullmatch(entry.surface())
        }
        for word, reading in sorted(entries):
            ways = pieces_of(reading, len(word))
            yield kind, [tuple(zip(word, pieces, strict=True)) for pieces in ways]


def count_readings() -> dict[tuple[str, str], Counter]:
    """For each kind of word and place in it, how many words have each kanji with each reading."""
    divided = list(words())
    pooled: dict[tuple[str, str], float] = defaultdict(lambda: 1.0)
    for _ in range(ROUNDS):
        counts: dict[tuple[str, str], Counter] = defaultdict(Counter)
        for kind, divisions in divided:
            weights = [math.prod(map(pooled.__getitem__, division)) for division in divisions]
            total = sum(weights)
            for division, weight in zip(divisions, weights, strict=True):
                if weight > 1e-4 * total:
                    for place, unit in zip(kanji.places(len(division)), division, strict=True):
                        counts[kind, place][unit] += weight / total
        pooled = defaultdict(float, sum(counts.values(), Counter()))
    return {
        column: Counter({unit: n for unit, n in units.items() if pooled[unit] >= FEWEST_WORDS})
        for column, units in counts.items()
    }


def cells_of(counts: Counter) -> dict[str, str]:
    """Each kanji's readings, the most frequent first, each with its parts per million."""
    by_kanji: dict[str, dict[str, float]] = defaultdict(dict)
    for (character, reading), count in counts.most_common():
        by_kanji[character][reading] = count
    per_million = 1e6 / counts.total()
    return {
        character: " ".join(
            f"{reading}{round(count * per_million)}"
            for reading, count in readings.items()
            if count >= max(0.5, LEAST_SHARE * sum(readings.values()))
        )
        for character, readings in by_kanji.items()
    }


def main() -> None:
    counts = count_readings()
    columns = [cells_of(counts[column]) for column in kanji.COLUMNS]
    rows = [
        "\t".join([character, *(cells.get(character, "") for cells in columns)])
        for character in sorted(set().union(*columns))
    ]
    Path(str(kanji.TABLE_FILE)).write_text("\n".join([*rows, ""]), "utf-8")
    print(f"Wrote the readings of {len(rows):,} kanji.")


if __name__ == "__main__":
    main()
