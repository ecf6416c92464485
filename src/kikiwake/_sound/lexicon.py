"""A word list as the jobs see it: its contents, and what is worked out from them once."""

import numpy as np
from numpy.typing import NDArray

from kikiwake._base.errors import InputError, quote, require_within, with_code
from kikiwake._base.fields import name_key
from kikiwake._sound.lists.by_spelling import BySpelling
from kikiwake._sound.lists.entries import Entry
from kikiwake._sound.lists.filters import Filters, Where
from kikiwake._sound.lists.frequency import frequencies_of_words, rarities
from kikiwake._sound.lists.store import Column, Contents, Decoded, Texts, each_text
from kikiwake._sound.matching.matcher import Prior
from kikiwake._sound.matching.trie import sound_groups
from kikiwake._sound.phonetics.lattice import Reading
from kikiwake._sound.phonetics.profile import MAX_WEIGHT, UNITS_PER_COST, Profile
from kikiwake._sound.phonetics.spelling import spelling_difference, spelling_key

_PRIORS_KEPT = 4


class Lexicon:
    """Threads may share it. Two that ask for the same thing at once both work it out."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self.matcher = contents.matcher
        # Each reading by its number in the matcher.
        self.all_readings: Texts = contents.readings
        if self.matcher.has_other_readings:
            self.all_readings = Decoded(self.matcher.readings)
        self._filters = Filters(contents.columns)
        self._by_spelling = contents.by_spelling
        self._rarities: NDArray[np.float64] | None = None
        self._priors: dict[float, Prior] = {}
        self._groups: dict[str, NDArray[np.uint32]] = {}
        self._rows_by_word: dict[str, list[int]] | None = None

    def __len__(self) -> int:
        return len(self.contents.words)

    def entry(self, number: int) -> Entry:
        return Entry(
            self.contents.words[number], self.contents.readings[number], self.fields(number)
        )

    def reading_cost(self, number: int) -> int:
        return self.matcher.owners.costs.item(number) if self.matcher.has_other_readings else 0

    def readings(self, entry: int) -> list[Reading]:
        numbers = range(*self.matcher.first_readings(np.array([entry, entry + 1])).tolist())
        return [Reading(self.all_readings[number], self.reading_cost(number)) for number in numbers]

    def fields(self, number: int) -> dict[str, str]:
        if not self.contents.columns:
            return {}
        return {name: column.cell(number) for name, column in self.contents.columns.items()}

    def spellings(self, number: int) -> tuple[str, ...]:
        """The other ways to write the entry's sound, which only the built-in lists have."""
        if self.contents.spellings is None or not (joined := self.contents.spellings[number]):
            return ()
        return tuple(joined.split("\t"))

    def rows_of(self, word: str) -> list[int]:
        """The numbers of the entries that are spelled so."""
        if self._rows_by_word is None:
            rows: dict[str, list[int]] = {}
            for number, spelling in enumerate(each_text(self.contents.words)):
                rows.setdefault(spelling, []).append(number)
            self._rows_by_word = rows
        return self._rows_by_word.get(word, [])

    def by_spelling(self) -> BySpelling:
        if self._by_spelling is None:
            self._by_spelling = BySpelling.of(each_text(self.contents.words))
        return self._by_spelling

    def spelled_like(self, text: str) -> dict[int, float]:
        """The entries with this spelling or a slip from it, each with its `spelling_difference`."""
        found, differences = {}, {}
        for number in self.by_spelling().candidates(spelling_key(text)):
            word = self.contents.words[number]
            if word not in differences:
                differences[word] = spelling_difference(text, word)
            if (difference := differences[word]) is not None:
                found[number] = difference
        return found

    def allowed(self, where: Where | None) -> NDArray[np.bool_] | None:
        return self._filters.allowed(where) if where else None

    def rarities(self) -> NDArray[np.float64]:
        """How many times ten each entry is rarer than the list's most frequent one."""
        if self._rarities is None:
            frequencies = self.contents.frequencies
            if frequencies is None:
                frequencies = frequencies_of_words(self.contents.words)
            self._rarities = rarities(frequencies)
        return self._rarities

    def prior(self, familiarity: float | None, profile: Profile) -> Prior | None:
        """The cost of each entry's rarity. A `familiarity` of None is the profile's own."""
        if familiarity is None:
            familiarity = profile.familiarity
        require_within("familiarity", familiarity, MAX_WEIGHT)
        if familiarity == 0:
            return None
        prior = self._priors.get(familiarity)
        if prior is None:
            costs = np.rint(self.rarities() * familiarity * UNITS_PER_COST).astype(np.int64)
            prior = Prior(costs, self.matcher.owners)
            self._priors = dict([*self._priors.items(), (familiarity, prior)][-_PRIORS_KEPT:])
        return prior

    def groups(self, unique: str) -> NDArray[np.uint32]:
        """A number for each reading, shared by those with the same word, sound or column value."""
        if not isinstance(unique, str):
            raise InputError(f'unique must be "word", "reading" or a column, not {quote(unique)}.')
        key = name_key(unique)
        if key not in self._groups:
            self._groups[key] = self._number_groups(unique)
        return self._groups[key]

    def _number_groups(self, unique: str) -> NDArray[np.uint32]:
        entries = self.matcher.entries_of_readings
        if name_key(unique) == "word":
            return Column.of(each_text(self.contents.words)).codes[entries]
        if name_key(unique) == "reading":
            return sound_groups(self.matcher.trie)
        values, codes = column_named(self.contents, unique, "to keep one hit for")
        _, firsts, places = np.unique(codes, return_index=True, return_inverse=True)
        groups = firsts[places]
        # A blank cell says nothing of what an entry belongs to, so each stands alone.
        blanks = np.array([not value.strip() for value in each_text(values)])[codes]
        groups[blanks] = np.flatnonzero(blanks)
        return groups.astype(np.uint32)[entries]


def column_named(contents: Contents, typed: str, purpose: str) -> Column:
    for name, column in contents.columns.items():
        if name_key(name) == name_key(typed):
            return column
    has = f"It has {list(contents.columns)}" if contents.columns else "It has none but the words"
    error = InputError(f"The word list has no column {quote(typed)} {purpose}. {has}.")
    raise with_code(error, "unknown_column", name=typed, known=list(contents.columns))
