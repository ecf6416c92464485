"""What a list's cell of readings says: one reading, several, or that none is known."""

import re
from typing import Any

from kikiwake._base.errors import UnreadableError
from kikiwake._base.tables.writing import cell_text
from kikiwake._sound.lists.legal_forms import without_legal_form
from kikiwake._sound.phonetics.kana import in_large_katakana, is_silent, tidy
from kikiwake._sound.phonetics.lattice import Reading
from kikiwake._sound.phonetics.reading import read, readings_of
from kikiwake._sound.phonetics.sounds import to_sounds

# How R, pandas, databases and spreadsheets write an empty cell.
NO_VALUE = {"", "na", "n/a", "#n/a", "nan", "null", "none", "\\n"}
# Each may be in brackets, and may come twice, for a surname and a given name.
_REPEATED = r"[\W_ーｰ]*(?:(?:{})[\W_]*){{0,2}}"
_UNKNOWN = re.compile(
    _REPEATED.format(
        "(?:読み|氏名|名前)?(?:不明|不詳|未詳|未入力|未登録|未設定|未記入|未確認|未定|確認中|空欄|同上)"
        "|(?:該当|記載|読み)(?:なし|無し)|無し|unknown|n/a|null|nan|#ref|#value|xx+"
    ),
    re.IGNORECASE,
)
# These may be a real reading too, as なし is that of 梨. They are in a bank's large kana.
_PERHAPS_UNKNOWN = re.compile(
    _REPEATED.format("フメイ|フシヨウ|ナシ|ミトウロク|ミニユウリヨク|無|0+")
)
_START_OF_ONE = re.compile(r"[\W_]*[ふフﾌなナﾅみミﾐ無0０]")

_BETWEEN = re.compile("[/／|｜;；,，、]")
_BRACKETS = re.compile(r"[(（\[［【〔](?<=..)([^(（\[［【〔]*)[)）\]］】〕]([\w\s・]*)")
_KANJI = re.compile("[一-鿿]")
_BOTH = r"\2/\1\2"


def text_of(cell: Any) -> str:
    return (cell if isinstance(cell, str) else cell_text(cell)).strip()


def is_placeholder(text: str) -> bool:
    """Whether a cell only says that its value is not known, as 不明 and - do."""
    return _UNKNOWN.fullmatch(text) is not None


def may_be_a_placeholder(text: str) -> bool:
    """なし and ﾌﾒｲ count too."""
    if is_placeholder(text):
        return True
    if not _START_OF_ONE.match(text):
        return False
    return _PERHAPS_UNKNOWN.fullmatch(in_large_katakana(tidy(text))) is not None


def given_reading(word: str, text: str) -> str:
    """The text of the word's cell of readings, or "" if that is a placeholder."""
    if text.lower() in NO_VALUE:
        return ""
    if not may_be_a_placeholder(text):
        return text
    try:
        is_real = not is_placeholder(text) and to_sounds(read(text)) in map(
            to_sounds, [reading.kana for reading in readings_of(word)]
        )
    except UnreadableError:
        return ""
    return text if is_real else ""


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
    if has_brackets and without_legal_form(tidy(text))[0] == tidy(text):
        # What follows the brackets ends both readings, as in ナカジマ（ナカシマ）タロウ.
        text = _BRACKETS.sub(lambda it: it.expand(r"\2" if _KANJI.search(it[1]) else _BOTH), text)
    texts = _BETWEEN.split(text) if _BETWEEN.search(text) and not _BETWEEN.search(word) else [text]
    if isinstance(cell, list):
        texts = list(map(text_of, cell))
    given = [text for text in texts if not all(map(is_silent, text))]
    return [readings_of(word, reading) for reading in given or [""]]
