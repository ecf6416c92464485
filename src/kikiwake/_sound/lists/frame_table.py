"""A pandas DataFrame as a table, so that its columns are found as a file's are."""

from typing import Any

from kikiwake._base.frames import records_of
from kikiwake._base.tables.table import Table


def table_of_frame(frame: Any) -> Table:
    table = Table("The DataFrame", unit="row")
    table.check_size(*frame.shape)
    # A column of whole numbers with a gap in it holds floats, until it is converted.
    records = records_of(frame.convert_dtypes())
    if not records:
        raise table.error("has no rows.", "no_words")
    table.rows = [list(map(_as_in_a_file, record.values())) for record in records]
    table.lines = list(range(len(records)))  # These are the positions that `iloc` takes.
    table.columns = list(records[0])
    # pandas numbers the columns from 0 when it is told that there is no header.
    table.has_header = list(frame.columns) != list(range(frame.shape[1]))
    table.check_unique(table.columns)
    return table


def _as_in_a_file(cell: Any) -> Any:
    if isinstance(cell, list | dict | bool):
        return cell
    return "" if cell is None else str(cell)
