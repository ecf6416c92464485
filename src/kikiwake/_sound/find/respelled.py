"""The stretches that are a term in another form of its spelling, whatever the readings."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._base.checkpoints import with_checkpoints
from kikiwake._sound.find.candidates import MOST_WORDS_REREAD
from kikiwake._sound.find.words import Words
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.phonetics.frequencies import english_frequency
from kikiwake._sound.phonetics.kana import KANJI, tidy
from kikiwake._sound.phonetics.spelling import spelling_keys

# Spelling alone does not show that the term was meant: 沢山 is seldom the name 澤山, and NestJS is
# no slip for NextJS. So unless it also sounds like a mistake, it is reported but not replaced.
# The figure is not fitted. It only lies between those two thresholds.
CONFIDENCE_BY_SPELLING = 0.5

_KANJI = re.compile(f"[{KANJI}]")
_LATIN_WORD = re.compile("[A-Za-z]{3,}")


class Respelled(NamedTuple):
    first: int
    last: int
    entry: int
    similarity: float


def respelled_terms(
    lexicon: Lexicon, text: str, words: Words, allowed: NDArray[np.bool_] | None
) -> Iterator[Respelled]:
    @functools.cache
    def nearest(written: str) -> tuple[float, int] | None:
        alike = lexicon.spelled_like(written).items()
        found = [(apart, entry) for entry, apart in alike if allowed is None or allowed[entry]]
        return min(found) if found and _is_telling(written) else None

    keys, by_spelling = spelling_keys(words.written), lexicon.by_spelling()
    for first, run in with_checkpoints(enumerate(words.runs.tolist())):
        for last in range(first, min(first + MOST_WORDS_REREAD, len(keys))):
            if words.runs.item(last) != run or words.is_term.item(last):
                break
            if by_spelling.candidates("".join(keys[first : last + 1])):
                start, end = words.starts.item(first), words.ends.item(last)
                if found := nearest(text[start:end]):
                    yield Respelled(first, last, found[1], 1.0 - found[0])


def _is_telling(written: str) -> bool:
    """Kana, a single kanji and everyday English are spelled as a term is too often by chance."""
    if _KANJI.search(written):
        return len(written) > 1
    return not all(map(english_frequency, _LATIN_WORD.findall(tidy(written))))
