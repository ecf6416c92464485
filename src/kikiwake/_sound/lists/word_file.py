"""A user's word list, from a table or a dictionary."""

from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from kikiwake._base.errors import UnreadableError, first_few, quote
from kikiwake._base.fields import name_key
from kikiwake._base.files import StrPath, read_bytes
from kikiwake._base.jsonable import to_json
from kikiwake._base.progress import track_if_long
from kikiwake._base.tables.options import WordFileOptions
from kikiwake._base.tables.table import SizeCheck, Summary, Table, report
from kikiwake._base.tables.table_file import fill_table, open_table
from kikiwake._sound.lists.dictionaries import read_dictionary
from kikiwake._sound.lists.frame_table import table_of_frame
from kikiwake._sound.lists.reading_cells import given_reading, readings_in, text_of
from kikiwake._sound.lists.reading_list import ReadingList
from kikiwake._sound.lists.store import AsTyped, Column
from kikiwake._sound.lists.word_columns import find_columns, parts_of, word_schema
from kikiwake._sound.phonetics.lattice import Reading, cheapest
from kikiwake._sound.phonetics.reading import read

_MOST_READINGS = 100


class WordList(NamedTuple):
    words: list[str]
    readings: ReadingList
    columns: dict[str, Column]
    as_typed: AsTyped


def joined_cells(table: Table, columns: list[int]) -> list[Any]:
    """Each row's cell in the one column, or its cells in several as one text."""
    if len(columns) == 1:
        return [row[columns[0]] for row in table.rows]
    return ["".join([text_of(row[at]) for at in columns]) for row in table.rows]


def read_word_table(
    data: bytes, name: StrPath, how: WordFileOptions, *more: str, limits: SizeCheck | None = None
) -> Table:
    """`more` are names that a header may have, beside those of words and readings."""
    table, text = open_table(data, name, how, limits)
    flags = [*parts_of(how.word_column, table), *parts_of(how.reading_column, table)]
    named = [name_key(flag) for flag in flags if not flag.isdecimal()]
    if how.header_line is None and len(named) == len(flags):  # Numbers ask for a plain table.
        read_dictionary(table, text)
    schema = word_schema(named, more)
    fill_table(table, text, schema, how.header_line)
    is_one_object = table.format.startswith("JSON") and len(table.rows) == 1 and table.has_header
    if is_one_object and table.find(schema.known) is None:  # {"橋本": "はしもと", ...}
        table.rows = [list(entry) for entry in zip(table.columns, table.rows[0], strict=True)]
        table.columns, table.lines = ["word", "reading"], list(range(1, len(table.rows) + 1))
    return table


def read_word_file(path: StrPath, options: WordFileOptions) -> WordList:
    """Read a word list from a file, log what was taken, and warn of what looks wrong."""
    word_list, summary = parse_word_list(read_bytes(path), path, options)
    report(summary)
    return word_list


def read_word_frame(frame: Any, options: WordFileOptions) -> WordList:
    word_list, summary = word_list_of(table_of_frame(frame), options)
    report(summary)
    return word_list


def parse_word_list(
    data: bytes, name: StrPath, options: WordFileOptions, limits: SizeCheck | None = None
) -> tuple[WordList, Summary]:
    """Read a word list from memory. Nothing is logged or warned of: the summary holds it all."""
    return word_list_of(read_word_table(data, name, options, limits=limits), options)


def word_list_of(table: Table, options: WordFileOptions) -> tuple[WordList, Summary]:
    word_at, reading_at = find_columns(table, options.word_column, options.reading_column)
    word_cells, reading_cells = joined_cells(table, word_at), joined_cells(table, reading_at)
    words, readings, kept, unreadable = list(map(text_of, word_cells)), ReadingList(), [], []
    others = [(at, name) for at, name in enumerate(table.columns) if at not in word_at + reading_at]
    givens, unread = [], []
    for number, word in enumerate(track_if_long(words, "Reading words")):
        if "\n" in word and ("\t" in word or "," in word):
            fault = f'has a stray " on {table.place(number)}, whose word swallows the lines below.'
            raise table.error(fault, "unpaired_quote", line=table.lines[number])
        row = table.rows[number]
        givens.append(given_reading(word, text_of(reading_cells[number])))
        try:
            if len(word_at) == len(reading_at) > 1:
                found = _readings_by_part(row, word_at, reading_at)
            else:
                found = readings_in(word_cells[number], reading_cells[number])
            for of_entry in found:
                readings.add(of_entry)
            kept += [number] * len(found)
        except UnreadableError:
            unreadable.append(f"{table.place(number)} ({quote(word) if word else 'no word'})")
            unread.append(to_json([word, {name: text_of(row[at]) for at, name in others}]))
    if not kept:
        raise table.error(f"has no word that can be read: {first_few(unreadable)}.", "no_words")
    columns = {name: Column.of([text_of(table.rows[n][at]) for n in kept]) for at, name in others}
    used = sorted({*reading_at, *(word_at if len(word_at) > 1 else [])})
    cells = {table.columns[at]: [text_of(row[at]) for row in table.rows] for at in used}
    counts = np.bincount(kept, minlength=len(words)).astype(np.uint32)
    typed = AsTyped(counts, givens, cells, unread)
    word_list = WordList([words[n] for n in kept], readings, columns, typed)
    return word_list, table.summary(unreadable, "words")


def _readings_by_part(
    row: list[Any], word_at: list[int], reading_at: list[int]
) -> list[list[Reading]]:
    """Where the columns pair up, as 姓+名 and せい+めい do, each part is read by itself."""
    pairs = zip(word_at, reading_at, strict=True)
    each = [readings_in(row[word], row[reading]) for word, reading in pairs if text_of(row[word])]
    if prod(map(len, each)) > _MOST_READINGS:
        raise UnreadableError
    return [_joined(parts) for parts in product(*each)]


def _joined(parts: tuple[list[Reading], ...]) -> list[Reading]:
    if not parts:
        raise UnreadableError
    whole = [Reading("")]
    for part in parts:
        whole = [Reading(read(a.kana + b.kana), a.cost + b.cost) for a in whole for b in part]
        whole = cheapest(whole) if len(whole) > 1 else whole
    return whole
