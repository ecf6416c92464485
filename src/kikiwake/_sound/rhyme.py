"""Rhymes: the entries whose vowels, counted from the end, agree longest with those of a line.

The list is narrowed one mora at a time. The entries that are left last rhyme longest, so only they
and as many shorter rhymes as are needed get sorted.

Among equally long rhymes, words that rhyme from their first mora come first, and then familiar
words and near consonants. Those that only repeat the line's sounds come last, and `exclude_same`
drops them. The distance includes dropping the start of the line, so a similarity of 0.5 means that
about half of the line rhymes.
"""

import itertools
import weakref
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.lists.entries import Hit, Query
from kikiwake._sound.matching.matcher import Numbers
from kikiwake._sound.options import SearchOptions
from kikiwake._sound.phonetics.alignment import Step
from kikiwake._sound.phonetics.lattice import LISTED_COST, Reading
from kikiwake._sound.phonetics.passages import read_passage
from kikiwake._sound.phonetics.profile import UNITS_PER_COST, load_profile
from kikiwake._sound.phonetics.reading import FINISHED_READING
from kikiwake._sound.phonetics.ruby import parentheses_as_ruby
from kikiwake._sound.phonetics.slashes import without_slashes
from kikiwake._sound.phonetics.sounds import FINAL, GAP, SOUNDS, not_final, split_morae, to_sounds
from kikiwake._sound.results import Hits

# With this, a word that is ten times rarer loses about as much as by three other consonants.
_FAMILIARITY = 0.1
# Each sound's vowel as a number. ン and ッ have none, and so rhyme with each other.
_VOWELS = np.array([0, *[ord(sound.vowel or "-") for sound in SOUNDS] * 2], np.uint8)
_PARTICLES = ("助詞", "助動詞")


class _Line(NamedTuple):
    kana: str
    sounds: list[int]
    last_word: str  # As it is written, or "" if it is a particle or is not known.


class _Endings(NamedTuple):
    """What is worked out once for a list. `sounds` is laid out as the readings' morae are."""

    sounds: NDArray[np.int32]
    lengths: Numbers
    last_vowels: NDArray[np.uint8]
    reading_costs: Numbers


_prepared = weakref.WeakKeyDictionary[Lexicon, _Endings]()


def wants_rhymes(options: SearchOptions) -> bool:
    if options.match is None:
        return load_profile(options.profile) is load_profile("rhyme")
    return options.match == "rhyme"


class Rhymes:
    """The options of a search for rhymes, prepared once for any number of lines."""

    def __init__(self, lexicon: Lexicon, options: SearchOptions) -> None:
        self._lexicon, self._options = lexicon, options
        profile, familiarity = load_profile(options.profile), options.familiarity
        if familiarity is None:
            familiarity = profile.familiarity or _FAMILIARITY
        prior = lexicon.prior(familiarity, profile)
        self._rarity_costs = prior.costs if prior else np.zeros(len(lexicon), np.int64)
        self._costs, self._allowed = profile.costs, lexicon.allowed(options.where)
        self._entries = lexicon.matcher.entries_of_readings
        self._ends = lexicon.matcher.readings.starts[1:]
        self._groups = self._entries if options.unique is None else lexicon.groups(options.unique)
        self._endings = _endings_of(lexicon)

    def __call__(self, query: Query, reading: str) -> Hits:
        """Only the likeliest `reading` counts, as a long rhyme with an unsung one is of no use."""
        line = _as_sung(query, reading)
        hits = itertools.islice(self._hits(line), self._options.k)
        return Hits(hits, query, [Reading(line.kana)])

    def _hits(self, line: _Line) -> Iterator[Hit]:
        seen_entries, seen_groups = set(), set()
        for length, numbers in reversed(self._by_length(line)):
            for number, distance, similarity in self._best_first(line, length, numbers):
                entry, group = self._entries.item(number), self._groups.item(number)
                word = self._lexicon.contents.words[entry]
                is_same_word = line.last_word and word.endswith(line.last_word)
                if is_same_word or entry in seen_entries or group in seen_groups:
                    continue
                seen_entries.add(entry)
                seen_groups.add(group)
                yield Hit(
                    word,
                    self._lexicon.all_readings[number],
                    distance / UNITS_PER_COST,
                    self._lexicon.spellings(entry),
                    self._lexicon.fields(entry),
                    self._alignment(line, length, number),
                    similarity,
                    self._rarity_costs.item(entry) / UNITS_PER_COST,
                    length,
                )

    def _by_length(self, line: _Line) -> list[tuple[int, Numbers]]:
        """Each length of rhyme from 1 up, with the readings that rhyme for just that long."""
        endings, found = self._endings, []
        numbers = np.flatnonzero(endings.last_vowels == _VOWELS[line.sounds[-1]])
        for length, sound in enumerate(reversed([GAP, *line.sounds[:-1]]), start=1):
            before = endings.sounds[self._ends[numbers] - length - 1]
            goes_on = (endings.lengths[numbers] > length) & (_VOWELS[before] == _VOWELS[sound])
            found.append((length, numbers[~goes_on]))
            numbers = numbers[goes_on]
            if not len(numbers):
                break
        return found

    def _best_first(
        self, line: _Line, length: int, numbers: Numbers
    ) -> Iterator[tuple[int, int, float]]:
        """The readings that the options allow, each with its distance and similarity."""
        options, endings, entries = self._options, self._endings, self._entries[numbers]
        sounds = endings.sounds[self._ends[numbers, None] + np.arange(-length, 0)]
        swaps = self._costs[line.sounds[-length:], sounds].sum(axis=1)
        drops = self._costs[line.sounds, GAP]
        distances = drops[:-length].sum() + swaps + endings.reading_costs[numbers]
        size = max(drops.sum(), 1)
        similarities = np.maximum(size - distances, 0) / size
        is_whole = endings.lengths[numbers] == length
        repeats = (sounds == line.sounds[-length:]).all(axis=1)

        # A whole word that repeats the ending is only the line's own words again.
        kept = ~(repeats & (is_whole | options.exclude_same))
        kept &= similarities >= (options.min_similarity or 0)
        if options.max_distance is not None:
            kept &= distances / UNITS_PER_COST <= options.max_distance
        if self._allowed is not None:
            kept &= self._allowed[entries]
        order = np.lexsort((distances + self._rarity_costs[entries], ~is_whole, repeats))
        for at in order[kept[order]]:
            yield numbers.item(at), distances.item(at), similarities.item(at)

    def _alignment(self, line: _Line, length: int, number: int) -> tuple[Step, ...]:
        """The start of the line is dropped, that of the word is free, and the rest is paired."""
        kana = self._lexicon.all_readings[number]
        ours = list(zip(split_morae(line.kana), line.sounds, strict=True))
        theirs = list(zip(split_morae(kana), to_sounds(kana), strict=True))
        costs = self._costs
        dropped = [Step(a, None, costs.item(x, GAP) / UNITS_PER_COST) for a, x in ours[:-length]]
        free = [Step(None, b, 0.0) for b, _ in theirs[:-length]]
        pairs = zip(ours[-length:], theirs[-length:], strict=True)
        paired = [Step(a, b, costs.item(x, y) / UNITS_PER_COST) for (a, x), (b, y) in pairs]
        return (*dropped, *free, *paired)


def as_lyrics(text: str) -> str:
    """A line as a parody takes it, where 故郷(ふるさと) is ruby and a slash is not read."""
    return parentheses_as_ruby(without_slashes(text)[0]) if isinstance(text, str) else text


def _endings_of(lexicon: Lexicon) -> _Endings:
    if lexicon not in _prepared:
        matcher, readings = lexicon.matcher, lexicon.matcher.readings
        sounds, costs = readings.sounds(), np.zeros(readings.size, np.int64)
        if matcher.has_other_readings:
            costs += matcher.owners.costs
        # An unlikely guess at a reading would make a long rhyme that nobody hears.
        last_vowels = _VOWELS[np.where(costs <= LISTED_COST, sounds[readings.starts[1:] - 1], GAP)]
        _prepared[lexicon] = _Endings(sounds, readings.lengths, last_vowels, costs)
    return _prepared[lexicon]


def _as_sung(query: Query, reading: str) -> _Line:
    as_given = _Line(reading, to_sounds(reading), "")
    text = as_lyrics(query.text)
    if query.reading or FINISHED_READING.fullmatch(text):
        return as_given
    words = [token for token in read_passage(text) if token.kind == "word"]
    # A search takes kana literally, so the two readings may differ, as in は and ワ.
    kana = "".join(word.reading for word in words)
    if len(split_morae(kana)) != len(as_given.sounds):
        return as_given
    last = words[-1]
    is_a_word = last.part_of_speech not in _PARTICLES and len(split_morae(last.reading)) > 1
    last_word = text[last.start : last.end] if is_a_word else ""
    # One word in kana is often taken for two, as if はは ended in a particle.
    if len(words) < 3 and kana != reading:
        return as_given._replace(last_word=last_word)
    # Each word is sounded alone, so that the ウ of この歌 does not lengthen the ノ.
    pieces: list[str] = []
    for word in words:
        is_stray = len(word.reading) == 1 and word.part_of_speech != "動詞"
        if pieces and (is_stray or word.part_of_speech in _PARTICLES):
            pieces[-1] += word.reading
        else:
            pieces.append(word.reading)
    # Only the last mora of the whole line keeps the mark of a final one.
    sounds = [not_final(sound) for piece in pieces for sound in to_sounds(piece)]
    sounds[-1] += FINAL
    return _Line(kana, sounds, last_word)
