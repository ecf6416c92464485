"""A file's rows, with all that was chosen or left out in reading them."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass, field
from typing import Any

from kikiwake._base.errors import InputError, first_few, quote, warn, with_code
from kikiwake._base.fields import name_key

Row = list[Any]
Summary = dict[str, Any]
# Takes the numbers of rows and columns, and raises if they are too many.
SizeCheck = Callable[[int, int], None]
MAX_ROWS, MAX_COLUMNS, LINES_ABOVE_DATA, FIRST_ROWS = 5_000_000, 1000, 30, 1000
ABSENT: str = type("Absent", (str,), {})()  # It is an empty text, but `is` tells it from "".
COMMENT = re.compile(r"[#!]+(\s|$)|```\w*$")


def count_names(cells: Row, known: Set[str]) -> int:
    return len(known & set(map(name_key, cells)))


def is_comment(cells: Row, width: int = 2) -> bool:
    """`# note` is a comment. So is `#note`, if it stands alone in a table of several columns."""
    first = str(cells[0])
    return bool(COMMENT.match(first)) or (len(cells) == 1 < width and first.startswith(("#", "!")))


@dataclass
class Table:
    """Once the columns are named, each row has a cell for each: ABSENT where the file gave none."""

    source: str
    tighter_limits: SizeCheck | None = None
    format: str = ""
    encoding: str | None = None
    header_line: int | None = None
    has_header: bool = False  # If not, the columns are named 1, 2, 3...
    columns: list[str] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)  # Which column is the "word", and so on.
    rows: list[Row] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # Where each row starts.
    unit: str = "line"  # A JSON list has items instead.
    skipped: dict[str, list[str]] = field(default_factory=dict)  # The places, for each reason.
    warnings: list[str] = field(default_factory=list)
    warning_codes: list[dict[str, object]] = field(default_factory=list)  # One for each warning.

    def place(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"

    def skip(self, line: int, reason: str) -> None:
        self.skipped.setdefault(reason, []).append(f"{self.unit} {line}")

    def warn(self, doubt: str, code: str, **details: object) -> None:
        """The code and the details let the page word the warning in any language."""
        self.warnings.append(f"{self.source}: {doubt}")
        self.warning_codes.append({"code": code, "details": details})

    def error(self, fault: str, code: str = "bad_input", **details: object) -> InputError:
        return with_code(InputError(f"{self.source} {fault}"), code, **details)

    def check_size(self, rows: int, columns: int = 0) -> None:
        if self.tighter_limits:
            self.tighter_limits(rows, columns)
        if rows > MAX_ROWS + LINES_ABOVE_DATA:
            raise self.error(f"is over the limit of {MAX_ROWS:,} rows.")
        if columns > MAX_COLUMNS:
            fault = f"is over the limit of {MAX_COLUMNS:,} columns."
            raise self.error(fault, "too_many_columns", limit=MAX_COLUMNS)

    def check_unique(self, columns: Iterable[str]) -> None:
        for key, count in Counter(map(name_key, columns)).items():
            if count > 1:
                fault = f"has {count} columns named {quote(key)}. Rename one."
                raise self.error(fault, "duplicate_columns", name=key)

    def name_columns(self, header_line: int) -> None:
        """Take this line for the header, or none for 0. Each other row is kept or is counted."""
        grid, self.rows, self.lines = dict(zip(self.lines, self.rows, strict=True)), [], []
        if header_line and header_line not in grid:
            fault = f"has no row that starts on line {quote(header_line)}."
            raise self.error(fault, "no_such_line", line=header_line)
        self.has_header, self.header_line = bool(header_line), header_line or None
        header = list(map(str, grid.pop(header_line, [])))
        width = len(header) or max(map(len, grid.values()), default=0)
        for line, cells in grid.items():
            if line < header_line:
                self.skip(line, "above the header")
            elif len(cells) != len(header) and is_comment(cells, width):
                self.skip(line, "comment")
            elif cells == header:  # Files that were joined repeat their header.
                self.skip(line, "repeats the header")
            elif any(cells[width:]):
                fault = f"Line {line} of {self.source} has {len(cells)} cells, and its header has"
                mend = "Quote a cell that holds the separator, or give --header-line."
                error = InputError(f"{fault} {width}. {mend}")
                raise with_code(error, "extra_cells", line=line, cells=len(cells), width=width)
            else:
                cells[width:] = [ABSENT] * (width - len(cells))
                self.rows.append(cells)
                self.lines.append(line)
        header = header or [""] * width
        used = [n for n in range(width) if header[n] or any(row[n] for row in self.rows)]
        if len(used) < width:
            self.rows = [[row[n] for n in used] for row in self.rows]
        self.columns = [header[n] or str(number) for number, n in enumerate(used, start=1)]
        self.check_unique(self.columns)

    def find(self, names: Iterable[str]) -> int | None:
        """The column with the first of `names` that the table has."""
        keys = list(map(name_key, self.columns))
        return next((keys.index(key) for key in map(name_key, names) if key in keys), None)

    def column(self, name: str) -> int:
        """The column with this name, or with this number from 1."""
        if (found := self.find([name])) is not None:
            return found
        if name.isdecimal() and 1 <= int(name) <= len(self.columns):
            return int(name) - 1
        fault = f"has no column {quote(name)}. {self.describe()}"
        raise self.error(fault, "unknown_column", name=name, known=self.columns)

    def describe(self) -> str:
        """A sentence for an error, to show which columns were found."""
        origin = f", from line {self.header_line}" if self.header_line else ""
        seen = f"has {self.columns}{origin}" if self.has_header else f"starts {quote(self.rows[0])}"
        return f"It {seen} (see --header-line)."

    def summary(self, unreadable: Sequence[str] = (), noun: str = "rows") -> Summary:
        """What was taken from the file, ready for JSON. `text` says it in one line."""
        if unreadable:
            self.skipped["cannot be read"] = list(unreadable)
            share = f"{len(unreadable):,} of {len(self.rows):,} {noun} that cannot be read in full"
            self.warn(f"Skipped {share}: {first_few(unreadable, shown=5)}.", "skipped_rows")
        form = f"{self.format} in {self.encoding}" if self.encoding else self.format
        header = f"header on line {self.header_line}" if self.header_line else "no header line"
        columns = [first_few(list(map(quote, self.columns)), shown=8)]
        columns += [f"{role} in {quote(name)}" for role, name in self.roles.items()]
        rows = len(self.rows) - len(unreadable)
        count = f"rows: {rows:,} read, {sum(map(len, self.skipped.values())):,} skipped"
        count += "".join(f" ({why}: {first_few(places)})" for why, places in self.skipped.items())
        text = f"Read {self.source} as {form}; {header}; columns {'; '.join(columns)}; {count}."
        shown = "format encoding header_line columns roles skipped warnings warning_codes"
        return {name: getattr(self, name) for name in shown.split()} | {"rows": rows, "text": text}


def report(summary: Summary) -> None:
    if summary["format"]:  # Rows that were given as Python objects have none.
        logging.getLogger("kikiwake").info("%s", summary["text"])
    for message in summary["warnings"]:
        warn(message)
