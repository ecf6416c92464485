"""The places where a glossary's terms are written right, or in another form of their spelling."""

import re
import weakref
from collections.abc import Iterator
from typing import NamedTuple

from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.lists.store import each_text
from kikiwake._sound.phonetics.frequencies import english_frequency
from kikiwake._sound.phonetics.kana import tidy, tidy_with_offsets
from kikiwake._sound.phonetics.spelling import in_usual_kanji

_KEY_LENGTH = 2
_LATIN_WORD = re.compile("[A-Za-z0-9Ａ-Ｚａ-ｚ０-９]+")
_MOST_LATIN_WORDS = 3


class Written(NamedTuple):
    start: int
    end: int
    text: str  # Tidied.
    is_right: bool  # If not, it has another form of one of the term's kanji.


class Spellings:
    """A glossary's terms, arranged to be looked for at every offset of a text.

    Width and invisible marks make no difference: ＮＨＫ is NHK written right.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        spellings = list(each_text(lexicon.contents.words))
        if lexicon.contents.spellings is not None:
            for number in range(len(lexicon)):
                spellings += lexicon.spellings(number)
        # One call for all the terms is many times faster than one for each.
        tidied = tidy("\0".join(spellings)).replace("\n", "")
        self._terms = set(tidied.split("\0"))
        self._in_usual_kanji = set(in_usual_kanji(tidied).split("\0"))
        self._lengths: dict[str, set[int]] = {}
        for term in self._in_usual_kanji:
            self._lengths.setdefault(term[:_KEY_LENGTH], set()).add(len(term))

    def places_in(self, speech: str) -> Iterator[Written]:
        """Each term, even one that a line end or a tag divides."""
        tidied, offsets = tidy_with_offsets(speech)
        offsets = [offset for offset, char in zip(offsets, tidied, strict=True) if char != "\n"]
        joined = tidied.replace("\n", "")
        usual = in_usual_kanji(joined)
        for at in range(len(joined)):
            for length in {1, *self._lengths.get(usual[at : at + _KEY_LENGTH], ())}:
                if at + length <= len(usual) and usual[at : at + length] in self._in_usual_kanji:
                    text, end = joined[at : at + length], _end_of(speech, offsets[at + length - 1])
                    yield Written(offsets[at], end, text, text in self._terms)


def unknown_latin_phrases(speech: str) -> Iterator[tuple[int, int]]:
    """The spans of a few Latin words in a row, of which one is not English and so may be a slip."""
    words = list(_LATIN_WORD.finditer(speech))
    for first, head in enumerate(words):
        has_unknown, end = False, head.start()
        for word in words[first : first + _MOST_LATIN_WORDS]:
            if word is not head and speech[end : word.start()] not in (" ", ".", "-"):
                break
            has_unknown, end = has_unknown or not english_frequency(tidy(word[0])), word.end()
            if has_unknown:
                yield head.start(), end


def _end_of(speech: str, offset: int) -> int:
    """The end of the letter at `offset`, which may be written as two characters, as ｶﾞ is."""
    pair = speech[offset : offset + 2]
    return offset + (len(pair) if len(tidy(pair)) == 1 else 1)


_kept: weakref.WeakKeyDictionary[Lexicon, Spellings] = weakref.WeakKeyDictionary()


def spellings_of(lexicon: Lexicon) -> Spellings:
    if lexicon not in _kept:
        _kept[lexicon] = Spellings(lexicon)
    return _kept[lexicon]
