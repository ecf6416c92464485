"""A whole song: its lines in order, each from the words that the lines before it left.

Two rows with one spelling are one word. A word's alternatives are the next best words, however
loosely they fit.
"""

import functools
import math
from collections.abc import Iterable
from dataclasses import replace

from kikiwake._base.errors import InputError, first_few, quote, warn
from kikiwake._base.progress import track_if_long
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.parody.choices import Choices
from kikiwake._sound.parody.locks import Lock, as_locks
from kikiwake._sound.parody.lyrics import Lyrics
from kikiwake._sound.parody.marking import other_readings
from kikiwake._sound.parody.options import ParodyOptions
from kikiwake._sound.parody.placing import place_locks, ways_that_locks_want
from kikiwake._sound.parody.rendering import render
from kikiwake._sound.parody.rules import rules_for, weights_by_sound
from kikiwake._sound.parody.series import Series, best_series
from kikiwake._sound.parody.song import Line, Song
from kikiwake._sound.parody.sung_line import SungLine
from kikiwake._sound.parody.timed import PLAIN
from kikiwake._sound.phonetics.alignment import deletion_cost
from kikiwake._sound.phonetics.reading import FINISHED_READING


class Writer:
    def __init__(self, lexicon: Lexicon, lyrics: str, options: ParodyOptions) -> None:
        self._options, self._rules = options, rules_for(lexicon, options)
        self._lyrics, locks = Lyrics(lyrics), as_locks(options.lock)
        if options.exclude_same:
            self._ban_the_lyrics_own_words()
        self._lines = self._choose_ways(locks)
        self._share_breaks()
        self._locks = place_locks(locks, self._lines, self._rules)
        self._weights = weights_by_sound(options.weights or {}, self._line_numbered)
        self._other_readings = functools.cache(other_readings)
        self._unproved: dict[str, None] = {}
        locked = {lock.word for placed in self._locks.values() for lock in placed}
        self._ban([options.ban] if isinstance(options.ban, str) else options.ban, locked)
        self._use_up(locked)

    def _choose_ways(self, locks: list[Lock]) -> list[SungLine]:
        """A line of English is sung as its locks want it, or else as the list fits it best.

        The words that are banned or used up have no say, so a line's morae stay as they are.
        """
        chosen = ways_that_locks_want(locks, self._lyrics, self._rules)
        for ways in self._lyrics.ways:
            if self._options.cross_breaks:
                for way in ways:
                    way.breaks = set()
            # In a Japanese line, a singer says English words as loanwords.
            has_a_choice = len(ways) > 1 and ways[0].is_english
            if ways[0].text not in chosen:
                chosen[ways[0].text] = min(ways, key=self._misfit) if has_a_choice else ways[0]
        return [chosen[ways[0].text] for ways in self._lyrics.ways]

    def _misfit(self, line: SungLine) -> float:
        """The share of its sound that the line's best series loses, whatever the words cost."""
        rules = self._rules.of(line)
        choices, position, lost = Choices(line, rules, [], None), 0, 0
        while position < choices.length:
            if (choice := choices.get(position, 0)) is None:
                return math.inf
            is_in_a_phrase = choice.end < choices.length and choice.end not in line.phrase_starts
            lost += choice.cost - rules.word_cost - (rules.cut_cost if is_in_a_phrase else 0)
            position = choice.end
        return lost / deletion_cost(line.reading, rules.profile)

    def _share_breaks(self) -> None:
        """Repeats get the same words, so those must keep to the breaks of them all."""
        shared: dict[object, set[int]] = {}
        for line in self._lines:
            shared.setdefault(line.sound, set()).update(line.breaks)
            line.breaks = shared[line.sound]

    def _line_numbered(self, number: int) -> SungLine:
        self._lyrics.ways_of(number)
        return self._lines[number - 1]

    def _ban_the_lyrics_own_words(self) -> None:
        """Take out of the list each entry that sounds exactly as a word of the lyrics does."""
        readings = {
            word.reading for ways in self._lyrics.ways for way in ways for word in way.words
        }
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
        lines = [self._line(number, line, best[line.sound]) for number, line in numbered]
        return Song(lines, self._lyrics.format)

    def _best(self, line: SungLine, count: int) -> list[Series]:
        if not line.morae:
            return [Series(0)]
        rules, locks = self._rules.of(line), self._locks.get(line.sound, [])
        choices = Choices(line, rules, locks, self._weights.get(line.sound))
        found = best_series(choices, rules.lexicon.contents.words, count, self._options.reuse)
        if not found.is_proved:
            self._unproved[line.text] = None
        return found.series

    def _line(self, number: int, line: SungLine, best: list[Series]) -> Line:
        file_line = self._lyrics.file_lines[number - 1]
        others = self._other_readings(line, self._lyrics.ways_of(number))
        if file_line.letters is not None:
            others = tuple(replace(it, ruby=file_line.saying(it.ruby)) for it in others)
        versions: list[Line] = []
        for series in best:
            count = 0 if versions else self._options.alternatives
            made = render(
                number, line, series, self._rules.of(line), self._weights.get(line.sound), count
            )
            timed = None
            if self._lyrics.format != PLAIN:
                timed = self._lyrics.with_times(number, line, made.parts)
            text, time = file_line.sung, file_line.time
            versions.append(replace(made, text=text, other_readings=others, time=time, timed=timed))
        if self._options.versions == 1:
            return versions[0]
        return replace(versions[0], versions=tuple(versions))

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
