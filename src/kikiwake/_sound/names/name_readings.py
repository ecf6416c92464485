"""The readings that a text has because it is a name."""

import contextlib
import re
from collections.abc import Callable
from itertools import chain

from kikiwake._base.errors import UnreadableError
from kikiwake._sound.lists.legal_forms import BUSINESS, with_short_business
from kikiwake._sound.lists.reading_cells import readings_in
from kikiwake._sound.phonetics.kana import KANJI, LARGE_KANA, SMALL_KANA
from kikiwake._sound.phonetics.lattice import Reading
from kikiwake._sound.phonetics.reading import readings_of
from kikiwake._sound.phonetics.romaji import read_romaji

_MOST_SPELLINGS, _LONGEST_ROMAJI = 64, 40

_ONLY_LARGE_KANA = re.compile(
    f"(?=.*[あ-んア-ンｱ-ﾝ])[^{KANJI}{SMALL_KANA}ｧ-ｯぁぃぅぇぉっゃゅょゎ]+"
)
# Where a large kana may be a small one. It is likely to be in キヨウ and シユン, but not in キヨシ.
_MAY_BE_SMALL = re.compile(
    "(?=[アイウエオツヤユヨ])(?:"  # This only makes the search quick.
    "(?P<likely>(?<=[キギシジチニヒビピミリ])[ユヨ](?=[ウークツン])|(?<=[シジチ])[ヤユヨ]"
    "|(?<=[フヴ])[アイエオ])"
    "|(?<=[キギニヒビピミリ])[ヤユヨ]|(?<=[テデフヴ])ユ|(?<=[テデウ])イ|(?<=[シジチウ])エ"
    "|(?<=[ウク])オ|(?<=[トド])ウ(?=[ーン])|(?<=[^ーン])ツ(?=[カ-ドハ-ポ]))"
)
_TO_SMALL = dict(zip(LARGE_KANA, SMALL_KANA, strict=True))
# A passport has Ryo for リョウ, and Kenichi for ケンイチ.
_MAY_BE_UNMARKED = re.compile(
    "(?<=.)ニ[ャュョ]?|[オコゴソゾトドノホボモヨョロユュ](?![ウオーッン])"
)
_WITH_A_NASAL = {"ニ": "ンイ", "ニャ": "ンヤ", "ニュ": "ンユ", "ニョ": "ンヨ"}
# Elsewhere, a dash before a digit is taken for a sign.
_DASH_BEFORE_A_DIGIT = re.compile(r"(?<=[ァ-ヴ])-(?=\d)")
_LATIN_WORD = r"[A-Za-zÀ-ſ][A-Za-zÀ-ſ'’.-]*"
_LATIN_NAME = re.compile(rf"{_LATIN_WORD}(?:[ ,/]+{_LATIN_WORD}){{0,2}}")


def read_bare_name(word: str, given: str) -> list[Reading]:
    """The readings of a name that has lost its legal form. It has none if it cannot be read."""
    try:
        return list(chain(*readings_in(word, given)))
    except UnreadableError:
        return []


def further_readings(word: str, given: str, first: str) -> list[tuple[str, int]]:
    """Each with its cost. Both texts are bare, and `first` is the name's first reading."""
    text, spellings, respelled = given or word, [], []
    if _ONLY_LARGE_KANA.fullmatch(text):
        spellings = _ways_to_change(first, _MAY_BE_SMALL, _TO_SMALL.__getitem__)
        respelled = [_DASH_BEFORE_A_DIGIT.sub("ー", text)] if "-" in text else []
    elif _LATIN_NAME.fullmatch(text):
        parts = re.split("[ ,/]+", text)
        for order in (parts[at:] + parts[:at] for at in range(len(parts))):
            morae = [read_romaji(part) or "?" for part in order]
            if "?" not in (romaji := "".join(morae)) and len(romaji) <= _LONGEST_ROMAJI:
                spellings += _ways_to_change(romaji, _MAY_BE_UNMARKED, _with_its_mark)
            else:
                respelled.append(" ".join(order))
    found = [(kana, 0) for kana in spellings if kana != first]
    if BUSINESS.search(word):
        respelled.append(with_short_business(word))
    for other in respelled:
        if other != text:
            with contextlib.suppress(UnreadableError):
                found += readings_of(other)
    return found


def _with_its_mark(kana: str) -> str:
    return _WITH_A_NASAL.get(kana, kana + "ウ")


def _ways_to_change(
    reading: str, may_change: re.Pattern[str], change: Callable[[str], str]
) -> list[str]:
    """Each spelling with some of these places changed, as キョウコ is of キヨウコ."""
    heads, position = [""], 0
    for place in may_change.finditer(reading):
        between, kana, position = reading[position : place.start()], place[0], place.end()
        ways = [change(kana), kana] if place.lastgroup == "likely" else [kana, change(kana)]
        # In a long name, the later places are taken only in the likelier way.
        ways = ways if len(heads) < _MOST_SPELLINGS else ways[:1]
        heads = [head + between + way for head in heads for way in ways]
    return [head + reading[position:] for head in heads]
