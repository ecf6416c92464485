"""The way in: a file's bytes, in any format, to a table."""

from kikiwake._base.errors import first_few, quote
from kikiwake._base.files import STANDARD_INPUT, StrPath, decode
from kikiwake._base.tables import delimited, json_rows, workbook
from kikiwake._base.tables.layout import Schema, find_layout
from kikiwake._base.tables.options import TableOptions
from kikiwake._base.tables.table import FIRST_ROWS, SizeCheck, Table


def open_table(
    data: bytes, name: StrPath, options: TableOptions, limits: SizeCheck | None = None
) -> tuple[Table, str]:
    """A table to be filled, and the text to fill it from. A workbook has its rows and no text."""
    table, text = Table("standard input" if str(name) == STANDARD_INPUT else str(name), limits), ""
    if data.startswith(workbook.WORKBOOK_STARTS):
        workbook.read_workbook(table, data, options.sheet)
    else:
        text, table.encoding, _ = decode(data, table.source, options.encoding)
    return table, text


def fill_table(table: Table, text: str, schema: Schema, header_line: int | None) -> None:
    """Read the rows and name the columns, unless a reader has done so already."""
    is_json = table.source.lower().endswith(json_rows.SUFFIXES) or json_rows.OPENING.match(text)
    if is_json and not table.format:
        json_rows.read_json_rows(table, text)
    elif not table.format:
        delimited.read_delimited(table, text, schema.known)
    table.check_size(len(table.rows), max(map(len, table.rows), default=0))
    if table.rows and not table.columns:
        if header_line is None:
            first_rows = dict(zip(table.lines, table.rows[:FIRST_ROWS], strict=False))
            header_line, title, entry = find_layout(first_rows, schema, table.format == "text")
            if lost := first_few(list(map(quote, title))):
                choice = f"Took line {header_line} for the header (see --header-line), and what is"
                doubt = f"{choice} above it for a title: {lost}."
                table.warn(doubt, "title_above_header", line=header_line)
            if entry:
                doubt = f"Line {entry} is read as a word. If it is the header, give --header-line"
                table.warn(f"{doubt} {entry}; if not, give 0.", "header_as_word", line=entry)
        table.name_columns(header_line)
    if not table.rows:
        cause = "has no rows below its header." if table.has_header else "has no rows."
        raise table.error(cause, "no_words")
