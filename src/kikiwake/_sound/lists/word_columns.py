"""Whether a word list has a header, and which columns hold the words and their readings."""
# ruff: noqa: SIM905

import re
from collections.abc import Iterable, Set
from contextlib import suppress
from functools import partial
from itertools import zip_longest

from rapidfuzz import fuzz

from kikiwake._base.errors import UnreadableError, quote
from kikiwake._base.fields import name_key
from kikiwake._base.tables.layout import Schema
from kikiwake._base.tables.table import Row, Table
from kikiwake._sound.lists.reading_cells import NO_VALUE
from kikiwake._sound.phonetics.reading import read
from kikiwake._sound.phonetics.sounds import to_sounds

# Each is in order of preference.
WORD_NAMES = """surface word words term headword name kanji text title original
    表記 表層形 表層 単語 語句 語 言葉 見出し語 見出し 用語 名前 名称 氏名 駅名 地名 漢字""".split()
_CLIENT_NAMES = (
    "振込依頼人名 依頼人名 振込人名 顧客名 取引先名 得意先名 会社名 法人名 口座名義".split()
)
WORD_NAMES += _CLIENT_NAMES
READING_NAMES = """pronunciation 発音 reading readings yomi yomigana furigana kana ruby katakana
    hiragana 読み よみ ヨミ 読み方 読み仮名 読みがな よみがな ヨミガナ ふりがな フリガナ 振り仮名
    かな カナ 仮名 ルビ ひらがな カタカナ よみかた ヨミカタ""".split()
_HEADINGS = "駅名 氏名 名称 表層形 見出し語 商品名 会社名 企業名 曲名 店名 学校名 選手名".split()
_READING_PARTS = re.compile("|".join(sorted(READING_NAMES, key=len, reverse=True)) + r"|[\W_]")
_KANA = re.compile(r"(?=.*[ぁ-ゖァ-ヺ])[^一-鿿]+")
_HIRAGANA = re.compile(r"(?=.*[ぁ-ゖ])[^一-鿿ァ-ヺ]+")
_LATIN = re.compile(r"(?=.*[a-z])[ -ɏ]+")
_NUMBER = re.compile(r"[+\d.,:/_]+|[a-z]{0,3}_?\d+")
_WORD_SPACE_KANA = re.compile(r"[^_]*[^_ぁ-ー][^_]*(_[ぁ-ー_]+|_?[(《][ぁ-ー_]+[)》])")
_NEARLY_ALL, _ROWS_READ_ALOUD, _SAMPLE = 0.8, 30, 200
# Columns are numbered from 1, so this number says that there is none.
NO_COLUMN = "0"
# These are similarities in percent.
SAME_SOUND, _MOSTLY_ALIKE, _ALIKE, _CLEARLY_CLOSER = 75, 45, 30, 20


def _columns_of(kind: re.Pattern[str], rows: list[Row], share: float = 0.5) -> list[int]:
    """The columns in which more than `share` of the filled cells are of this kind."""
    found = []
    for at, column in enumerate(zip_longest(*rows[:: len(rows) // _SAMPLE + 1])):
        cells = [name_key(str(cell)[:_SAMPLE]) for cell in column if cell]
        if sum(bool(kind.fullmatch(cell)) for cell in cells) > share * len(cells):
            found.append(at)
    return found


def similarity(rows: list[Row], one: int, other: int) -> float:
    """How alike two columns sound, in percent, on average over a sample of the rows."""
    percents = []
    for row in rows[:: len(rows) // _ROWS_READ_ALOUD + 1]:
        with suppress(UnreadableError):
            sounds = [to_sounds(read(str(row[at] or ""))) for at in (one, other)]
            percents.append(fuzz.ratio(*sounds))
    return sum(percents) / len(percents) if percents else 0


def word_schema(named: list[str], more: Iterable[str]) -> Schema:
    """If the user has `named` columns, there must be a header."""
    known = {*WORD_NAMES, *READING_NAMES, *_HEADINGS, *named, *more}
    # The other Japanese names are everyday words, which a list may well hold.
    certain = {*filter(str.isascii, known), *_HEADINGS, *named, *more}
    return Schema(known, certain, None if named else partial(_is_header, known))


def _is_header(known: Set[str], rows: list[Row]) -> bool:
    """Whether the first row names the columns, and is not an entry like those below it."""
    first = [name_key(cell or "") for cell in rows[0]]
    below, names = [row[: len(first)] for row in rows[1:] if row != rows[0]], known & set(first)
    kana, numbers = _columns_of(_KANA, below or [first]), _columns_of(_NUMBER, below, _NEARLY_ALL)
    kind, cells = (_NUMBER if numbers else _KANA), {first[at] for at in numbers or kana} - NO_VALUE
    differs = len(first) > 1 and bool(cells) and not any(map(kind.fullmatch, cells))
    word = next((at for at in range(len(first)) if at not in kana + numbers), 0)
    reading = next((at for at in kana if at != word and _KANA.fullmatch(first[at])), None)
    if reading is not None and not (names and differs):
        if first[word] in WORD_NAMES and first[reading] in READING_NAMES:
            return True
        # 発音,はつおん is an entry, because a heading for readings would not stand over the words.
        is_misplaced = first[word] in READING_NAMES and word not in kana
        if is_misplaced or similarity([first], word, reading) >= SAME_SOUND:
            return False
        # A heading is seldom in hiragana, and does not come again below as a part of speech does.
        is_word = _HIRAGANA.fullmatch(first[reading]) and not _holds(" ".join(first), READING_NAMES)
        if is_word or any(name_key(cell) in first[2:] for row in below for cell in row[2:] if cell):
            return False
    # An IME's entry may start with an abbreviation such as ky, where the rest have kana.
    is_abbreviation = kana[:1] == [0] and first[0].isascii() and not "".join(first).isascii()
    return bool(names) or (differs and len(below) > 1 and not is_abbreviation)


def _holds(name: str, usual: list[str]) -> bool:
    """As `station_name` holds `name`, and 氏名(カナ) holds カナ."""
    words = re.split(r"[\W_]+", name)
    return any(it in words or (len(it) > 1 and not it.isascii() and it in name) for it in usual)


def parts_of(flag: str | None, table: Table) -> list[str]:
    """The columns that a flag such as 姓+名 joins, unless it is one column's name."""
    if not flag or table.find([flag]) is not None:
        return [flag] if flag else []
    return [part.strip() for part in re.split("[+＋]", flag)]


def find_columns(
    table: Table, word: str | None, reading: str | None, noun: str = "word"
) -> tuple[list[int], list[int]]:
    """The columns to join into each word, and those to join into its reading, if any.
    `noun` is what the words are to the user, and names their flag: word, or query."""
    has_readings = reading != NO_COLUMN
    flags = word, reading if has_readings else None
    words, readings = ([*map(table.column, parts_of(flag, table))] for flag in flags)
    if len(table.columns) == 1:
        if not word and _columns_of(_WORD_SPACE_KANA, table.rows, _NEARLY_ALL):
            mend = f"Put just a tab or a comma between them, or else give --{noun}-column 1."
            raise table.error(f"has a word and its reading on each line. {mend}", "spaced_readings")
        return [0], []
    numbers = _columns_of(_NUMBER, table.rows, _NEARLY_ALL)
    texts = [at for at in range(len(table.columns)) if at not in numbers]
    if table.has_header:
        words = words or _word_by_name(table, texts, readings, noun)
        if has_readings:
            readings = readings or _reading_by_name(table, texts, words, noun)
    elif not has_readings:
        words = words or _only(texts, table, noun)
    else:
        words, readings = _by_content(table, texts, words, readings, noun)
    roles = {noun: words, "reading": readings}
    table.roles = {k: "+".join(table.columns[at] for at in ats) for k, ats in roles.items() if ats}
    if set(readings) & set(_columns_of(_LATIN, table.rows, _NEARLY_ALL)):
        table.warn("The readings are in Latin letters, not in kana.", "latin_readings")
    return words, readings


def _word_by_name(table: Table, texts: list[int], taken: list[int], noun: str) -> list[int]:
    free = {name_key(name): at for at, name in enumerate(table.columns) if at not in taken}
    if named := [name for name in WORD_NAMES if name in free]:
        reading = taken[0] if taken else table.find(READING_NAMES)
        beside = [key for key, at in free.items() if at + 1 == reading]
        if named[0] in ("text", "title"):  # In 氏名,フリガナ,title the reading is the name's.
            named.sort(key=lambda name: name not in beside)
        # In 駅名,よみ,name the English heading is over a translation.
        rivals = [name for name in named if name == "kanji" or not name.isascii()]
        rivals += [key for key in beside if named[0] == "name" and re.search("名|name", key)]
        latin = _columns_of(_LATIN, table.rows, _NEARLY_ALL)
        return [min((free[name] for name in [named[0], *rivals]), key=latin.__contains__)]
    others = {key: at for key, at in free.items() if not _holds(key, READING_NAMES)}
    likely = [at for key, at in others.items() if _holds(key, WORD_NAMES)]
    # A bank's file has only the kana, under a heading such as 振込依頼人名（カナ）.
    likely = likely or [at for key, at in free.items() if _holds(key, _CLIENT_NAMES)]
    return _only(likely or [at for at in others.values() if at in texts] or texts, table, noun)


def _reading_by_name(table: Table, texts: list[int], words: list[int], noun: str) -> list[int]:
    free = {name_key(name): at for at, name in enumerate(table.columns) if at not in words}
    # `name_kana` is the reading of `name`, and `company_kana` is not.
    owners = {free[key]: _READING_PARTS.sub("", key) for key in free if _holds(key, READING_NAMES)}
    for at, owner in list(owners.items()):
        # A bare フリガナ belongs to the column before it, as in 会社名,フリガナ,氏名. But it may
        # follow its word at a distance, as in 単語,品詞,読み, so the sounds have a say.
        before = max((text for text in texts if text < at and text not in owners), default=words[0])
        if not owner and before not in words:
            to_word = similarity(table.rows, words[0], at)
            if to_word > _MOSTLY_ALIKE and before in _columns_of(_LATIN, table.rows):
                continue  # That column spells the same word in romaji.
            lead = to_word - similarity(table.rows, before, at)
            if lead < (_CLEARLY_CLOSER if at < words[0] else -_CLEARLY_CLOSER):
                del owners[at]
    if named := [free[name] for name in READING_NAMES if free.get(name) in owners]:
        return named[:1]
    names = [re.sub(r"[\W_]", "", name_key(table.columns[at])) for at in words]
    each = [[at for at, owner in owners.items() if name.startswith(owner)] for name in names]
    if all(each):
        return list(dict.fromkeys(_only(likely, table, "reading")[0] for likely in each))
    kana = _columns_of(_KANA, table.rows)
    if kana and noun == "word" and words[0] not in kana:
        word, unused = table.columns[words[0]], table.columns[kana[0]]
        doubt = f"The readings are derived from {quote(word)}. If {quote(unused)} holds them"
        table.warn(f"{doubt}, give it as --reading-column.", "unused_readings", name=unused)
    return []


def _by_content(
    table: Table, texts: list[int], words: list[int], readings: list[int], noun: str
) -> tuple[list[int], list[int]]:
    """With no header, the column in kana is the reading, and the first other one is the word."""
    hiragana, is_guess = _columns_of(_HIRAGANA, table.rows), not readings
    # Between tabs, the shape of an IME's export is enough, whatever its parts of speech.
    is_ime = table.format == "TSV" and hiragana[:1] == [0] and texts[:3] == [0, 1, 2]
    if words in ([], [1]) and readings in ([], [0]) and is_ime:
        table.format, words, readings, is_guess = "TSV from an IME", [1], [0], False
    elif is_guess and len(texts) > 1:
        kana = [at for at in _columns_of(_KANA, table.rows) if at not in words]
        likely = [at for at in kana if at in hiragana] or kana
        differ = any(len({str(row[at]) for at in likely if row[at]}) > 1 for row in table.rows)
        role = "reading" if noun == "word" else noun
        readings = _only(likely, table, role) if differ else likely[-1:]
    others = [at for at in texts if at not in readings]
    words = words or _only(others[:1] if set(readings) & set(texts[:2]) else others, table, noun)
    if (readings, words) == ([0], [1]):
        table.columns[2:4] = ["pos", "comment"][: len(table.columns) - 2]
    if is_guess and readings and similarity(table.rows, words[0], readings[0]) < _ALIKE:
        word, reading = words[0] + 1, readings[0] + 1
        doubt = f"Column {reading} is taken for the readings but does not sound like column {word}"
        table.warn(f"{doubt}. Add a header.", "unlike_readings", reading=reading, word=word)
    return words, readings


def _only(likely: list[int], table: Table, role: str) -> list[int]:
    if len(likely) != 1:
        fault = f"does not show which column of the {len(table.columns)} holds each {role}."
        mend = f"{table.describe()} Give its name or number as --{role}-column, or join some by +."
        raise table.error(f"{fault} {mend}", "unclear_column", role=role, known=table.columns)
    return likely
