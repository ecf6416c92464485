"""The readings that a text has because it is a name."""

import contextlib
import re
from collections.abc import Callable
from itertools import chain, combinations, islice

from kikiwake._base.errors import UnreadableError
from kikiwake._sound.lists.legal_forms import with_short_business
from kikiwake._sound.lists.reading_cells import readings_in
from kikiwake._sound.phonetics.kana import KANJI, LARGE_KANA, SMALL_KANA
from kikiwake._sound.phonetics.lattice import Reading
from kikiwake._sound.phonetics.reading import readings_of
from kikiwake._sound.phonetics.romaji import read_romaji

_MOST_SPELLINGS, _LONGEST_ROMAJI = 32, 40

_ONLY_LARGE_KANA = re.compile(f"(?=.*[あ-んア-ン])[^{KANJI}{SMALL_KANA}ぁぃぅぇぉっゃゅょゎ]+")
# Where a large kana may be a small one. It is likely to be in キヨウ and シユン, but not in キヨシ.
_MAY_BE_SMALL = re.compile(
    "(?P<likely>(?<=[キギシジチニヒビピミリ])[ユヨ](?=[ウークツン])|(?<=[シジチ])[ヤユヨ]"
    "|(?<=[フヴ])[アイエオ])"
    "|(?<=[キギニヒビピミリ])[ヤユヨ]|(?<=[テデフヴ])ユ|(?<=[テデウ])イ|(?<=[シジチウ])エ"
    "|(?<=[ウク])オ|(?<=[トド])ウ(?=[ーン])|(?<=[^ーン])ツ(?=[カ-ドハ-ポ])"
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


def further_readings(word: str, given: str, first: str) -> list[Reading]:
    """Both texts are tidied, and `first` is the name's first reading."""
    text, spellings, respelled = given or word, [], []
    if _ONLY_LARGE_KANA.fullmatch(text):
        spellings = _ways_to_change(first, _MAY_BE_SMALL, _TO_SMALL.__getitem__)
        respelled = [_DASH_BEFORE_A_DIGIT.sub("ー", text)]
    elif _LATIN_NAME.fullmatch(text):
        parts = re.split("[ ,/]+", text)
        for order in (parts[at:] + parts[:at] for at in range(len(parts))):
            morae = [read_romaji(part) or "?" for part in order]
            if "?" not in (romaji := "".join(morae)) and len(romaji) <= _LONGEST_ROMAJI:
                spellings += _ways_to_change(romaji, _MAY_BE_UNMARKED, _with_its_mark)
            else:
                respelled.append(" ".join(order))
    found = [Reading(kana) for kana in spellings if kana != first]
    for other in [*respelled, with_short_business(word)]:
        if other not in (text, word):
            with contextlib.suppress(UnreadableError):
                found += readings_of(other)
    return found


def _with_its_mark(kana: str) -> str:
    return _WITH_A_NASAL.get(kana, kana + "ウ")


def _ways_to_change(
    reading: str, may_change: re.Pattern[str], change: Callable[[str], str]
) -> list[str]:
    """The likeliest spellings with some of these places changed, as キョウコ for キヨウコ."""
    places = list(may_change.finditer(reading))
    if not places:
        return [reading]
    likely = {at for at, place in enumerate(places) if place.lastgroup == "likely"}
    numbers = range(len(places))
    departures = chain.from_iterable(combinations(numbers, n) for n in range(len(places) + 1))
    found = []
    for departure in islice(departures, _MOST_SPELLINGS):
        spelling = reading
        for at in sorted(likely.symmetric_difference(departure), reverse=True):
            start, end = places[at].span()
            spelling = spelling[:start] + change(spelling[start:end]) + spelling[end:]
        found.append(spelling)
    return found
