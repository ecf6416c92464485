"""How frequent words are, which settles the choice between the readings of a word."""

import functools
import re
from collections import defaultdict

from kikiwake._base.checkpoints import with_checkpoints
from kikiwake._sound.phonetics.kana import KANJI, fold
from kikiwake._sound.phonetics.romaji import unmarked_readings
from kikiwake._sound.phonetics.sudachi import read_frequent_word

_KANJI_OR_HIRAGANA = re.compile(f"[{KANJI}ぁ-ゖ]")
# A word that starts with a capital is more likely to be a name: Sato is 佐藤, but Kono is この.
_NAME_WEIGHT = 10


def english_frequency(word: str) -> float:
    """The share of English text that is `word`, or 0 if that is under one in a million."""
    return _frequent_words("en").get(word.lower(), 0.0)


def spelling_frequency(word: str) -> float:
    """The share of Japanese text that is spelled so, or 0 if that is under one in a million."""
    return _frequent_words("ja").get(word, 0.0)


def is_in_english(word: str) -> bool:
    """Whether English text has `word` even once in a hundred million words."""
    import wordfreq

    return word.lower() in wordfreq.get_frequency_dict("en", "large")


def japanese_frequency(reading: str) -> float:
    """The share of Japanese text that has this reading and is no loanword, or 0 if it is rare."""
    words, names = _shares_by_reading()
    return words.get(reading, 0.0) + names.get(reading, 0.0)


def likeliest_name(reading: str) -> str:
    """`reading`, or the frequent name that is spelled the same on a passport: タロウ for タロ."""
    words, names = _shares_by_reading()
    if reading in names:
        return reading
    return max(
        [reading, *_names_by_unmarked_reading().get(reading, [])],
        key=lambda each: words.get(each, 0.0) + _NAME_WEIGHT * names.get(each, 0.0),
    )


@functools.cache
def _frequent_words(language: str) -> dict[str, float]:
    import wordfreq

    return wordfreq.get_frequency_dict(language, "small")


@functools.cache
def _shares_by_reading() -> tuple[dict[str, float], dict[str, float]]:
    """The shares of ordinary words and those of names, without loanwords."""
    words: dict[str, float] = defaultdict(float)
    names: dict[str, float] = defaultdict(float)
    for word, share in with_checkpoints(_frequent_words("ja").items()):
        if _KANJI_OR_HIRAGANA.search(word):
            reading, is_name = read_frequent_word(word)
            shares = names if is_name else words
            shares[fold(reading)] += share
    return dict(words), dict(names)


@functools.cache
def _names_by_unmarked_reading() -> dict[str, list[str]]:
    names = defaultdict(list)
    for name in _shares_by_reading()[1]:
        for unmarked in unmarked_readings(name):
            names[unmarked].append(name)
    return dict(names)
