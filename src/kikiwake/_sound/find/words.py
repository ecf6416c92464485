"""The words of a transcript that a match may cover, as arrays."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.find.written import Spellings
from kikiwake._sound.lists.frequency import listed_frequency
from kikiwake._sound.matching.encoding import Readings, encode
from kikiwake._sound.phonetics.kana import tidy
from kikiwake._sound.phonetics.lattice import alternatives_of
from kikiwake._sound.phonetics.passages import Token, read_passage
from kikiwake._sound.phonetics.sudachi import look_up

UNLISTED_RARITY = 9.0

_KATAKANA = re.compile("[ァ-ヺー]")
_INSIDE_A_NAME = re.compile("[ \u3000・･=＝]")
# A term this short may lie inside another word by chance, as パン does in ジャパン.
_SHORT_TERM = 2
_SHORTEST_PART, _LONGEST_COMPOUND = 4, 40
_NEVER_FIRST = "ァィゥェォャュョヮーッン"


class Alternatives(NamedTuple):
    """Alternative `i` is another reading of the words from `firsts[i]` to `lasts[i]`, in order."""

    firsts: NDArray[np.int64]
    lasts: NDArray[np.int64]
    costs: NDArray[np.int64]
    readings: Readings


class Words(NamedTuple):
    """Each array has a cell for each word. A match may join only the words of one run."""

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    runs: NDArray[np.int64]
    readings: Readings
    rarities: NDArray[np.float64]  # 3 for one word in a thousand, and 6 for one in a million.
    katakana_shares: NDArray[np.float64]
    starts_phrase: NDArray[np.bool_]
    is_particle: NDArray[np.bool_]  # Or an auxiliary, such as です.
    is_verb: NDArray[np.bool_]  # Or an adjective.
    alternatives: Alternatives
    written: list[str]  # Tidied.


def words_of(speech: str, terms: Spellings) -> Words:
    """Punctuation, a line end and a term that is written right each end a run."""
    tokens = list(_tokens(speech))
    is_right = _written_right(speech, tokens, terms)
    tokens = [token for token in tokens if not any(is_right[token.start : token.end])]
    starts = np.array([token.start for token in tokens], np.int64)
    ends = np.array([token.end for token in tokens], np.int64)
    starts_run = [
        end < start and not _INSIDE_A_NAME.fullmatch(speech, end, start)
        for end, start in zip([0, *ends.tolist()], starts.tolist(), strict=False)
    ]
    runs = np.cumsum(starts_run, dtype=np.int64)
    written = [tidy(speech[token.start : token.end]) for token in tokens]
    frequencies = np.array([listed_frequency(word) for word in written])
    return Words(
        starts,
        ends,
        runs,
        encode(token.reading for token in tokens),
        -np.log10(np.maximum(frequencies, 10**-UNLISTED_RARITY)),
        np.array([len(_KATAKANA.findall(word)) / len(word) for word in written]),
        np.array([token.starts_phrase for token in tokens]),
        np.array([token.part_of_speech in ("助詞", "助動詞") for token in tokens]),
        np.array([token.part_of_speech in ("動詞", "形容詞") for token in tokens]),
        _alternatives(written, [token.reading for token in tokens], runs),
        written,
    )


def _alternatives(written: list[str], spoken: list[str], runs: NDArray[np.int64]) -> Alternatives:
    edges = [0, *(np.flatnonzero(np.diff(runs)) + 1).tolist(), len(runs)]
    places, readings = [], []
    for start, end in itertools.pairwise(edges):
        for first, last, kana, cost in alternatives_of(written[start:end], spoken[start:end]):
            places += [start + first, start + last, cost]
            readings.append(kana)
    firsts, lasts, costs = np.array(places, np.int64).reshape(-1, 3).T.copy()
    return Alternatives(firsts, lasts, costs, encode(readings))


def _tokens(speech: str) -> Iterator[Token]:
    for line in re.finditer("[^\n]+", speech):
        for token in read_passage(line[0]):
            if token.kind == "word":
                placed = token._replace(
                    start=line.start() + token.start, end=line.start() + token.end
                )
                yield from _split_compound(speech, placed)


def _split_compound(speech: str, token: Token) -> list[Token]:
    """Cut a known loanword from either end of unknown katakana, as in クバネテスクラスター.

    The analyser takes the whole run for one word, which would hide the term in it.
    """
    written = speech[token.start : token.end]
    if written != token.reading or len(written) > _LONGEST_COMPOUND or listed_frequency(written):
        return [token]
    for size in range(len(written) - _SHORTEST_PART, _SHORTEST_PART - 1, -1):
        for loanword, cut in ((written[-size:], len(written) - size), (written[:size], size)):
            if written[cut] not in _NEVER_FIRST and look_up(loanword):
                first = token._replace(end=token.start + cut, reading=written[:cut])
                second = token._replace(start=first.end, reading=written[cut:], starts_phrase=False)
                return _split_compound(speech, first) + _split_compound(speech, second)
    return [token]


def _written_right(speech: str, tokens: list[Token], terms: Spellings) -> bytearray:
    """A 1 for each character that is part of a term."""
    edges = {edge for token in tokens for edge in (token.start, token.end)}
    is_right = bytearray(len(speech))
    for start, end, term in terms.places_in(speech):
        if len(term) > _SHORT_TERM or (start in edges and end in edges):
            is_right[start:end] = b"\1" * (end - start)
    return is_right
