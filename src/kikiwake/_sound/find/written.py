"""The places where a glossary's terms are already written right."""

import weakref
from collections.abc import Iterator

from kikiwake._base.checkpoints import with_checkpoints
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.lists.store import each_text
from kikiwake._sound.phonetics.kana import tidy, tidy_with_offsets

_KEY_LENGTH = 2
_TERMS_AT_ONCE = 5000


class Spellings:
    """A glossary's terms, arranged to be looked for at every offset of a text.

    Width and invisible marks make no difference: ＮＨＫ is NHK written right.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        spellings = list(each_text(lexicon.contents.words))
        if lexicon.contents.spellings is not None:
            for number in with_checkpoints(range(len(lexicon))):
                spellings += lexicon.spellings(number)
        # One call for many terms is many times faster than one for each.
        self._terms: set[str] = set()
        for start in with_checkpoints(range(0, len(spellings), _TERMS_AT_ONCE)):
            joined = "\0".join(spellings[start : start + _TERMS_AT_ONCE])
            self._terms.update(tidy(joined).replace("\n", "").split("\0"))
        self._lengths: dict[str, set[int]] = {}
        for term in with_checkpoints(self._terms):
            self._lengths.setdefault(term[:_KEY_LENGTH], set()).add(len(term))

    def places_in(self, speech: str) -> Iterator[tuple[int, int, str]]:
        """The start, end and spelling of each term, even one that a line end or a tag divides."""
        tidied, offsets = tidy_with_offsets(speech)
        offsets = [
            offset for offset, char in zip(offsets, tidied, strict=True) if char not in "\r\n"
        ]
        joined = tidied.replace("\n", "").replace("\r", "")
        for at, char in with_checkpoints(enumerate(joined)):
            for length in {1, *self._lengths.get(joined[at : at + _KEY_LENGTH], ())}:
                term = joined[at : at + length] if length > 1 else char
                if len(term) == length and term in self._terms:
                    yield offsets[at], _end_of(speech, offsets[at + length - 1]), term


def _end_of(speech: str, offset: int) -> int:
    """The end of the letter at `offset`, which may be written as two characters, as ｶﾞ is."""
    pair = speech[offset : offset + 2]
    return offset + (len(pair) if len(tidy(pair)) == 1 else 1)


_kept: weakref.WeakKeyDictionary[Lexicon, Spellings] = weakref.WeakKeyDictionary()


def spellings_of(lexicon: Lexicon) -> Spellings:
    if lexicon not in _kept:
        _kept[lexicon] = Spellings(lexicon)
    return _kept[lexicon]
