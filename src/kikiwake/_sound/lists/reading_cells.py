"""What a list's cell of readings says: one reading, several, or that none is known."""

import re
from typing import Any

from kikiwake._base.errors import UnreadableError
from kikiwake._base.tables.writing import cell_text
from kikiwake._sound.lists.legal_forms import without_legal_form
from kikiwake._sound.phonetics.kana import is_silent, tidy
from kikiwake._sound.phonetics.lattice import Reading
from kikiwake._sound.phonetics.reading import read, readings, readings_of

# How R, pandas, databases and spreadsheets write an empty cell.
NO_VALUE = {"", "na", "n/a", "#n/a", "nan", "null", "none", "\\n"}
_UNKNOWN = re.compile(
    r"[\W_ーｰ]*(?:(?:読み|氏名|名前)?(?:不明|不詳|未詳|未入力|未登録|未設定|未記入|未確認|未定|空欄)"
    r"|(?:該当|記載|読み)(?:なし|無し)|無し|unknown)?[\W_]*",
    re.IGNORECASE,
)
# These may be a real reading too, as なし is that of 梨.
_UNKNOWN_IN_KANA = re.compile("ふめい|フメイ|ﾌﾒｲ|ふしょう|フシ[ョヨ]ウ|ﾌｼ[ｮﾖ]ｳ|なし|ナシ|ﾅｼ")

_BETWEEN = re.compile("[/／|｜;；,，、]")
_BRACKETS = re.compile(r"[(（\[［【〔](?<=..)([^(（\[［【〔]*)[)）\]］】〕]([\w\s・]*)")
_KANJI = re.compile("[一-鿿]")
_BOTH = r"\2/\1\2"


def text_of(cell: Any) -> str:
    return (cell if isinstance(cell, str) else cell_text(cell)).strip()


def is_placeholder(text: str) -> bool:
    """Whether a cell only says that its value is not known, as 不明 and - do."""
    return _UNKNOWN.fullmatch(text) is not None


def given_reading(word: str, text: str) -> str:
    """The text of the word's cell of readings, or "" if that is a placeholder."""
    if text.lower() in NO_VALUE or is_placeholder(text):
        return ""
    if _UNKNOWN_IN_KANA.fullmatch(text):
        try:
            is_real = any(kana.replace("ー", "ウ") == read(text) for kana in readings(word))
        except UnreadableError:
            return ""
        return text if is_real or is_placeholder(word) else ""
    return text


def readings_in(word_cell: Any, cell: Any) -> list[list[Reading]]:
    """The readings of each entry that the row gives.

    A cell may give several entries, as にほん/にっぽん or ナカジマ（ナカシマ） do, unless the
    word has such marks too. Brackets that hold kanji are a note, and アオバ(カ) has a legal form.
    """
    word = text_of(word_cell)
    if not word or type(word_cell) in (list, dict, bool) or type(cell) in (dict, bool):
        raise UnreadableError
    text = given_reading(word, text_of(cell))
    if not text:
        return [readings_of(word)]
    has_brackets = _BRACKETS.search(text) and not _BRACKETS.search(word)
    if has_brackets and not without_legal_form(tidy(text))[1]:
        # What follows the brackets ends both readings, as in ナカジマ（ナカシマ）タロウ.
        text = _BRACKETS.sub(lambda it: it.expand(r"\2" if _KANJI.search(it[1]) else _BOTH), text)
    texts = _BETWEEN.split(text) if _BETWEEN.search(text) and not _BETWEEN.search(word) else [text]
    if isinstance(cell, list):
        texts = list(map(text_of, cell))
    given = [text for text in texts if not all(map(is_silent, text))]
    return [readings_of(word, reading) for reading in given or [""]]
