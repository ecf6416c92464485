"""CSV whose cells a spreadsheet cannot run."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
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
    text = io.StringIO()
    # Quoting everything keeps a cell whole where the spreadsheet splits at semicolons.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(map(_escape_formula, columns))
    writer.writerows([_escape_formula(row.get(column)) for column in columns] for row in rows)
    return text.getvalue()
