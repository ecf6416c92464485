"""The other ways to read the words of a text, each with a cost for how unlikely it is.

The first reading of each word costs nothing. An alternative replaces that of one word, or of a few
in a row. A reading of the whole text is a path through the words and the alternatives.
"""

import functools
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from kikiwake._base.checkpoints import with_checkpoints
from kikiwake._sound.phonetics.frequencies import spelling_frequency
from kikiwake._sound.phonetics.kana import KANJI, tidy
from kikiwake._sound.phonetics.kanji import LONGEST_GUESS, guess_readings
from kikiwake._sound.phonetics.latin import other_latin_readings
from kikiwake._sound.phonetics.passages import Token
from kikiwake._sound.phonetics.sounds import to_sounds
from kikiwake._sound.phonetics.spelling import in_usual_kanji
from kikiwake._sound.phonetics.sudachi import look_up

MAX_READINGS = 8

# Costs are in thousandths, as those of sounds are. An alternative costs the least if it is as
# likely as the first reading. No reading is kept that is over a hundred times less likely.
LEAST_COST, GREATEST_COST = 100, 700
# A reading that is unlikely and only roughly alike is mostly a chance match. So its differences in
# sound count for more, and at this cost they count double.
DOUBLING_COST = 300
_LEAST_CHANCE = 0.01
# SudachiDict does not say how likely its readings are, so each gets this on top of its guess.
_CHANCE_IF_LISTED = 0.15
# So no reading that the dictionary lists costs more than this.
LISTED_COST = 350
# A guess is less likely to be right where the dictionary has the word and lacks that reading.
_DOUBT_IF_UNLISTED = 0.3
# The more frequent a word is beyond this, the less likely the dictionary is to lack a reading.
_WELL_KNOWN = 5e-7

# A digit may be said in English, as in 2アウト, and some have a second Japanese name.
_DIGITS = {
    **{"0": "レイ", "1": "ワン", "2": "ツー", "3": "スリー", "4": "シ フォー", "5": "ファイブ"},
    **{"6": "シックス", "7": "シチ セブン", "8": "エイト", "9": "ク ナイン", "10": "テン"},
}

_MOST_WORDS, _LONGEST_WORD = 3, 40
_HAS_KANJI = re.compile(f"[{KANJI}]")
_GUESSABLE = re.compile(f"[{KANJI}]{{1,{LONGEST_GUESS}}}")
_COUNTED = re.compile(f"[0-9]+[{KANJI}ぁ-ゖヶヵ%]")
_CAN_START_A_WORD = re.compile("[^ァィゥェォャュョヮー]")


class Reading(NamedTuple):
    kana: str
    cost: int = 0


class Alternative(NamedTuple):
    """Another reading of the words from number `first` to number `last`."""

    first: int
    last: int
    kana: str
    cost: int


def with_reading_cost(distance: Any, cost: Any) -> Any:
    """What a distance in sound comes to, through a reading of this cost. Arrays will do too."""
    return distance + cost + distance * cost // DOUBLING_COST


def alternatives_in(passage: str, tokens: Sequence[Token]) -> Iterator[Alternative]:
    """`tokens` are those of `passage`, or a run of them."""
    written = [tidy(passage[token.start : token.end]) for token in tokens]
    return alternatives_of(written, [token.reading for token in tokens])


def alternatives_of(written: Sequence[str], spoken: Sequence[str]) -> Iterator[Alternative]:
    """`written` has a text's tidied words, and `spoken` their first readings, or "" for none."""
    for first in with_checkpoints(range(len(written))):
        before = written[first - 1][-1:] if first else ""
        if before.isdigit() or _COUNTED.match("".join(written[first : first + 2])):
            continue  # A number and its counter are read as they demand of each other.
        follows_kanji = bool(_HAS_KANJI.match(before))
        for last in range(first, min(first + _MOST_WORDS, len(written))):
            if not spoken[last] or "《" in written[last] or len(written[last]) > _LONGEST_WORD:
                break
            words, reading = tuple(written[first : last + 1]), "".join(spoken[first : last + 1])
            for kana, cost in _other_readings(words, reading, follows_kanji):
                yield Alternative(first, last, kana, cost)


@functools.lru_cache(maxsize=2000)
def _other_readings(words: tuple[str, ...], reading: str, follows_kanji: bool) -> list[Reading]:
    if _HAS_KANJI.search("".join(words)):
        chances = _chances_of_kanji(words, follows_kanji)
    elif len(words) == 1 and words[0] in _DIGITS:
        chances = dict.fromkeys(_DIGITS[words[0]].split(), _CHANCE_IF_LISTED)
    elif len(words) == 1:
        chances = dict.fromkeys(other_latin_readings(words[0]), _CHANCE_IF_LISTED)
    else:
        return []
    readings = [
        Reading(kana, _cost_of(chance))
        for kana, chance in chances.items()
        if chance >= _LEAST_CHANCE and _CAN_START_A_WORD.match(kana)
    ]
    return cheapest([Reading(reading), *readings])[1:] if readings else []


def _chances_of_kanji(words: tuple[str, ...], follows_kanji: bool) -> dict[str, float]:
    spelling = "".join(words)
    usual = in_usual_kanji(spelling)
    entries = look_up(spelling) + (look_up(usual) if usual != spelling else [])
    listed = dict.fromkeys(entry.reading for entry in entries if entry.spelling == entry.standard)
    names = {entry.reading for entry in entries if "固有名詞" in entry.part_of_speech}
    chances = {}
    if _GUESSABLE.fullmatch(usual):
        doubt = _DOUBT_IF_UNLISTED if listed else 1
        frequency = max(map(spelling_frequency, [usual, *(one for one in words if len(one) > 1)]))
        doubt /= max(1, frequency / _WELL_KNOWN)
        for kana, chance in guess_readings(usual, bool(listed), _LEAST_CHANCE).items():
            chances[kana] = chance if kana in listed else chance * doubt
    for kana in listed:
        # The dictionary has 竿 as ザオ too, but a word is voiced so only inside a compound.
        unvoiced = unicodedata.normalize("NFD", kana[0])[0] + kana[1:]
        if follows_kanji or kana in names or unvoiced == kana or unvoiced not in listed:
            chances[kana] = chances.get(kana, 0) + _CHANCE_IF_LISTED
    return chances


def _cost_of(chance: float) -> int:
    unlikeliness = max(0, math.log(chance) / math.log(_LEAST_CHANCE))
    return LEAST_COST + round(unlikeliness * (GREATEST_COST - LEAST_COST))


def best_paths(written: Sequence[str], spoken: Sequence[str]) -> list[Reading]:
    """The cheapest readings of the whole text, starting with the first reading."""
    if len(written) == 1:
        others = [Reading(kana, cost) for *_, kana, cost in alternatives_of(written, spoken)]
        return [Reading(spoken[0]), *others]
    ending_at: dict[int, list[Alternative]] = {}
    for alternative in alternatives_of(written, spoken):
        ending_at.setdefault(alternative.last, []).append(alternative)
    paths_to = [[Reading("")]]
    for last, reading in enumerate(spoken):
        paths = [Reading(kana + reading, cost) for kana, cost in paths_to[last]]
        for first, _, tail, extra in ending_at.get(last, []):
            paths += [Reading(kana + tail, cost + extra) for kana, cost in paths_to[first]]
        paths_to.append(cheapest(paths) if last in ending_at else paths)
    return paths_to[-1]


def cheapest(readings: list[Reading]) -> list[Reading]:
    """Of readings that sound the same, such as ユウキ and ユーキ, only the cheapest is kept."""
    by_sound: dict[tuple[int, ...], Reading] = {}
    for reading in sorted(readings, key=lambda reading: reading.cost):
        if len(by_sound) == MAX_READINGS or reading.cost > GREATEST_COST:
            break
        by_sound.setdefault(tuple(to_sounds(reading.kana)), reading)
    return list(by_sound.values())
