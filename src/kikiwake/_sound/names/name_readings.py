"""The readings that a text has because it is a name."""

import contextlib
import re
from itertools import chain, combinations, islice

from kikiwake._base.errors import UnreadableError
from kikiwake._sound.lists.legal_forms import with_short_business
from kikiwake._sound.lists.reading_cells import readings_in
from kikiwake._sound.phonetics.kana import KANJI, LARGE_KANA, SMALL_KANA
from kikiwake._sound.phonetics.lattice import Reading
from kikiwake._sound.phonetics.reading import readings_of

# Another way to write the same name costs only enough to lose a tie.
_RESPELLING_COST = 10
_MOST_WITH_SMALL_KANA = 32

_ONLY_LARGE_KANA = re.compile(f"(?=.*[あ-んア-ン])[^{KANJI}{SMALL_KANA}ぁぃぅぇぉっゃゅょゎ]+")
_MAY_BE_SMALL = re.compile(
    "(?P<likely>(?<=[キギシジチニヒビピミリ])[ユヨ](?=[ウークツン])|(?<=[シジチ])[ヤユヨ]"
    "|(?<=[フヴ])[アイエオ])"
    "|(?<=[キギニヒビピミリ])[ヤユヨ]|(?<=[テデフヴ])ユ|(?<=[テデウ])イ|(?<=[シジチウ])エ"
    "|(?<=[ウク])オ|(?<=[トド])ウ(?=[ーン])|(?<=[^ーン])ツ(?=[カ-ドハ-ポ])"
)
_TO_SMALL = dict(zip(LARGE_KANA, SMALL_KANA, strict=True))
_LATIN_WORD = r"[A-Za-zÀ-ſ][A-Za-zÀ-ſ'’.-]*"
_LATIN_NAME = re.compile(rf"{_LATIN_WORD}(?:[ ,]+{_LATIN_WORD}){{1,2}}")


def read_bare_name(word: str, given: str) -> list[Reading]:
    """The readings of a name that has lost its legal form. It has none if it cannot be read."""
    try:
        return list(chain(*readings_in(word, given)))
    except UnreadableError:
        return []


def further_readings(word: str, given: str, first: str) -> list[Reading]:
    """Both texts are tidied, and `first` is the name's first reading."""
    found = []
    if _ONLY_LARGE_KANA.fullmatch(given or word) and _MAY_BE_SMALL.search(first):
        found += [Reading(kana, _RESPELLING_COST) for kana in with_small_kana(first)]
    for text in _respellings(word, given):
        with contextlib.suppress(UnreadableError):
            found += [Reading(kana, cost + _RESPELLING_COST) for kana, cost in readings_of(text)]
    return found


def with_small_kana(reading: str) -> list[str]:
    """What a bank may have written so: キョウコ for キヨウコ. The likeliest come first."""
    places = list(_MAY_BE_SMALL.finditer(reading))
    likely = {place.start() for place in places if place["likely"]}
    starts = [place.start() for place in places]
    departures = chain.from_iterable(combinations(starts, n) for n in range(len(starts) + 1))
    found = []
    for changed in islice(departures, _MOST_WITH_SMALL_KANA):
        letters = list(reading)
        for at in (small := likely.symmetric_difference(changed)):
            letters[at] = _TO_SMALL[letters[at]]
        if small:
            found.append("".join(letters))
    return found


def _respellings(word: str, given: str) -> list[str]:
    """Sato Taro for Taro Sato, and the bank's short name for a kind of business."""
    if _LATIN_NAME.fullmatch(given or word):
        parts = (given or word).replace(",", " ").split()
        return [" ".join(parts[at:] + parts[:at]) for at in range(1, len(parts))]
    short = with_short_business(word)
    return [short] if short != word else []
