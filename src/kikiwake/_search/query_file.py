"""Many queries, from a file or standard input."""

from typing import NamedTuple

from kikiwake._files import StrPath
from kikiwake._search.word_columns import find_word_columns
from kikiwake._search.word_file import FileOptions, read_word_table, text_of

QUERY_NAMES = ("query", "queries", "クエリ", "クエリー", "検索語")


class Query(NamedTuple):
    text: str
    reading: str = ""  # As the file gives it.
    place: str = ""


def read_queries(path: StrPath, encoding: str | None) -> list[Query]:
    table = read_word_table(path, FileOptions(encoding=encoding), QUERY_NAMES)
    named = table.find(QUERY_NAMES)
    only = str((named or 0) + 1) if named is not None or len(table.columns) == 1 else None
    text_at, reading_at = find_word_columns(table, only, None)
    return [
        Query(
            text_of(row[text_at]),
            "" if reading_at is None else text_of(row[reading_at]),
            table.place(number),
        )
        for number, row in enumerate(table.rows)
    ]
