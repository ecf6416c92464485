"""When two texts are spelled the same, or differ only by a slip in their Latin letters."""

import functools
import re
from collections.abc import Iterable
from importlib import resources

from rapidfuzz.distance import OSA

from kikiwake._sound.phonetics.frequencies import english_frequency, japanese_frequency
from kikiwake._sound.phonetics.kana import FOLDED_KANA, KANJI, fold, tidy
from kikiwake._sound.phonetics.romaji import read_romaji
from kikiwake._sound.phonetics.ruby import without_ruby

# scripts/fit_variants.py writes this file. Each line has a kanji, and then its other forms.
VARIANTS_FILE = resources.files("kikiwake._sound.phonetics") / "kanji_variants.txt"

_REPEATED = re.compile(f"([{KANJI}])々")
_ONLY_KATAKANA = re.compile(f"[{FOLDED_KANA}ー\0]*")
_SEPARATORS = re.compile(r"[\s・]+")
_LETTERS = re.compile("[a-z]+")
_BEFORE_A_LAST_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z]\b)")
# In fewer letters than these, a slip makes another word. A longer text is no word or name.
_FEWEST_LETTERS, _MOST_LETTERS = 4, 40
_MAY_SLIP = re.compile(f"[!-~]{{{_FEWEST_LETTERS - 1},{_MOST_LETTERS}}}")


@functools.cache
def _usual_kanji() -> dict[int, str]:
    lines = VARIANTS_FILE.read_text("utf-8").split()
    return {ord(variant): line[0] for line in lines for variant in line[1:]}


def in_usual_kanji(text: str) -> str:
    """高橋 for 髙橋, and 佐佐木 for 佐々木. The length stays the same."""
    text = text.translate(_usual_kanji())
    return _REPEATED.sub(r"\1\1", text) if "々" in text else text


def spelling_key(text: str) -> str:
    """What all forms of a spelling share, whatever their width, case, spaces and kind of kana."""
    if _ONLY_KATAKANA.fullmatch(text):  # Such a text, or a whole list of them, is its own key.
        return text
    return _SEPARATORS.sub("", in_usual_kanji(fold(tidy(text).casefold())))


def spelling_keys(texts: Iterable[str]) -> list[str]:
    """One call for all the texts is many times faster than one for each."""
    all_in_one = "".join([text.replace("\0", "\ufffd") + "\0" for text in texts])
    return spelling_key(all_in_one).split("\0")[:-1]


def keys_less_a_letter(key: str) -> set[str]:
    """Two keys that are one slip apart are the same once one or both have lost a letter."""
    if len(key) < _FEWEST_LETTERS or not _MAY_SLIP.fullmatch(key):
        return set()
    return {key[:at] + key[at + 1 :] for at, char in enumerate(key) if char.isalpha()}


def spelling_difference(query: str, word: str) -> float | None:
    """0 for the same spelling, the share of the word that a slip costs, or else None.

    A slip is one letter added, dropped or changed, or two that are swapped. It costs half of a
    letter's share, much as a wrong consonant costs only a part of its mora. The word's ruby is no
    part of its spelling, but a query with ruby asks for a sound.
    """
    word = without_ruby(word)
    if query == word:
        return 0
    keys = spelling_key(query), spelling_key(word)
    if keys[0] == keys[1]:
        return 0
    length = max(map(len, keys))
    if length < _FEWEST_LETTERS or not all(map(_MAY_SLIP.fullmatch, keys)):
        return None
    if OSA.distance(*keys) > 1 or _LETTERS.sub("", keys[0]) != _LETTERS.sub("", keys[1]):
        return None
    if all(map(_is_known, _words_of(query) ^ _words_of(word))):
        return None
    return 0.5 / length


def _words_of(text: str) -> set[str]:
    return set(_LETTERS.findall(_BEFORE_A_LAST_CAPITAL.sub(" ", tidy(text)).casefold()))


@functools.lru_cache(maxsize=10_000)
def _is_known(word: str) -> bool:
    """Slack and Black are two words, as are Yuka and Yuki, or the A and the B of two plans."""
    if len(word) < _FEWEST_LETTERS - 1 or english_frequency(word):
        return True
    reading = read_romaji(word)
    return reading is not None and japanese_frequency(reading) > 0
