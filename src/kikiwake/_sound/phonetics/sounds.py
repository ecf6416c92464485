"""Morae, and the sound that each has in its context.

A sound is a small integer, so that costs are table look-ups: 0 is the gap of an alignment,
`1 .. FINAL` are the entries of `SOUNDS`, and adding `FINAL` marks the last mora of a word.
"""

import enum
import re
from typing import Any, NamedTuple


class Kind(enum.IntEnum):
    FULL = enum.auto()
    GLIDE = enum.auto()  # A bare イ or ウ that trails another vowel: アイ, アウ.
    LONG = enum.auto()  # ー, a repeated vowel, or the second half of "ou" and "ei".
    NASAL = enum.auto()  # ン
    GEMINATE = enum.auto()  # ッ


class Sound(NamedTuple):
    kind: Kind
    consonant: str = ""
    secondary: str = ""  # "y" when palatalised (キャ, シ), "w" when labialised (クァ).
    vowel: str = ""


_ROWS = {
    "k": "カキクケコ",
    "g": "ガギグゲゴ",
    "s": "サシスセソ",
    "z": "ザジズゼゾ",
    "t": "タ__テト",
    "ts": "_チツ__",
    "d": "ダ__デド",
    "n": "ナニヌネノ",
    "h": "ハヒ_ヘホ",
    "f": "__フ__",
    "b": "バビブベボ",
    "p": "パピプペポ",
    "m": "マミムメモ",
    "y": "ヤ_ユ_ヨ",
    "r": "ラリルレロ",
    "w": "ワ____",
    "": "アイウエオ",
}
_SMALL_VOWELS = {"ァ": "a", "ィ": "i", "ェ": "e", "ォ": "o"}
_SMALL_GLIDES = {"ャ": "a", "ュ": "u", "ョ": "o"}


def _full(consonant: str, vowel: str, secondary: str = "") -> Sound:
    return Sound(Kind.FULL, consonant, "y" if consonant == "y" else secondary, vowel)


def _one_letter_morae() -> dict[str, Sound]:
    morae = {
        kana: _full(consonant, vowel, "y" if consonant and vowel == "i" else "")
        for consonant, row in _ROWS.items()
        for kana, vowel in zip(row, "aiueo", strict=True)
        if kana != "_"
    }
    # Most speakers say ヴ as ブ. A small kana that joins nothing is said in full.
    for kana, alike in zip("ヴァィゥェォャュョヮ", "ブアイウエオヤユヨワ", strict=True):
        morae[kana] = morae[alike]
    return morae | {"ン": Sound(Kind.NASAL), "ッ": Sound(Kind.GEMINATE), "ー": Sound(Kind.LONG)}


def _two_letter_morae(single: dict[str, Sound]) -> dict[str, Sound]:
    morae = {}
    for heads, tails, secondary in [
        ("キギシジチニヒビピミリ", _SMALL_GLIDES | {"ェ": "e"}, "y"),
        ("テデツフヴ", _SMALL_GLIDES, "y"),
        ("クグスズヌブプム", _SMALL_VOWELS | {"ヮ": "a"}, "w"),
        ("ツフヴ", _SMALL_VOWELS, ""),
        ("スズテデ", {"ィ": "i"}, ""),
        ("トド", {"ゥ": "u"}, ""),
    ]:
        for head in heads:
            for tail, vowel in tails.items():
                morae[head + tail] = _full(single[head].consonant, vowel, secondary)
    morae |= {"ウ" + tail: _full("w", vowel) for tail, vowel in _SMALL_VOWELS.items()}
    return morae | {"イェ": _full("y", "e")}


def _in_context(previous: Sound, mora: Sound) -> Sound:
    if mora.kind is Kind.LONG:
        return Sound(Kind.LONG, vowel=previous.vowel) if previous.vowel else previous
    # A vowel that is already long does not stretch again: オオオカ is オー, オ, カ.
    if mora.consonant or not mora.vowel or previous.kind not in (Kind.FULL, Kind.GLIDE):
        return mora
    if mora.vowel == previous.vowel or previous.vowel + mora.vowel in ("ou", "ei"):
        return Sound(Kind.LONG, vowel=previous.vowel)
    return Sound(Kind.GLIDE, vowel=mora.vowel) if mora.vowel in "iu" else mora


_MORA_SOUNDS = _one_letter_morae()
_MORA_SOUNDS |= _two_letter_morae(_MORA_SOUNDS)

MORAE = {mora: number for number, mora in enumerate(_MORA_SOUNDS)}
SOUNDS = sorted(
    {*_MORA_SOUNDS.values()}
    | {Sound(Kind.LONG, vowel=vowel) for vowel in "aiueo"}
    | {Sound(Kind.GLIDE, vowel=vowel) for vowel in "iu"}
)
GAP = 0
FINAL = len(SOUNDS)


def _sounds_after_each_sound() -> list[list[int]]:
    numbers = {sound: number for number, sound in enumerate(SOUNDS, start=1)}
    alone = [numbers[mora] for mora in _MORA_SOUNDS.values()]
    table = [alone]
    for previous in SOUNDS:
        table.append(
            [
                number if mora.consonant else numbers[_in_context(previous, mora)]
                for number, mora in zip(alone, _MORA_SOUNDS.values(), strict=True)
            ]
        )
    return table


# SOUND_AFTER[previous sound, or GAP at the start of a word][number of the mora]
SOUND_AFTER = _sounds_after_each_sound()

_MORA = re.compile("|".join(mora for mora in MORAE if len(mora) == 2) + "|.")


def not_final(sound: Any) -> Any:
    """The sound without the mark of a word's last mora. An array will do too."""
    return (sound - 1) % FINAL + 1


def split_morae(reading: str) -> list[str]:
    return _MORA.findall(reading)


def to_sounds(reading: str) -> list[int]:
    """The sounds of a reading that `read` returned."""
    sounds = []
    previous = GAP
    for mora in split_morae(reading):
        previous = SOUND_AFTER[previous][MORAE[mora]]
        sounds.append(previous)
    sounds[-1] += FINAL
    return sounds
