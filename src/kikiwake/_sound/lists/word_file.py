"""A user's word list, from a table or a dictionary."""

import re
from functools import partial
from itertools import product
from math import prod
from typing import Any, NamedTuple

from kikiwake._base.errors import InputError, UnreadableError, first_few, quote, with_code
from kikiwake._base.files import StrPath, read_bytes
from kikiwake._base.progress import track_if_long
from kikiwake._base.tables.options import WordFileOptions
from kikiwake._base.tables.table import ABSENT, SizeCheck, Summary, Table, report
from kikiwake._base.tables.table_file import fill_table, open_table
from kikiwake._base.tables.writing import cell_text
from kikiwake._sound.lists import word_columns
from kikiwake._sound.lists.dictionaries import read_dictionary
from kikiwake._sound.lists.store import Column
from kikiwake._sound.phonetics.kana import is_silent
from kikiwake._sound.phonetics.reading import read

_BETWEEN = re.compile("[/／|｜;；,，、]")
_BRACKETS = re.compile(r"(?<=.)[(（\[［【〔]([^(（\[［【〔]*)[)）\]］】〕]([\w\s・]*)")
_ONLY_KANA = re.compile("[ぁ-ゖァ-ヺ][ぁ-ゖァ-ヺー]*")
_KANJI = re.compile("[一-鿿]")
_BOTH, _MOST_READINGS = r"\2/\1\2", 100


class WordList(NamedTuple):
    words: list[str]
    readings: list[str]
    columns: dict[str, Column]


def text_of(cell: Any) -> str:
    if isinstance(cell, str):
        return cell.strip()
    return "" if cell is ABSENT else cell_text(cell).strip()


def read_word_table(
    data: bytes,
    name: StrPath,
    options: WordFileOptions,
    *more_names: str,
    limits: SizeCheck | None = None,
) -> Table:
    table, text = open_table(data, name, options.encoding, options.sheet, limits)
    flags = [
        part
        for flag in (options.word_column, options.reading_column)
        for part in word_columns.parts_of(flag, table)
    ]
    named = [flag for flag in flags if not flag.isdecimal()]
    known = [*word_columns.WORD_NAMES, *word_columns.READING_NAMES, *more_names, *named]
    if options.header_line is None and flags == named:  # Who counts columns sees a plain table.
        read_dictionary(table, text)
    # A table of Japanese words is unlikely to hold a row of English column names.
    sure = [*filter(str.isascii, known), *named]
    judge = None if named else partial(word_columns.is_header, table, known)
    fill_table(table, text, known, options.header_line, sure, judge)
    is_one_object = table.format.startswith("JSON") and len(table.rows) == 1 and table.has_header
    if is_one_object and table.find(known) is None:  # {"橋本": "はしもと", ...}
        table.rows = [list(entry) for entry in zip(table.columns, table.rows[0], strict=True)]
        table.columns, table.lines = ["word", "reading"], list(range(1, len(table.rows) + 1))
    return table


def read_word_file(path: StrPath, options: WordFileOptions) -> WordList:
    """Read a word list from a file, log what was taken, and warn of what looks wrong."""
    word_list, summary = parse_word_list(read_bytes(path), path, options)
    report(summary)
    return word_list


def parse_word_list(
    data: bytes, name: StrPath, options: WordFileOptions, limits: SizeCheck | None = None
) -> tuple[WordList, Summary]:
    """Read a word list from memory. Nothing is logged or warned of: the summary holds it all."""
    table = read_word_table(data, name, options, limits=limits)
    word_at, reading_at = word_columns.find_columns(
        table, options.word_column, options.reading_column
    )
    entries, unreadable = [], []
    for number, row in enumerate(track_if_long(table.rows, "Reading words")):
        word = "".join([text_of(row[at]) for at in word_at])
        if "\n" in word and ("\t" in word or "," in word):
            place = f"{table.place(number)} of {table.source}"
            cause = f'The word on {place} swallows the lines below. Remove its stray ".'
            raise with_code(InputError(cause), "unpaired_quote", line=table.lines[number])
        try:
            found = _joined_readings([row[at] for at in word_at], [row[at] for at in reading_at])
            entries += [(word, reading, row) for reading in found]
        except UnreadableError:
            unreadable.append(f"{table.place(number)} ({quote(word) if word else 'no word'})")
    if not entries:
        cause = f"{table.source} has no word that can be read: {first_few(unreadable)}."
        raise with_code(InputError(cause), "no_words")
    words, readings, rows = map(list, zip(*entries, strict=True))
    others = [(at, name) for at, name in enumerate(table.columns) if at not in word_at + reading_at]
    columns = {name: Column.of(text_of(row[at]) for row in rows) for at, name in others}
    return WordList(words, readings, columns), table.summary(unreadable, "words")


def _joined_readings(parts: list[Any], cells: list[Any]) -> list[str]:
    """Where the columns pair up, as 姓+名 and せい+めい do, each part is read by itself."""
    match parts, cells:  # Nearly every row is one of these two, which need none of the work below.
        case [str(word)], [] if word.strip():
            return [read(word.strip())]
        case [str(word)], [str(cell)] if word.strip() and _ONLY_KANA.fullmatch(cell):
            return [read(cell)]
    words = list(map(text_of, parts))
    if len(words) != len(cells):
        words, cells = ["".join(words)], ["".join(map(text_of, cells))]
    each = [_readings(word, cell) for word, cell in zip(words, cells, strict=True) if word]
    is_no_text = any(isinstance(part, list | dict | bool) for part in parts)
    if is_no_text or not each or prod(map(len, each)) > _MOST_READINGS:
        raise UnreadableError
    return each[0] if len(each) == 1 else [read("".join(pieces)) for pieces in product(*each)]


def _readings(word: str, cell: Any) -> list[str]:
    """A cell may hold several, as にほん/にっぽん or ナカジマ（ナカシマ） do, unless the word has
    such marks too. Brackets that hold kanji are a note."""
    if isinstance(cell, dict | bool):
        raise UnreadableError
    text = text_of(cell)
    if _BRACKETS.search(text) and not _BRACKETS.search(word):
        # What follows the brackets ends both readings, as in ナカジマ（ナカシマ）タロウ.
        text = _BRACKETS.sub(lambda it: it.expand(r"\2" if _KANJI.search(it[1]) else _BOTH), text)
    texts = [text] if _BETWEEN.search(word) else _BETWEEN.split(text)
    if isinstance(cell, list):
        texts = list(map(text_of, cell))
    elif text.lower() in word_columns.NO_VALUE:
        texts = []
    return [read(text) for text in texts if not all(map(is_silent, text))] or [read(word)]
