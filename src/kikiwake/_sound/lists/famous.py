"""Themes of names that people know, from the installed dictionaries.

A name must be frequent, and must be taken for such a name when it stands alone. Otherwise it may
owe its frequency to another word that is spelled the same.
"""

from collections.abc import Iterator

import wordfreq

from kikiwake._sound.lists.dictionary import Spelling, is_read_as, open_sudachi
from kikiwake._sound.phonetics.kana import fold, has_kanji, is_kana
from kikiwake._sound.phonetics.openjtalk import is_place, pronounce

_NAME = "固有名詞"
_LEAST_FREQUENCY = 3e-7


def surnames() -> list[Spelling]:
    # A surname such as 福島 is better known as a place.
    return [one for one in _names("人名", "姓") if has_kanji(one.word) and not is_place(one.word)]


def given_names() -> list[Spelling]:
    return [one for one in _names("人名", "名") if has_kanji(one.word) and not is_place(one.word)]


def famous_places() -> list[Spelling]:
    return [one for one in _names("地名") if is_place(one.word)]


def stations() -> list[Spelling]:
    """Those that are named after a well-known place. Most of those in kana alone are abroad."""
    names = _names("一般", ending="駅", ending_reading="エキ")
    return [one for one in names if has_kanji(one.word) and is_place(one.word)]


def _names(*kind: str, ending: str = "", ending_reading: str = "") -> Iterator[Spelling]:
    """The frequent words that Sudachi takes for this kind of name, once they have the ending."""
    dictionary = open_sudachi()
    tokenizer = dictionary.tokenizer()
    is_wanted = dictionary.pos_matcher([("名詞", _NAME, *kind)])
    for word, frequency in wordfreq.get_frequency_dict("ja").items():
        # A lone character is mostly a piece of other words, and Latin letters are mostly English.
        if frequency < _LEAST_FREQUENCY or len(word) == 1 or word.isascii():
            continue
        parts = tokenizer.tokenize(word + ending)
        if len(parts) > 1 or not is_wanted(parts[0]):
            continue
        if [spoken.subtype for spoken in pronounce(word)] != [_NAME]:
            continue
        # Of the readings that Sudachi lists, OpenJTalk picks the usual one.
        for entry in filter(is_wanted, dictionary.lookup(word + ending)):
            reading = fold(entry.reading_form()).removesuffix(ending_reading)
            if is_kana(reading) and is_read_as(word, reading):
                yield Spelling(word, reading, frequency)
