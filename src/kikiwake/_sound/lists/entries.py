"""What goes into an index and what comes out of it."""

import itertools
from collections.abc import Iterable, Mapping, Sized
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from kikiwake._base.errors import InputError, UnreadableError, quote
from kikiwake._base.jsonable import to_json
from kikiwake._base.progress import track_if_long
from kikiwake._base.tables.table import MAX_ROWS
from kikiwake._sound.lists.reading_cells import given_reading
from kikiwake._sound.lists.reading_list import ReadingList
from kikiwake._sound.lists.store import AsTyped
from kikiwake._sound.phonetics.alignment import Step
from kikiwake._sound.phonetics.reading import FINISHED_READING, readings_of


@dataclass(frozen=True, slots=True)
class Entry:
    """A word to index. Without a `reading`, the word may have several. `fields` come back
    with the hit as text, and can be filtered on."""

    word: str
    reading: str | None = None
    fields: Mapping[str, object] | None = field(default=None, hash=False)


class Query(NamedTuple):
    text: str
    reading: str = ""  # If the user gives one.
    fields: Mapping[str, str] = {}  # The other columns of its row.
    place: str = ""


@dataclass(frozen=True, init=False)
class Hit:
    """A word that a search found.

    `distance` is 0 for the same sound, and `similarity` is then 1. `alignment` sets the query
    against the word mora by mora, as `query_reading` and `reading`. Its costs and `reading_cost`
    sum to `distance`. Hits are ordered by `distance` plus `rarity_cost`, which is 0 unless
    `familiarity` is used, except that a word with the query's own spelling comes first.
    `fields` holds the list's other columns, and `spellings` its homophones in a built-in list.
    In a search for rhymes, `rhyme_morae` is how many morae rhyme, and the longest come first.
    """

    word: str
    reading: str
    distance: float
    spellings: tuple[str, ...]
    fields: dict[str, str] = field(hash=False)
    alignment: tuple[Step, ...] = field(default=(), repr=False, compare=False)
    similarity: float = field(default=1.0, compare=False)
    rarity_cost: float = field(default=0.0, repr=False, compare=False)
    rhyme_morae: int | None = field(default=None, repr=False, compare=False)

    def __init__(
        self,
        word: str,
        reading: str,
        distance: float,
        spellings: tuple[str, ...],
        fields: dict[str, str],
        alignment: tuple[Step, ...] = (),
        similarity: float = 1.0,
        rarity_cost: float = 0.0,
        rhyme_morae: int | None = None,
    ) -> None:
        # A frozen dataclass's own __init__ takes twice as long, which is a tenth of a search.
        values = vars(self)
        values["word"], values["reading"], values["distance"] = word, reading, distance
        values["spellings"], values["fields"], values["alignment"] = spellings, fields, alignment
        values["similarity"], values["rarity_cost"] = similarity, rarity_cost
        values["rhyme_morae"] = rhyme_morae

    @property
    def query_reading(self) -> str:
        """The one of the query's readings that matched."""
        return "".join([step.query for step in self.alignment if step.query])

    @property
    def reading_cost(self) -> float:
        """What a less likely reading of the query or of the word adds to the distance."""
        return abs(round(self.distance - sum([step.cost for step in self.alignment]), 3))


class ReadList(NamedTuple):
    words: list[str]
    readings: ReadingList
    unreadable: list[str]
    fields: dict[int, dict[str, str]]  # By the number of the word, for those that have any.
    as_typed: AsTyped


def read_entries(entries: Iterable[str | Entry]) -> ReadList:
    """The readable words with their readings, and the rest, each in list order."""
    if isinstance(entries, str | bytes) or not isinstance(entries, Iterable):
        raise InputError(f"Expected a list of words, not {quote(entries)}.")
    if not isinstance(entries, Sized):
        entries = list(itertools.islice(entries, MAX_ROWS + 1))
    if len(entries) > MAX_ROWS:
        raise InputError(f"The word list is over the limit of {MAX_ROWS:,} words.")
    givens, unread, counts = list[str](), list[str](), np.ones(len(entries), np.uint32)
    result = ReadList([], ReadingList(), [], {}, AsTyped(counts, givens, {}, unread))
    for entry in track_if_long(entries, "Reading words"):
        word, given = (entry, "") if isinstance(entry, str) else word_and_reading(entry)
        givens.append(given)
        try:
            if FINISHED_READING.fullmatch(given or word):
                result.readings.firsts.append(given or word)
            else:
                result.readings.add(readings_of(word, given))
            result.words.append(word)
        except UnreadableError:
            result.unreadable.append(word)
            counts[len(givens) - 1] = 0
            unread.append(to_json([word, _fields_of(entry)]))
            continue
        if type(entry) is not str and (fields := _fields_of(entry)):
            result.fields[len(result.words) - 1] = fields
    return result


def _fields_of(entry: str | Entry) -> dict[str, str]:
    fields = getattr(entry, "fields", None) or {}
    return {str(name): "" if value is None else str(value) for name, value in fields.items()}


def word_and_reading(entry: object) -> tuple[str, str]:
    """The reading is "" where none is given."""
    match entry:
        case Entry(str(word), None):
            return word, ""
        case Entry(str(word), str(reading)):
            return word, given_reading(word, reading.strip())
    raise InputError(f"A word list holds text, or Entry objects of text, not {quote(entry)}.")
