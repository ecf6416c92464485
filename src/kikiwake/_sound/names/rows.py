"""A list row by row, as its user keeps it. In the index, a row has any number of entries."""

import json
import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from kikiwake._sound.lexicon import Lexicon, column_named
from kikiwake._sound.lists.entries import Entry
from kikiwake._sound.lists.filters import Where
from kikiwake._sound.lists.reading_cells import NO_VALUE, is_placeholder
from kikiwake._sound.lists.store import AsTyped, each_text
from kikiwake._sound.matching.matcher import Numbers

# The year before the first of each era.
_ERAS = {
    "t": 1911,
    "大正": 1911,
    "s": 1925,
    "昭和": 1925,
    "h": 1988,
    "平成": 1988,
    "r": 2018,
    "令和": 2018,
}
_DATE = re.compile(
    rf"({'|'.join(_ERAS)})?(\d{{1,4}})" r"[-/.年](\d\d?)[-/.月](\d\d?)日?(?:t?0?0:00(?::00)?)?"
)
# pandas makes 19900102.0 of a whole number, if its column has an empty cell.
_WHOLE_NUMBER = re.compile(r"(\d+)\.0")


class Rows:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, contents = lexicon, lexicon.contents
        self.typed = contents.as_typed or AsTyped(
            np.ones(len(lexicon), np.uint32), contents.readings, {}, []
        )
        counts = self.typed.entry_counts.astype(np.int64)
        # A row's entries run from its start up to the next row's.
        self.starts: Numbers = np.concatenate([[0], np.cumsum(counts)])
        self.is_read = counts > 0
        unread = np.flatnonzero(~self.is_read).tolist()
        self._unread = dict(zip(unread, each_text(self.typed.unread), strict=True))

    def __len__(self) -> int:
        return len(self.is_read)

    @property
    def all_columns(self) -> list[str]:
        return [*self.typed.cells, *self.lexicon.contents.columns]

    def entry(self, row: int, reading: str | None = None) -> Entry:
        if row in self._unread:
            word, fields = json.loads(self._unread[row])
            columns = self.lexicon.contents.columns
            return Entry(word, None, {name: fields.get(name, "") for name in columns})
        number = self.starts.item(row)
        reading = reading or self.lexicon.contents.readings[number]
        return Entry(self.lexicon.contents.words[number], reading, self.lexicon.fields(number))

    def with_all_columns(self, row: int, reading: str | None = None) -> Entry:
        """Its fields also have the cells that its reading came from, or that its word joins."""
        entry = self.entry(row, reading)
        if not self.typed.cells:
            return entry
        cells = {name: column[row] for name, column in self.typed.cells.items()}
        return Entry(entry.word, entry.reading, {**cells, **(entry.fields or {})})

    def allowed(self, where: Where | None) -> Numbers:
        """The rows that were read, and that pass the filter."""
        rows, allowed = np.flatnonzero(self.is_read), self.lexicon.allowed(where)
        return rows if allowed is None else rows[allowed[self.starts[rows]]]

    def blocks(self, rows: Numbers, columns: Sequence[str]) -> list[tuple[str, ...]]:
        """Each row's values in these columns, written alike however they were typed."""
        cells = []
        for name in columns:
            values, codes = column_named(self.lexicon.contents, name, "that must be the same")
            comparable = [_comparable(value) for value in each_text(values)]
            cells.append([comparable[code] for code in codes[self.starts[rows]].tolist()])
        return list(zip(*cells, strict=True)) if cells else [()] * len(rows)


def _comparable(cell: str) -> str:
    """A cell with no value gives ""."""
    text = "".join(unicodedata.normalize("NFKC", cell).casefold().split())
    if date := _DATE.fullmatch(text.replace("元年", "1年")):
        era, year, month, day = date.groups()
        return f"{_ERAS.get(era, 0) + int(year)}{month:0>2}{day:0>2}"
    if number := _WHOLE_NUMBER.fullmatch(text):
        return number[1]
    return "" if text in NO_VALUE or is_placeholder(text) else text
