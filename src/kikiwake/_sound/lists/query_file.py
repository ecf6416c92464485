"""Many queries, from a file or standard input."""

from typing import NamedTuple

from kikiwake._base.files import StrPath, read_bytes
from kikiwake._base.tables.options import TableOptions, WordFileOptions
from kikiwake._base.tables.table import report
from kikiwake._sound.lists.word_columns import find_columns
from kikiwake._sound.lists.word_file import joined_cells, read_word_table, text_of

QUERY_NAMES = ("query", "queries", "クエリ", "クエリー", "検索語")


class Query(NamedTuple):
    text: str
    reading: str = ""  # As the file gives it.
    place: str = ""


def read_queries(path: StrPath, column: str | None, how: TableOptions) -> list[Query]:
    options = WordFileOptions(how.encoding, how.sheet, how.header_line, word_column=column)
    table = read_word_table(read_bytes(path), path, options, *QUERY_NAMES)
    named = 0 if len(table.columns) == 1 else table.find(QUERY_NAMES)
    column = column or (None if named is None else table.columns[named])
    texts, readings = (joined_cells(table, at) for at in find_columns(table, column, None, "query"))
    report(table.summary())
    rows = enumerate(zip(texts, readings, strict=True))
    return [Query(text_of(text), text_of(cell), table.place(at)) for at, (text, cell) in rows]
