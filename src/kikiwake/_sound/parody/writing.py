"""A whole song: its lines in order, each from the words that the lines before it left."""

import dataclasses
from collections.abc import Iterable

from kikiwake._base.errors import InputError, first_few, quote, warn
from kikiwake._base.progress import track_if_long
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.parody.choices import Choices
from kikiwake._sound.parody.locks import place_locks
from kikiwake._sound.parody.lyrics import SungLine, read_lyrics
from kikiwake._sound.parody.options import ParodyOptions
from kikiwake._sound.parody.rendering import render
from kikiwake._sound.parody.rules import rules_for, weights_by_sound
from kikiwake._sound.parody.series import Series, best_series
from kikiwake._sound.parody.song import Line, Song
from kikiwake._sound.phonetics.reading import FINISHED_READING


class Writer:
    def __init__(self, lexicon: Lexicon, lyrics: str, options: ParodyOptions) -> None:
        self._options, self._rules = options, rules_for(lexicon, options)
        self._lines = read_lyrics(lyrics)
        self._locks = place_locks(options.lock, self._lines, lexicon, self._rules.profile)
        self._weights = weights_by_sound(options.weights or {}, self._lines)
        self._unproved: dict[str, None] = {}
        locked = {lock.word for placed in self._locks.values() for lock in placed}
        self._ban([options.ban] if isinstance(options.ban, str) else options.ban, locked)
        self._use_up(locked)
        if options.exclude_same:
            self._ban_the_lyrics_own_words()

    def _ban_the_lyrics_own_words(self) -> None:
        """Take out of the list each entry that sounds exactly as a word of the lyrics does."""
        readings = {reading for line in self._lines for reading in line.word_readings}
        for reading in filter(FINISHED_READING.fullmatch, readings):
            self._rules.allowed[self._rules.lexicon.matcher.entries_sounding_as(reading)] = False

    def write(self) -> Song:
        versions = self._options.versions
        firsts: dict[object, SungLine] = {}
        for line in self._lines:
            firsts.setdefault(line.sound, line)
        best: dict[object, list[Series]] = {}
        taken: dict[object, list[int]] = {}
        for sound in track_if_long(firsts, "Writing lines"):
            best[sound] = self._best(firsts[sound], 1)
            taken[sound] = self._use_up(best[sound][0].words)

        # Versions and alternatives come once the song is whole, so that they repeat none of it.
        if versions > 1:
            for sound, (chosen,) in best.items():
                self._rules.allowed[taken[sound]] = True
                found = self._best(firsts[sound], versions)
                self._rules.allowed[taken[sound]] = False
                others = [series for series in found if series.words != chosen.words]
                best[sound] += others[: versions - 1]
        if self._unproved:
            warn(
                "A cheaper series may exist for these lines, which repeat themselves too much to "
                f"try them all: {first_few(list(map(quote, self._unproved)))}. Break them into "
                "shorter lines, or let words be reused."
            )
        numbered = enumerate(self._lines, start=1)
        return Song([self._line(number, line, best[line.sound]) for number, line in numbered])

    def _best(self, line: SungLine, count: int) -> list[Series]:
        if not line.morae:
            return [Series(0)]
        rules, locks = self._rules, self._locks.get(line.sound, [])
        choices = Choices(line, rules, locks, self._weights.get(line.sound))
        found = best_series(choices, rules.lexicon.contents.words, count, self._options.reuse)
        if not found.is_proved:
            self._unproved[line.text] = None
        return found.series

    def _line(self, number: int, line: SungLine, best: list[Series]) -> Line:
        weights = self._weights.get(line.sound)
        first = render(number, line, best[0], self._rules, weights, self._options.alternatives)
        if self._options.versions == 1:
            return first
        others = [render(number, line, series, self._rules, weights, 0) for series in best[1:]]
        return dataclasses.replace(first, versions=(first, *others))

    def _use_up(self, words: Iterable[str]) -> list[int]:
        """Take every row of these words out of the list, and return those that were still in."""
        if self._options.reuse:
            return []
        lexicon, allowed = self._rules.lexicon, self._rules.allowed
        rows = [row for word in words for row in lexicon.rows_of(word) if allowed[row]]
        allowed[rows] = False
        return rows

    def _ban(self, words: Iterable[str], locked: set[str]) -> None:
        unknown = []
        for word in words:
            if not isinstance(word, str):
                raise InputError(f"ban takes words as text, not {quote(word)}.")
            if word in locked:
                raise InputError(f"{quote(word)} is both locked and banned. Drop one of the two.")
            rows = self._rules.lexicon.rows_of(word)
            self._rules.allowed[rows] = False
            if not rows:
                unknown.append(quote(word))
        if unknown:
            warn(f"These banned words are not in the list: {first_few(unknown)}.")
