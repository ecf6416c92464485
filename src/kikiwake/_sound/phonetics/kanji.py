"""Guess how a few kanji are read together, from how each is read in other names and words."""

import functools
import math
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


def guess_readings(kanji: str, is_known_word: bool, least_chance: float) -> dict[str, float]:
    """The chance of each reading. That of a known word is in doubt only if it may be a name too."""
    shares = {
        kind: [_shares(*pair, kind) for pair in zip(kanji, places(len(kanji)), strict=True)]
        for kind in KINDS
    }
    sizes = {kind: math.prod(total for total, _ in shares[kind]) for kind in KINDS}
    chances: dict[str, float] = {}
    for kind in KINDS:
        if not sizes[kind] or (kind == "word" and is_known_word):
            continue
        guesses = [("", sizes[kind] / sum(sizes.values()))]
        for _, readings in shares[kind]:
            guesses = [
                (head + tail, chance * share)
                for head, chance in guesses
                for tail, share in readings
                if chance * share >= least_chance
            ]
        for reading, chance in guesses:
            chances[reading] = chances.get(reading, 0) + chance
    return chances


def known_readings(character: str) -> list[str]:
    """Each way in which the kanji is read anywhere, however seldom."""
    return re.findall(r"[^\d\s]+", _lines().get(character, "")[1:])


@functools.cache
def _shares(character: str, place: str, kind: str) -> tuple[int, list[tuple[str, float]]]:
    """How often the kanji is in this place, and the share of each of its readings there."""
    if character not in _lines():
        return 0, []
    cell = _lines()[character].split("\t")[1 + COLUMNS.index((kind, place))]
    counts = [(reading, int(count)) for reading, count in re.findall(r"([^\d ]+)(\d+)", cell)]
    total = sum(count for _, count in counts)
    return total, [(reading, count / total) for reading, count in counts]


@functools.cache
def _lines() -> dict[str, str]:
    return {line[0]: line for line in TABLE_FILE.read_text("utf-8").splitlines()}
