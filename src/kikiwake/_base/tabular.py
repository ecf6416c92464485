"""Results that are a table: for CSV, for pandas and for a notebook's display."""

import copy
import html
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, TypeVar

Row = dict[str, Any]
_Item = TypeVar("_Item")

_MOST_ROWS_SHOWN = 60


class Tabular:
    __slots__ = ()

    def _columns(self) -> Iterable[str]:
        """Those that come first, and that the table has even if it has no rows."""
        raise NotImplementedError

    def _rows(self) -> Iterator[Row]:
        raise NotImplementedError

    def to_pandas(self) -> Any:
        """The results as a pandas DataFrame, with the same columns as the command's CSV."""
        from kikiwake._base.frames import data_frame  # It loads numpy, which `--help` must not.

        return data_frame(*table_of(self))

    def _repr_html_(self) -> str:
        columns, rows = table_of(self, _MOST_ROWS_SHOWN + 1)
        head = "".join(f"<th>{html.escape(name)}</th>" for name in columns)
        body = (
            "".join(f"<td>{html.escape(_shown(row.get(name)))}</td>" for name in columns)
            for row in rows[:_MOST_ROWS_SHOWN]
        )
        # Without these classes, Jupyter would take the text between two dollar signs for maths.
        table = '<table class="mathjax_ignore tex2jax_ignore">'
        table += f"<thead><tr>{head}</tr></thead><tbody>"
        table += "".join(f"<tr>{cells}</tr>" for cells in body) + "</tbody></table>"
        if len(rows) > _MOST_ROWS_SHOWN:
            table += f"<p>These are the first {_MOST_ROWS_SHOWN} rows. to_pandas() has all.</p>"
        return table


class TabularList(list[_Item], Tabular):
    """A slice of it is a table too."""

    def __getitem__(self, at: Any) -> Any:
        if not isinstance(at, slice):
            return super().__getitem__(at)
        part = copy.copy(self)
        part[:] = super().__getitem__(at)
        return part


def table_of(results: Tabular, most: int | None = None) -> tuple[list[str], list[Row]]:
    """The columns, with any `error` last, and up to `most` rows."""
    rows = list(islice(results._rows(), most))
    columns = dict.fromkeys(chain(results._columns(), *rows))
    return sorted(columns, key=lambda name: name == "error"), rows


def renamed(fields: Mapping[str, str], taken: Iterable[str], prefix: str = "list") -> Row:
    """A user's own columns. One whose name is taken gets a prefix, as `list.word` has."""
    return {f"{prefix}.{name}" if name in taken else name: cell for name, cell in fields.items()}


def _shown(cell: object) -> str:
    return "" if cell is None else str(cell)
