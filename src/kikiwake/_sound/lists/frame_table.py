"""A pandas DataFrame as a table, so that its columns are found as a file's are."""

from typing import Any

from kikiwake._base.frames import records_of
from kikiwake._base.tables.table import Table


def table_of_frame(frame: Any) -> Table:
    table = Table("The DataFrame", unit="row")
    table.check_size(*frame.shape)
    records = records_of(frame)
    if not records:
        raise table.error("has no rows.", "no_words")
    table.rows = [["" if cell is None else cell for cell in row.values()] for row in records]
    table.lines = list(range(len(records)))  # These are the positions that `iloc` takes.
    # pandas numbers the columns from 0 when it is told that there is no header.
    table.has_header = list(frame.columns) != list(range(frame.shape[1]))
    numbers = [str(number) for number in range(1, len(records[0]) + 1)]
    table.columns = list(records[0]) if table.has_header else numbers
    table.check_unique(table.columns)
    return table
