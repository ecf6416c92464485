"""Guess how a few kanji are read together, from how each is read in other names and words."""

import functools
import re
from importlib import resources

# scripts/fit_kanji.py writes this file. A line has a kanji, and then a cell for each of `COLUMNS`.
# A cell lists readings, each with the parts per million of that column that are this kanji so read.
TABLE_FILE = resources.files("kikiwake._sound.phonetics") / "kanji_readings.tsv"
KINDS = ("given name", "other name", "word")
COLUMNS = [(kind, place) for kind in KINDS for place in ("alone", "first", "later")]
LONGEST_GUESS = 3


def places(length: int) -> list[str]:
    return ["alone"] if length == 1 else ["first", *["later"] * (length - 1)]


def guess_readings(kanji: str, is_known_word: bool) -> dict[str, float]:
    """The chance of each reading. That of a known word is in doubt only if it may be a name too."""
    chances: dict[str, float] = {}
    total = 0.0
    for kind in KINDS:
        partial = [("", 1.0)]
        for character, place in zip(kanji, places(len(kanji)), strict=True):
            shares = _shares(character, COLUMNS.index((kind, place)))
            partial = [(head + tail, a * b) for head, a in partial for tail, b in shares]
        for reading, chance in partial:
            total += chance
            if kind != "word" or not is_known_word:
                chances[reading] = chances.get(reading, 0) + chance
    return {reading: chance / total for reading, chance in chances.items()}


@functools.cache
def _shares(character: str, column: int) -> list[tuple[str, float]]:
    if character not in _lines():
        return []
    cell = _lines()[character].split("\t")[1 + column]
    return [(reading, int(count) / 1e6) for reading, count in re.findall(r"([^\d ]+)(\d+)", cell)]


@functools.cache
def _lines() -> dict[str, str]:
    return {line[0]: line for line in TABLE_FILE.read_text("utf-8").splitlines()}
