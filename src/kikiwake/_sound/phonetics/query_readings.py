"""The readings of a query: those of any text, and for English also the ways in which it is heard.

A list's entries have no heard readings, which would only be chance matches in link, pairs and find.
"""

import re

from kikiwake._sound.phonetics.frequencies import english_frequency
from kikiwake._sound.phonetics.heard import heard_by_word
from kikiwake._sound.phonetics.kana import tidy
from kikiwake._sound.phonetics.lattice import MAX_READINGS, Reading
from kikiwake._sound.phonetics.reading import is_short_enough, readings_of
from kikiwake._sound.phonetics.sounds import to_sounds

# Kana, kanji and other scripts come after the Latin letters, unless those are in full width.
_OTHER_LETTER = re.compile(r"[^\W\x00-\u02ff０-ｚ]")
_WORD = re.compile(r"['‘’]?\w[\w'’]*")
# A word, or a term such as "ice cream", most often stands for a loanword, which a heard reading
# must not push aside. Speech is less likely to be a loanword the more words it has.
_COST_OF_A_WORD, _COST_OF_A_TERM, _COST_OF_SPEECH = 2000, 3000, 2400
# About a hundred words are this frequent. They tell speech from a term: it, up, my.
_GRAMMAR_WORD = 1e-3


class Heard(Reading):
    """A reading of English by its sounds, which is compared under `profile_for_heard`."""


def readings(text: str) -> list[str]:
    """The ways to read a word or a short phrase, in katakana: up to eight, the likeliest first.

    Kana and ruby have one reading. English is read as loanwords first, and then as it is heard.
    Raises `UnreadableError` if some of the text has no reading.
    """
    return [reading.kana for reading in query_readings(text)]


def query_readings(text: str, given: str = "") -> list[Reading]:
    """The first reading, and then the others from the cheapest on."""
    usual = readings_of(text, given)
    if given or _OTHER_LETTER.search(text):
        return usual
    words = _WORD.findall(tidy(text).replace("&", " and "))
    heard = list(filter(is_short_enough, map("".join, heard_by_word(words))))
    if not heard:
        return usual
    cost = _cost_of_hearing(words)
    by_sound: dict[tuple[int, ...], Reading] = {}
    for reading in [*usual[: MAX_READINGS - len(heard)], *(Heard(kana, cost) for kana in heard)]:
        by_sound.setdefault(tuple(to_sounds(reading.kana)), reading)
    return sorted(by_sound.values(), key=lambda reading: reading.cost)


def _cost_of_hearing(words: list[str]) -> int:
    if len(words) == 1:
        return _COST_OF_A_WORD
    is_speech = max(english_frequency(word.replace("’", "'")) for word in words) >= _GRAMMAR_WORD
    return _COST_OF_SPEECH // len(words) if is_speech else _COST_OF_A_TERM
