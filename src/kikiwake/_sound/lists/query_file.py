"""Many queries, from a file, standard input or a DataFrame."""

from typing import Any

from kikiwake._base.files import StrPath, read_bytes
from kikiwake._base.tables.options import TableOptions, WordFileOptions
from kikiwake._base.tables.table import Table, report
from kikiwake._sound.lists.entries import Query
from kikiwake._sound.lists.frame_table import table_of_frame
from kikiwake._sound.lists.reading_cells import given_reading, text_of
from kikiwake._sound.lists.word_columns import find_columns
from kikiwake._sound.lists.word_file import joined_cells, read_word_table

QUERY_NAMES = ("query", "queries", "クエリ", "クエリー", "検索語")


def read_queries(path: StrPath, column: str | None, how: TableOptions) -> list[Query]:
    options = WordFileOptions(how.encoding, how.sheet, how.header_line, word_column=column)
    return queries_of(read_word_table(read_bytes(path), path, options, *QUERY_NAMES), column)


def queries_of_frame(frame: Any, column: str | None) -> list[Query]:
    return queries_of(table_of_frame(frame), column) if len(frame) else []


def queries_of(table: Table, column: str | None = None) -> list[Query]:
    named = 0 if len(table.columns) == 1 else table.find(QUERY_NAMES)
    column = column or (None if named is None else table.columns[named])
    text_at, reading_at = find_columns(table, column, None, "query")
    texts, readings = (map(text_of, joined_cells(table, at)) for at in (text_at, reading_at))
    others = {at: name for at, name in enumerate(table.columns) if at not in text_at + reading_at}
    report(table.summary())
    return [
        Query(
            text,
            given_reading(text, reading),
            {name: text_of(row[at]) for at, name in others.items()},
            table.place(number),
        )
        for number, (text, reading, row) in enumerate(zip(texts, readings, table.rows, strict=True))
    ]
