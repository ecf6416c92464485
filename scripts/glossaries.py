"""The task on which `find` is fitted and measured: a transcript, and a glossary of its rare nouns.

A term is wanted in an utterance if it was said there and the transcript lacks it. A match is
right if its term is wanted in its utterance, and false otherwise. A second match of the same
term in one utterance is false too, unless the term was said and missed twice.
"""

import bisect
import functools
import itertools
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import sudachipy
from corpora import Utterance

import kikiwake as kw
from kikiwake._sound.index import words_and_readings
from kikiwake._sound.lists.frequency import listed_frequency
from kikiwake._sound.phonetics.kana import fold, is_kana
from kikiwake._sound.phonetics.sounds import split_morae

RARE = 1e-5


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


class Task:
    """The glossary has the rare nouns of `fewest_morae` or more that were said.

    Built-in nouns that no one said are added to it until it has `size` terms. A `glossary` of
    words and their readings takes the place of all that.
    """

    def __init__(
        self,
        utterances: Sequence[Utterance],
        fewest_morae: int = 5,
        size: int = 0,
        glossary: dict[str, str] | None = None,
    ) -> None:
        self.utterances, self.fewest_morae = utterances, fewest_morae
        # A blank line keeps a match from running on into the next utterance.
        self.text = "\n\n".join(utterance.heard for utterance in utterances)
        lengths = (len(utterance.heard) + 2 for utterance in utterances)
        self.starts = [0, *itertools.accumulate(lengths)]
        self.readings = glossary or {
            word: reading
            for utterance in utterances
            for word, reading in rare_nouns(utterance.said)
            if len(split_morae(reading)) >= fewest_morae
        }
        self.wanted = Counter(
            {
                (number, word): said.count(word) - heard.count(word)
                for number, (_, said, heard) in enumerate(utterances)
                for word in self.readings
                if word in said and said.count(word) > heard.count(word)
            }
        )
        if size > len(self.readings):
            self._add_unsaid_nouns(fewest_morae, size)
        self.index = kw.Index(itertools.starmap(kw.Entry, self.readings.items()))

    def utterance_at(self, offset: int) -> int:
        return bisect.bisect(self.starts, offset) - 1

    def mended(self, start: int, end: int, word: str) -> str:
        """The utterance that holds `text[start:end]`, with `word` in that place."""
        number = self.utterance_at(start)
        before = self.text[self.starts[number] : start]
        return before + word + self.text[end : self.starts[number + 1] - 2]

    def score_matches(self, matches: Iterable[kw.TermMatch], threshold: float) -> Score:
        sure = (match for match in matches if match.confidence >= threshold)
        return self.score((self.utterance_at(match.start), match.word) for match in sure)

    def score(self, found: Iterable[tuple[int, str]]) -> Score:
        """`found` has the number of an utterance and a term for each match."""
        counts = Counter(found)
        right, given, wanted = (counts & self.wanted).total(), counts.total(), self.wanted.total()
        precision = right / given if given else float("nan")
        return Score(precision, right / wanted, 2 * right / (given + wanted))

    def _add_unsaid_nouns(self, fewest_morae: int, size: int) -> None:
        said = "\n".join(utterance.said for utterance in self.utterances)
        for word, reading in _builtin_rare_nouns():
            if len(self.readings) == size:
                return
            if len(split_morae(reading)) >= fewest_morae and word not in said:
                self.readings[word] = reading


@functools.cache
def rare_nouns(sentence: str) -> list[tuple[str, str]]:
    """Each noun that wordfreq puts under `RARE`, with its reading. Numbers do not count."""
    nouns = []
    for token in _tokenizer().tokenize(sentence):
        word, kind = token.surface(), token.part_of_speech()
        reading = fold(word if is_kana(word) else token.reading_form())
        is_noun = kind[0] == "名詞" and kind[1] != "数詞"
        if is_noun and is_kana(reading) and reading[0] != "ー" and listed_frequency(word) < RARE:
            nouns.append((word, reading))
    return nouns


@functools.cache
def _tokenizer() -> Any:
    return sudachipy.Dictionary(dict="core").tokenizer()


@functools.cache
def _builtin_rare_nouns() -> list[tuple[str, str]]:
    nouns = zip(*words_and_readings(kw.Index.builtin("nouns")), strict=True)
    rare = [(word, reading) for word, reading in nouns if listed_frequency(word) < RARE]
    random.Random(0).shuffle(rare)
    return rare
