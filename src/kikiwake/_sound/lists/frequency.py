"""How often words are used: from wordfreq's Japanese list, or from a column of the user's."""

import functools
import itertools
import math
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kikiwake._base.errors import InputError, quote, with_code
from kikiwake._base.progress import track_if_long
from kikiwake._sound.lists.store import Column, Texts

Frequencies = NDArray[np.float32]

# wordfreq's list ends at one in a hundred million words.
UNLISTED = 3e-9
# wordfreq lists the parts of a compound and not the compound, which is far rarer than either.
_COMPOUND_SHARE = 0.01
_BLANK_SHARE = 0.1


@functools.cache
def _listed() -> dict[str, float]:
    import wordfreq

    return wordfreq.get_frequency_dict("ja")


def listed_frequency(word: str) -> float:
    """The share of all words in print and speech that are spelled so, or 0 if it is not listed."""
    return _listed().get(unicodedata.normalize("NFKC", word).casefold(), 0.0)


def frequency_estimator() -> Callable[[str], float]:
    """A function that also knows compounds, by their rarest part. It serves one thread."""
    import sudachipy

    tokenizer: Any = sudachipy.Dictionary(dict="core").tokenizer(mode="A", fields={"surface"})
    frequency_of_part = functools.cache(listed_frequency)

    def estimate(word: str) -> float:
        if frequency := listed_frequency(word):
            return frequency
        # Sudachi takes neither half a surrogate pair nor a text of any length.
        parts = tokenizer.tokenize(word.encode(errors="replace").decode()[:200])
        surfaces = itertools.filterfalse(str.isspace, map(sudachipy.Morpheme.surface, parts))
        return max(UNLISTED, _COMPOUND_SHARE * min(map(frequency_of_part, surfaces), default=0.0))

    return estimate


def frequencies_of_words(words: Texts) -> Frequencies:
    estimate = frequency_estimator()
    numbers = track_if_long(range(len(words)), "Looking up word frequencies")
    return np.array([estimate(words[number]) for number in numbers], np.float32)


def frequencies_of_column(name: str, column: Column, words: Texts) -> Frequencies:
    """A blank or a 0 counts as ten times rarer than the rarest word that has a number."""
    counts = np.zeros(len(column.values))
    for code in range(len(counts)):
        counts[code] = _as_count(column.values[code])
        if not 0 <= counts[code] < math.inf:
            word = words[int(np.argmax(column.codes == code))]
            error = InputError(
                f"The column {quote(name)} must hold counts or frequencies of 0 or more, but "
                f"{quote(word)} has {quote(column.values[code])}."
            )
            raise with_code(error, "not_a_count", name=name, word=word, value=column.values[code])
    if not counts.any():
        error = InputError(f"The column {quote(name)} has no count above 0.")
        raise with_code(error, "no_counts", name=name)
    counts[counts == 0] = counts[counts > 0].min() * _BLANK_SHARE
    shares = np.maximum(counts / counts.max(), np.finfo(np.float32).tiny)
    return np.asarray(shares[column.codes], np.float32)


def _as_count(cell: str) -> float:
    text = unicodedata.normalize("NFKC", cell).replace(",", "").strip().removesuffix("%")
    try:
        return float(text or 0)
    except ValueError:
        return math.nan


def rarities(frequencies: Frequencies) -> NDArray[np.float64]:
    """How many times ten each word is rarer than the most frequent one."""
    logarithms = np.log10(frequencies.astype(np.float64))
    return np.asarray(logarithms.max() - logarithms)
