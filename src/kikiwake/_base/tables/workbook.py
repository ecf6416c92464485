"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from bisect import bisect

from kikiwake._base.errors import first_few, quote
from kikiwake._base.files import check_bytes
from kikiwake._base.tables.table import MAX_COLUMNS, Table

WORKBOOK_STARTS = _ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# The reader lays a sheet out densely, so one value far to the right and down takes gigabytes.
_FAR_VALUE = re.compile(rb'<c r="[A-Z]{3}\d{5,}"[^>]*[^/]>')


def read_workbook(table: Table, data: bytes, sheet: str | None) -> None:
    import python_calamine as calamine

    try:
        if data.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                size = sum(member.file_size for member in archive.infolist())
                check_bytes(f"{table.source}, unpacked,", size)
                sheets = (name for name in archive.namelist() if "worksheets/" in name)
                if any(_FAR_VALUE.search(archive.read(name)) for name in sheets):
                    table.check_size(0, MAX_COLUMNS + 1)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        if sheet is not None and sheet not in book.sheet_names:
            fault = f"has no sheet {quote(sheet)}. It has {book.sheet_names}."
            raise table.error(fault, "unknown_sheet", name=sheet, known=book.sheet_names)
        visible = calamine.SheetVisibleEnum.Visible
        names = [sheet] if sheet else [s.name for s in book.sheets_metadata if s.visible == visible]
        filled = [found for found in map(book.get_sheet_by_name, names) if found.height]
    except (calamine.CalamineError, zipfile.BadZipFile, EOFError, RuntimeError) as error:
        raise table.error(f"is not a workbook that can be read: {error}.", "not_xlsx") from None
    if not filled:
        raise table.error("has no rows.", "no_words")
    first, *others = filled
    table.format = f"the sheet {quote(first.name)}"
    if unread := first_few([quote(other.name) for other in others]):
        doubt = f"Read {table.format}, not {unread}. Choose with --sheet."
        table.warn(doubt, "other_sheets", known=[other.name for other in others])
    table.check_size(first.height, first.width)
    rows, kept, left = first.iter_rows(), {}, first.start[1] if first.start else 0
    for line in range(1, first.total_height + 2):
        try:
            if any(cells := list(map(_as_text, next(rows)))):
                kept[line] = cells
        except BaseException as error:
            # It is a huge number, such as a bar code, in a cell formatted as a time. For a negative
            # one the reader's Rust code panics, and that exception has no class to import.
            if type(error).__name__ not in ("OverflowError", "PanicException"):
                raise
            table.skip(line, "a time out of range")
            table.warn(f"Skipped line {line}, where a time is out of range.", "skipped_rows")
    table.rows, table.lines = list(kept.values()), list(kept)
    # A merged cell's value is stored once, at its top left. Each row beside it gets a copy.
    for (start, column), (end, _) in first.merged_cell_ranges or []:
        if start + 1 in kept and 0 <= column - left < first.width:
            for row in table.rows[bisect(table.lines, start + 1) : bisect(table.lines, end + 1)]:
                row[column - left] = kept[start + 1][column - left]


def _as_text(cell: object) -> str:
    """A number comes as it is stored, not as it is shown: 25% is 0.25."""
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return str(cell).upper() if isinstance(cell, bool) else str(cell).strip()
