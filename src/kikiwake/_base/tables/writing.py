"""CSV whose cells a spreadsheet cannot run."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from kikiwake._base.fields import is_reasoning
from kikiwake._base.jsonable import to_json

# Excel reads CSV as UTF-8 only after a byte order mark.
FOR_EXCEL = "utf-8-sig"
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def cell_text(value: Any) -> str:
    if isinstance(value, str) or is_reasoning(value):
        return str(value)
    return "" if value is None else to_json(value)


def _escape_formula(value: Any) -> str:
    text = cell_text(value)
    runs = text.lstrip().startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r", "\n"))
    return f"'{text}" if runs and not isinstance(value, int | float) else text


def to_csv(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> str:
    return "".join(csv_lines(columns, rows))


def csv_lines(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    """The header and then each row, as they are asked for."""
    for cells in chain([columns], (map(row.get, columns) for row in rows)):
        line = io.StringIO()
        # Quoting everything keeps a cell whole where the spreadsheet splits at semicolons.
        csv.writer(line, quoting=csv.QUOTE_ALL).writerow(map(_escape_formula, cells))
        yield line.getvalue()
