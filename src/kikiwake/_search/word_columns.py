"""Which columns of a table hold the words and their readings."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from kikiwake._errors import InputError, quote, warn
from kikiwake._phonetics.kana import is_silent, tidy
from kikiwake._records.examples import name_key
from kikiwake._tables.table import Table

# Each in order of preference.
WORD_NAMES = (
    *("surface", "word", "words", "term", "headword", "name", "kanji", "text", "title", "original"),
    *("表記", "表層形", "表層", "単語", "語句", "語", "言葉", "見出し語", "見出し", "用語"),
    *("名前", "名称", "氏名", "駅名", "地名", "漢字"),
)
READING_NAMES = (
    *("pronunciation", "発音", "reading", "readings", "yomi", "yomigana", "furigana", "kana"),
    *("ruby", "katakana", "hiragana", "読み", "よみ", "ヨミ", "読み方", "読み仮名", "読みがな"),
    *("よみがな", "ヨミガナ", "ふりがな", "フリガナ", "振り仮名", "かな", "カナ", "仮名", "ルビ"),
    *("ひらがな", "カタカナ", "よみかた", "ヨミカタ"),
)
_SAMPLE = 200
_MOSTLY = 0.8
_KANA = re.compile("[ぁ-ゖァ-ヺー]+")
_HIRAGANA = re.compile("[ぁ-ゖー]+")
_NUMBER = re.compile(r"[-+\d.,:/ ]+|[A-Za-z]{0,3}[-_]?\d+")
_WORD_SPACE_KANA = re.compile(
    r"\S*[^\sぁ-ゖァ-ヺー]\S*(?:\s+[ぁ-ゖァ-ヺー]+|\s*[(《][ぁ-ゖァ-ヺー ]+[)》])"
)
_PART_OF_SPEECH = re.compile(".*(?:詞|姓|名|よみ|読み|文字|単語|その他|記号|段|変|組織|なし)")


class WordColumns(NamedTuple):
    word: int
    reading: int | None


def _share(table: Table, column: int, pattern: re.Pattern[str], bare: bool = True) -> float:
    """Of the filled cells, in a sample from the whole table."""
    rows = table.rows[:: len(table.rows) // _SAMPLE + 1]
    cells = [str(row[column]) for row in rows if row[column]]
    return sum(_fits(cell, pattern, bare) for cell in cells) / len(cells) if cells else 0


def _fits(cell: Any, pattern: re.Pattern[str], bare: bool = True) -> bool:
    text = tidy(str(cell)[:_SAMPLE])
    return bool(pattern.fullmatch("".join(c for c in text if not (bare and is_silent(c)))))


def _text_columns(table: Table) -> list[int]:
    columns = range(len(table.columns))
    return [at for at in columns if _share(table, at, _NUMBER, bare=False) < _MOSTLY]


def _kana_columns(table: Table) -> list[int]:
    return [at for at in range(len(table.columns)) if _share(table, at, _KANA) > 0.5]


def hides_a_header(table: Table) -> bool:
    """Whether the first full row of a table that was read as all data is its header."""
    first = next((row for row in table.rows[:_SAMPLE] if all(row)), None)
    if table.has_header or first is None or len(first) < 2 or len(table.rows) < 3:
        return False
    numbers = set(range(len(first))) - set(_text_columns(table))
    if numbers:
        return not any(_fits(first[at], _NUMBER, bare=False) for at in numbers)
    odd = [at for at in _kana_columns(table) if not _fits(first[at], _KANA)]
    is_ascii = "".join(map(str, first)).isascii()
    return any(is_ascii or _names_a_reading(first[at]) for at in odd)


def header_is_an_entry(table: Table) -> bool:
    """As in a dictionary whose first word happens to be 単語, with the reading たんご."""
    if not table.has_header or len(table.columns) < 2:
        return False
    if _is_ime_dictionary(table) and table.columns[2].endswith(("名詞", "動詞", "よみ")):
        return True
    if table.find(READING_NAMES) is not None:
        return False
    return table.find(WORD_NAMES) in (0, 1) and any(
        _fits(name, _HIRAGANA) and _share(table, at, _HIRAGANA) > _MOSTLY
        for at, name in enumerate(table.columns[:2])
        if not name_key(name).endswith(READING_NAMES)
    )


def _is_ime_dictionary(table: Table) -> bool:
    has_parts_of_speech = len(table.columns) > 2 and _share(table, 2, _PART_OF_SPEECH) > 0.5
    return has_parts_of_speech and _share(table, 0, _KANA) > 0.5


def _names_a_reading(name: Any) -> bool:
    return _holds(name, READING_NAMES)


def _holds(name: Any, usual: Sequence[str]) -> bool:
    """As `station_name` holds `name`, and 氏名(カナ) holds カナ."""
    key = name_key(name)
    parts = re.split(r"[\W_]+", key)
    return any(
        part in parts or (len(part) > 1 and not part.isascii() and part in key) for part in usual
    )


def find_word_columns(table: Table, word: str | None, reading: str | None) -> WordColumns:
    word_at = table.column(word) if word else None
    reading_at = table.column(reading) if reading else None
    if len(table.columns) == 1:
        if not word and _share(table, 0, _WORD_SPACE_KANA, bare=False) > _MOSTLY:
            raise InputError(
                f"Each line of {table.path} looks like a word and its reading. Put just a tab or "
                "a comma between them; or, if each line is one word, give --word-column 1."
            )
        return WordColumns(0, None)
    if not table.has_header:
        return _by_content(table, word_at, reading_at)
    if reading_at is None:
        reading_at = _by_name(table, READING_NAMES, word_at, "reading")
    if word_at is None:
        word_at = _by_name(table, WORD_NAMES, reading_at, "word")
    if word_at is None:
        others = [at for at in _text_columns(table) if at != reading_at]
        if len(others) > 1 or not (others or reading_at is not None):
            raise _cannot_tell(table, "word")
        word_at = others[0] if others else reading_at or 0
    if reading_at is None and _share(table, word_at, _KANA) < _MOSTLY:
        for at in _kana_columns(table)[:1]:
            warn(
                f"{table.path} has no column named reading, so readings come from the words. If "
                f"{quote(table.columns[at])} holds them, give it as --reading-column."
            )
    return WordColumns(word_at, reading_at)


def _by_name(table: Table, usual: Sequence[str], taken: int | None, role: str) -> int | None:
    keys = {name_key(name): at for at, name in enumerate(table.columns) if at != taken}
    if exact := [keys[name] for name in usual if name in keys]:
        return exact[0]
    partial = [at for key, at in keys.items() if _holds(key, usual)]
    if role == "word":
        partial = [at for at in partial if not _names_a_reading(table.columns[at])]
    if len(partial) > 1:
        raise _cannot_tell(table, role)
    return next(iter(partial), None)


def _by_content(table: Table, word: int | None, reading: int | None) -> WordColumns:
    """Without a header: `word, reading, ...`, or an IME dictionary's `reading, word, ...`."""
    if word in (None, 1) and reading in (None, 0) and _is_ime_dictionary(table):
        return WordColumns(1, 0)
    texts = _text_columns(table)
    if reading is None and len(texts) > 1:
        kana = [at for at in _kana_columns(table) if at != word]
        hiragana = [at for at in kana if _share(table, at, _HIRAGANA) > 0.5]
        likely = hiragana or kana
        if len(likely) > 1 and not all(_same_sound_columns(table, likely)):
            raise _cannot_tell(table, "reading")
        reading = likely[-1] if likely else None
    if word is not None:
        return WordColumns(word, reading)
    others = [at for at in texts if at != reading]
    if len(others) == 1 or (reading in texts[:2] and others):
        return WordColumns(others[0], reading)
    raise _cannot_tell(table, "word")


def _same_sound_columns(table: Table, columns: Sequence[int]) -> list[bool]:
    return [len({str(row[at]) for at in columns if row[at]}) < 2 for row in table.rows[:_SAMPLE]]


def _cannot_tell(table: Table, role: str) -> InputError:
    first = [cell or "" for cell in table.rows[0]]
    seen = f"its columns are {table.columns}" if table.has_header else f"it starts {quote(first)}"
    return InputError(
        f"Cannot tell which column of {table.path} holds the {role}s; {seen}. "
        f"Give its name or number as --{role}-column, or head the columns word and reading."
    )
