"""The index that users search."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from kikiwake._base.errors import InputError, first_few, quote, warn
from kikiwake._base.files import StrPath
from kikiwake._base.frames import is_data_frame, is_series
from kikiwake._base.keywords import WithKeywords
from kikiwake._base.tables.options import WordFileOptions
from kikiwake._sound.find.finder import find_terms
from kikiwake._sound.find.mending import Mended, mend_text
from kikiwake._sound.find.options import FindOptions, MendOptions
from kikiwake._sound.find.results import TermMatches
from kikiwake._sound.lexicon import Lexicon, column_named
from kikiwake._sound.lists.builtin import load_builtin
from kikiwake._sound.lists.entries import Entry, Query, read_entries
from kikiwake._sound.lists.frequency import frequencies_of_column
from kikiwake._sound.lists.index_file import is_index_file, load_contents, save_contents
from kikiwake._sound.lists.store import Contents, Texts, columns_of, each_text
from kikiwake._sound.names.groups import find_groups
from kikiwake._sound.names.link import link_lists
from kikiwake._sound.names.pairs import find_pairs
from kikiwake._sound.names.results import Groups, Links, Pairs
from kikiwake._sound.options import (
    GroupsOptions,
    LinkOptions,
    PairsOptions,
    SearchManyOptions,
    SearchOptions,
)
from kikiwake._sound.parody.options import ParodyOptions
from kikiwake._sound.parody.song import Song
from kikiwake._sound.parody.writing import Writer
from kikiwake._sound.results import Hits, ManyHits
from kikiwake._sound.search import Search

if TYPE_CHECKING:
    from kikiwake._sound.lists.word_file import WordList


class Index:
    """A word list prepared for exact sound-alike search. It is safe to share between threads.

    `entries` are words, `Entry` objects where a word has a reading or fields of its own, or a
    pandas DataFrame. Its columns are found as a file's are, unless `word_column` and
    `reading_column` name them. `frequency_column` names a field that says how often each word is
    used, for `familiarity`. Iterating over an index gives its entries, each with its first reading.
    An index made of those has no other readings, so use `where` to search a part of a list.
    """

    def __init__(
        self,
        entries: Iterable[str | Entry],
        *,
        word_column: str | int | None = None,
        reading_column: str | int | None = None,
        frequency_column: str | None = None,
    ) -> None:
        if is_series(entries):
            entries = entries.to_frame("word")  # type: ignore[attr-defined]
        if is_data_frame(entries):
            from kikiwake._sound.lists.word_file import read_word_frame

            how = WordFileOptions(word_column=word_column, reading_column=reading_column)
            contents = _contents_of(read_word_frame(entries, _with_columns_as_text(how)))
        elif word_column or reading_column:
            raise InputError("word_column and reading_column are for a DataFrame, not for a list.")
        else:
            contents = _contents_of_entries(entries)
        self._set_contents(contents, frequency_column)

    def _set_contents(self, contents: Contents, frequency_column: str | None = None) -> Self:
        if frequency_column is not None:
            column = column_named(contents, frequency_column, "to take frequencies from")
            frequencies = frequencies_of_column(frequency_column, column, contents.words)
            contents = contents._replace(frequencies=frequencies)
        self._lexicon = Lexicon(contents)
        return self

    @classmethod
    @WithKeywords(WordFileOptions, positional=False)
    def from_file(cls, path: StrPath, options: WordFileOptions) -> Self:
        """Index a table of words or an IME, SKK, EDICT or MeCab dictionary, or open a saved index.

        How to read the file is found from the file itself, unless these options say otherwise.
        """
        if is_index_file(path):
            return cls.__new__(cls)._set_contents(load_contents(path), options.frequency_column)
        # A built-in list or a saved index starts sooner without the table reader.
        from kikiwake._sound.lists.word_file import read_word_file

        word_list = read_word_file(path, _with_columns_as_text(options))
        return cls.__new__(cls)._set_contents(_contents_of(word_list), options.frequency_column)

    @classmethod
    def builtin(cls, name: str = "nouns") -> Self:
        """A list from SudachiDict: `nouns`, `common`, `people`, `places` or `all`.

        The themes `surnames`, `given-names`, `famous-places`, `stations`, `foods` and `animals`
        suit a parody.
        Homophones are one entry, under their usual spelling. The first use builds and caches it.
        """
        return cls.__new__(cls)._set_contents(load_builtin(name))

    def save(self, path: StrPath) -> None:
        """Save the index to a file that `Index.from_file` opens at once, for any profile."""
        save_contents(path, self._lexicon.contents)

    @property
    def columns(self) -> list[str]:
        """The list's other columns, which come back in `Hit.fields` and which `where` can test."""
        return list(self._lexicon.contents.columns)

    def __len__(self) -> int:
        return len(self._lexicon)

    def __iter__(self) -> Iterator[Entry]:
        return map(self._lexicon.entry, range(len(self)))

    def __contains__(self, word: object) -> bool:
        if isinstance(word, str):
            return bool(self._lexicon.rows_of(word))
        return any(word == entry for entry in self)

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} entries>"

    @WithKeywords(SearchOptions)
    def search(self, query: str, options: SearchOptions) -> Hits:
        """The `k` entries that sound most like `query`: nearest first, ties in list order.

        Each is matched by its nearest reading, and one that is spelled as `query` always is a hit.
        With `max_distance` or `min_similarity`, `k=None` gives all the hits.
        `where` maps a column to a value or a list of values, as in `{"team~": "阪神"}`.
        A `familiarity` of None takes the profile's own. With the profile "rhyme" and no `match`,
        the hits are the words that rhyme with the ending of `query`, the longest rhymes first.
        """
        search = Search(self._lexicon, options)
        return search([search.read(Query(query))])[0]

    @WithKeywords(SearchManyOptions)
    def search_many(self, queries: Iterable[str], options: SearchManyOptions) -> ManyHits:
        """`search` for each query of a list, or of a DataFrame whose other columns are kept.

        A query that cannot be read gets no hits and an `error`, and a warning names it.
        """
        if isinstance(queries, str):
            raise InputError("search_many takes a list of queries. For one, use search.")
        if is_data_frame(queries):
            from kikiwake._sound.lists.query_file import queries_of_frame

            rows = queries_of_frame(queries, options.query_column)
        else:
            rows = [Query(text, place=f"query {at}") for at, text in enumerate(queries, start=1)]
        found = Search(self._lexicon, options).many(rows, options.threads)
        if failures := found.failures:
            warn(failures)
        return found

    @WithKeywords(PairsOptions)
    def pairs(self, options: PairsOptions) -> Pairs:
        """Every pair of rows whose names are at least this alike: each pair once, best first.

        With `nearest`, each row comes in turn as `first`, with its nearest rows. Over five million
        pairs are refused. `where` is as in `search`, and `same` may be a list of columns.
        """
        return find_pairs(self._lexicon, options)

    @WithKeywords(GroupsOptions)
    def groups(self, options: GroupsOptions) -> Groups:
        """The sets of two or more rows that are one thing, each as a list of entries.

        Every two rows of a set are a pair, so unlike names are not chained through a third.
        """
        return find_groups(self._lexicon, options)

    @WithKeywords(LinkOptions)
    def link(self, other: "Index | Iterable[str | Entry]", options: LinkOptions) -> Links:
        """For each row of this list, its `k` best rows of `other`, compared as names.

        Each pair has `first` from this list, `second` from `other`, a `similarity`, and a `doubt`
        if a person should check it. `unmatched` has the rows with no match.
        """
        other = other if isinstance(other, Index) else Index(other)
        return link_lists(self._lexicon, other._lexicon, options)

    @WithKeywords(FindOptions)
    def find(self, text: str, options: FindOptions) -> TermMatches:
        """The places in `text` that sound like an entry and are written otherwise, in order.

        `text` is plain text, subtitles or a recogniser's JSON. Matches do not overlap, and
        an entry that is already written right is left alone. `where` is as in `search`.
        """
        return find_terms(self._lexicon, text, options)

    @WithKeywords(MendOptions)
    def mend(self, text: str, options: MendOptions) -> Mended:
        """`text` with the terms in the places where that is safe, and all else as it was.

        It does what `kikiwake find --replace` does. The result has the new `text`, its `changes`,
        the `doubtful` matches that were left, and those that a decision `refused`.
        """
        return mend_text(self._lexicon, text, options)

    @WithKeywords(ParodyOptions)
    def parody(self, lyrics: str, options: ParodyOptions) -> Song:
        """Rewrite each line of `lyrics` as the series of entries that sounds most like it.

        A repeated line always gets the same words. `where` and `familiarity` are as in `search`.
        `lock` takes words of an earlier result, `Lock`s, or {stretch: word}.
        `weights` maps a line's number to a weight from 0 to 5 for each of its morae.
        """
        return Writer(self._lexicon, lyrics, options).write()


def _with_columns_as_text(options: WordFileOptions) -> WordFileOptions:
    columns = options.word_column, options.reading_column
    words, readings = ("" if column is None else str(column) for column in columns)
    return replace(options, word_column=words, reading_column=readings)


def _contents_of(word_list: "WordList") -> Contents:
    words, readings, columns, typed = word_list
    firsts = readings.first_readings()
    return Contents(readings.matcher(), words, firsts, columns=columns, as_typed=typed)


def _contents_of_entries(entries: Iterable[str | Entry]) -> Contents:
    words, readings, unreadable, fields, typed = read_entries(entries)
    examples = first_few([quote(word) for word in unreadable])
    if not words:
        cause = f"no word that can be read: {examples}" if unreadable else "no words"
        raise InputError(f"The word list has {cause}.")
    if unreadable:
        total = len(words) + len(unreadable)
        warn(f"Skipped {len(unreadable):,} of {total:,} words that cannot be read: {examples}.")
    rows = [fields.get(number, {}) for number in range(len(words))] if fields else []
    firsts, columns = readings.first_readings(), columns_of(rows)
    return Contents(readings.matcher(), words, firsts, columns=columns, as_typed=typed)


def index_of_word_list(word_list: "WordList", frequency_column: str | None) -> Index:
    """An index of a list that was read from memory."""
    return Index.__new__(Index)._set_contents(_contents_of(word_list), frequency_column)


def lexicon_of(index: Index) -> Lexicon:
    """The inside of an index, for the parts of kikiwake that work on arrays."""
    return index._lexicon


def words_and_readings(index: Index) -> tuple[list[str], list[str]]:
    """The entries in list order."""
    contents = lexicon_of(index).contents
    return list(each_text(contents.words)), list(each_text(contents.readings))


def column_values(index: Index) -> dict[str, Texts]:
    """The distinct values of each column."""
    return {name: column.values for name, column in lexicon_of(index).contents.columns.items()}
