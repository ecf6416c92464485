"""The words of a transcript that a match may cover, as arrays."""

import functools
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.documents.document import HARD_BREAK, SOFT_BREAK
from kikiwake._sound.find.written import spellings_of
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.lists.frequency import listed_frequency
from kikiwake._sound.matching.encoding import Readings, encode
from kikiwake._sound.phonetics.kana import tidy
from kikiwake._sound.phonetics.lattice import alternatives_of
from kikiwake._sound.phonetics.passages import Token, read_passage
from kikiwake._sound.phonetics.sudachi import look_up

UNLISTED_RARITY = 9.0

_KATAKANA = re.compile("[ァ-ヺー]")
_BETWEEN_LOANWORDS = re.compile("(?<=[ァ-ヺー])[・~〜～]")
_INSIDE_A_NAME = re.compile(f"[ \u3000・･=＝{SOFT_BREAK}]")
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
    is_term: NDArray[np.bool_]
    is_filler: NDArray[np.bool_]


def words_of(speech: str, lexicon: Lexicon) -> Words:
    """Punctuation and a hard break each end a run. A term that is written right is one word."""
    tokens, is_term = _with_terms_whole(speech, list(_tokens(speech)), lexicon)
    starts = np.array([token.start for token in tokens], np.int64)
    ends = np.array([token.end for token in tokens], np.int64)
    starts_run = [
        end < start and not _INSIDE_A_NAME.fullmatch(speech, end, start)
        for end, start in zip([0, *ends.tolist()], starts.tolist(), strict=False)
    ]
    runs = np.cumsum(starts_run, dtype=np.int64)
    written = [tidy(speech[token.start : token.end]) for token in tokens]
    spoken = ["" if sure else token.reading for token, sure in zip(tokens, is_term, strict=True)]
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
        _alternatives(written, spoken, runs),
        written,
        np.array(is_term, np.bool_),
        np.array([token.part_of_speech in ("感動詞", "フィラー") for token in tokens], np.bool_),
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
    for line in re.finditer(f"[^{HARD_BREAK}{SOFT_BREAK}]+", speech):
        # The analyser would take a list of terms for one word, and a 〜 for the long vowel of one.
        for token in read_passage(_BETWEEN_LOANWORDS.sub(" ", line[0])):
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


def _with_terms_whole(
    speech: str, tokens: list[Token], lexicon: Lexicon
) -> tuple[list[Token], list[bool]]:
    """The tokens, and whether each is a term. Such a one has the reading that the glossary gives.

    A term that shares a token with other text is left out with that token, so nothing matches it.
    """
    edges = {edge for token in tokens for edge in (token.start, token.end)}
    is_right, ends = bytearray(len(speech)), dict[int, int]()
    for start, end, term in spellings_of(lexicon).places_in(speech):
        if len(term) > _SHORT_TERM or (start in edges and end in edges):
            is_right[start:end] = b"\1" * (end - start)
            ends[start] = max(end, ends.get(start, 0))

    @functools.cache
    def reading_of(term: str) -> str:
        same = [entry for entry, apart in lexicon.spelled_like(term).items() if not apart]
        return lexicon.contents.readings[min(same)] if same else ""

    kept, is_term, done = [], [], 0
    for token in tokens:
        end = ends.get(token.start, -1)
        if not any(is_right[token.start : token.end]):
            kept.append(token)
            is_term.append(False)
        elif token.start >= done and end in edges and reading_of(speech[token.start : end]):
            reading, done = reading_of(speech[token.start : end]), end
            kept.append(token._replace(end=end, reading=reading, part_of_speech="名詞"))
            is_term.append(True)
    return kept, is_term
