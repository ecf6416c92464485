"""Pairs, groups and links, as lists that are also tables."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from kikiwake._base.tabular import Row, TabularList, renamed
from kikiwake._sound.lists.entries import Entry

Doubt = Literal["", "runner-up", "sound", "legal form", "kanji"]
Status = Literal["match", "check", "no match", "unreadable"]

_OF_AN_ENTRY = ("word", "reading")


class Pair(NamedTuple):
    """Two entries that sound alike. In `pairs`, `first` is the one that comes earlier in the list.

    Each has a `word`, the `reading` that matched, and `fields`. `similarity` runs from 0 to 1.
    """

    first: Entry
    second: Entry
    similarity: float


class Pairs(TabularList[Pair]):
    """Pairs of entries, the most alike first."""

    def __init__(self, pairs: Iterable[Pair], list_columns: Iterable[str] = ()) -> None:
        super().__init__(pairs)
        self._list_columns = list(list_columns)

    def _columns(self) -> list[str]:
        return pair_columns(self._list_columns)

    def _rows(self) -> Iterator[Row]:
        return pair_rows(self, self._columns())


def pair_columns(list_columns: list[str]) -> list[str]:
    return ["similarity", *_side("first", list_columns), *_side("second", list_columns)]


def pair_rows(pairs: Iterable[Pair], columns: list[str]) -> Iterator[Row]:
    for first, second, similarity in pairs:
        cells = [round(similarity, 4), *_cells(first), *_cells(second)]
        yield dict(zip(columns, cells, strict=True))


class Groups(TabularList[list[Entry]]):
    """The sets of two or more rows that are one thing. As a table, they are numbered from 1."""

    def __init__(self, groups: Iterable[list[Entry]], list_columns: Iterable[str]) -> None:
        super().__init__(groups)
        self._list_columns = dict.fromkeys(list_columns, "")

    def _columns(self) -> list[str]:
        ours = ["group", *_OF_AN_ENTRY]
        return [*ours, *renamed(self._list_columns, ours)]

    def _rows(self) -> Iterator[Row]:
        columns = self._columns()
        for number, entries in enumerate(self, start=1):
            for entry in entries:
                yield dict(zip(columns, [number, *_cells(entry)], strict=True))


class Match(NamedTuple):
    """A row of the second list, for a row of the first."""

    second: Entry
    similarity: float


class LinkedRow(NamedTuple):
    """A row of the first list with its matches, best first.

    `doubt` says why a person should check the best one. `runner_up` is a row that is about as good.
    """

    first: Entry
    matches: list[Match]
    doubt: Doubt = ""
    runner_up: Match | None = None

    @property
    def status(self) -> Status:
        """`match`, `check`, `no match` or `unreadable`."""
        if self.matches:
            return "check" if self.doubt else "match"
        return "no match" if self.first.reading else "unreadable"


class Link(Pair):
    """A pair from `link`, with `first` from the first list. `doubt` is that of its row."""

    doubt: Doubt = ""


class Links(TabularList[Link]):
    """The matches of each row of the first list, in its order and best first.

    `rows` has every row of the first list, with its `matches`, `status`, `doubt` and `runner_up`.
    `unmatched` has the entries with no match. As a table, this has a line for those too.
    """

    def __init__(
        self, rows: Iterable[LinkedRow], first_columns: list[str], second_columns: list[str]
    ) -> None:
        self.rows = list(rows)
        self.first_columns, self.second_columns = first_columns, second_columns
        for row in self.rows:
            for match in row.matches:
                self.append(link := Link(row.first, *match))
                if row.doubt:
                    link.doubt = row.doubt

    def __getitem__(self, at: Any) -> Any:
        # A slice of the pairs has no rows to be a table of.
        return list.__getitem__(self, at)

    @property
    def unmatched(self) -> list[Entry]:
        return [row.first for row in self.rows if not row.matches]

    def _columns(self) -> list[str]:
        sides = [*_side("first", self.first_columns), *_side("second", self.second_columns)]
        runner_up = ["runner_up.word", "runner_up.similarity"]
        return ["status", "doubt", "rank", "similarity", *sides, *runner_up]

    def _rows(self) -> Iterator[Row]:
        columns = self._columns()
        for row in self.rows:
            first, rival = _cells(row.first), row.runner_up
            if not row.matches:
                cells = [row.status, "", None, None, *first]
                yield dict.fromkeys(columns) | dict(zip(columns, cells, strict=False))
            for rank, (second, similarity) in enumerate(row.matches, start=1):
                verdict = [row.status, row.doubt] if rank == 1 else ["alternative", ""]
                cells = [*verdict, rank, round(similarity, 4), *first, *_cells(second)]
                if rival and rank == 1:
                    cells += [rival.second.word, round(rival.similarity, 4)]
                yield dict.fromkeys(columns) | dict(zip(columns, cells, strict=False))


def _side(side: str, list_columns: list[str]) -> list[str]:
    names = [*_OF_AN_ENTRY, *renamed(dict.fromkeys(list_columns, ""), _OF_AN_ENTRY)]
    return [f"{side}.{name}" for name in names]


def _cells(entry: Entry) -> list[object]:
    return [entry.word, entry.reading, *(entry.fields or {}).values()]
