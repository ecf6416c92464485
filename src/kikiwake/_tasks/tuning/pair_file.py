"""A user's pairs of sound-alikes: a dataset file, or a table of two columns and a word list."""

import json
from contextlib import suppress
from typing import NamedTuple

from kikiwake._base.errors import InputError, UnreadableError, first_few, quote, warn
from kikiwake._base.fields import name_key
from kikiwake._base.files import StrPath, read_bytes
from kikiwake._base.tables.layout import Schema
from kikiwake._base.tables.options import TableOptions
from kikiwake._base.tables.table import Row, Table, count_names, report
from kikiwake._base.tables.table_file import fill_table, open_table
from kikiwake._sound.index import Index, words_and_readings
from kikiwake._sound.lists.query_file import QUERY_NAMES
from kikiwake._sound.lists.reading_cells import text_of
from kikiwake._sound.lists.word_columns import READING_NAMES, SAME_SOUND, find_columns, similarity
from kikiwake._sound.phonetics.reading import read
from kikiwake._tasks.benchmark.loaders import parse_dataset

_QUERY_NAMES = (
    *QUERY_NAMES,
    *("variant", "input", "source", "from", "入力", "元歌詞", "異表記", "聞き間違い", "空耳"),
)
_ANSWER_NAMES = (
    *("positive", "positives", "answer", "answers", "target", "standard", "gold", "word", "to"),
    *("正解", "答え", "単語", "替え歌", "標準表記"),
)


class PairSet(NamedTuple):
    answers: dict[str, list[str]]  # For each query.
    words: list[str]
    readings: list[str]


def read_pairs(
    path: StrPath,
    words: Index | None,
    columns: tuple[str | None, str | None],
    options: TableOptions,
) -> PairSet:
    table, text = open_table(read_bytes(path), path, options)
    named = {name_key(name) for name in columns if name and not name.isdecimal()}
    known = {*_QUERY_NAMES, *_ANSWER_NAMES, *named}
    document = None
    with suppress(json.JSONDecodeError, RecursionError):  # The table reader names the fault.
        document = json.loads(text)
    if isinstance(document, dict) and {"queries", "words"} <= document.keys():
        dataset = parse_dataset(document, path)
        table.format, table.columns, table.unit = "a JSON dataset", ["query", "positive"], "query"
        table.rows = [[query.query, query.positive] for query in dataset.queries]
        table.lines = list(range(1, len(table.rows) + 1))
        return gather_pairs(table, words or Index(dataset.words))
    if words is None:
        raise InputError(f"{path} is a table of pairs. Give the list to search as --words FILE.")

    def is_header(rows: list[Row]) -> bool:
        names = count_names(rows[0], known)
        if str(rows[0]).isascii() or names > 1 or count_names(rows[0], named):
            return True
        # セイカイ,正解 is a pair like any other, as its two cells sound alike.
        return names == 1 and (len(rows[0]) != 2 or similarity(rows[:1], 0, 1) < SAME_SOUND)

    schema = Schema(known, set(filter(str.isascii, known)), is_header)
    fill_table(table, text, schema, options.header_line)
    _keep_pairs(table, *_columns(table, *columns))
    return gather_pairs(table, words)


def _keep_pairs(table: Table, query_at: int, answer_at: int) -> None:
    """Cut each row down to its query, as it is read if the table says so, and its answers."""
    query = table.columns[query_at]
    readings = find_columns(table, query, None, "query")[1] if table.has_header else []
    if table.find(READING_NAMES) == answer_at + 1 and readings in ([], [answer_at + 1]):
        table.warn(
            "The readings are not used. The answers' come from the word list; "
            "put the queries' right after their column.",
            "unused_answer_readings",
        )
        readings, table.roles = [], {}
    table.roles |= {"query": query, "answer": table.columns[answer_at]}
    for row in table.rows:
        reading = "".join(text_of(row[at]) for at in readings if at != answer_at)
        cells = row[answer_at] if isinstance(row[answer_at], list) else [row[answer_at]]
        row[:] = reading or text_of(row[query_at]), list(filter(None, map(text_of, cells)))


def _columns(table: Table, query: str | None, answer: str | None) -> tuple[int, int]:
    query_at = table.column(query) if query else table.find(_QUERY_NAMES)
    answer_at = table.column(answer) if answer else table.find(_ANSWER_NAMES)
    if len(table.columns) == 2:
        query_at = query_at if query_at is not None else int(answer_at == 0)
        answer_at = answer_at if answer and answer_at is not None else 1 - query_at
    if query_at is None or answer_at is None or query_at == answer_at:
        raise InputError(
            f"Cannot tell the queries from the answers in {table.source}. {table.describe()} Keep "
            "two columns, head them query and answer, or give --query-column and --answer-column."
        )
    return query_at, answer_at


def gather_pairs(table: Table, index: Index) -> PairSet:
    """Each row of `table` is a query and a list of its answers."""
    answers: dict[str, dict[str, None]] = {}
    added: dict[str, str] = {}
    words, readings = words_and_readings(index)
    listed, unreadable = set(words), []
    for number, (query, positives) in enumerate(table.rows):
        try:
            read(query)
            added |= {word: read(word) for word in positives or [""] if word not in listed}
            answers.setdefault(query, {}).update(dict.fromkeys(positives))
        except UnreadableError:
            unreadable.append(f"{table.place(number)} ({quote([query, *positives])})")
    report(table.summary(unreadable, "pairs"))
    if added:
        some = f"which lacked them: {first_few(list(map(quote, added)))}"
        warn(f"Added {len(added):,} answers of {table.source} to the word list, {some}.")
    found = {query: list(positives) for query, positives in answers.items()}
    return PairSet(found, [*words, *added], [*readings, *added.values()])
