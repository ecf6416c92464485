"""Dictionaries that have one entry a line. Each format is known by the shape of its lines.

MeCab's entries are indexed by their pronunciation, and `extra` holds the columns after it. SKK's
verb stems, number patterns and Lisp code are counted as skipped, because they are not whole words.
"""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from kikiwake._base.tables.table import COMMENT, LINES_ABOVE_DATA, Table

# SKK writes `reading /word;note/word/`, and EDICT `word [reading] /gloss/gloss/`.
_SLASHES = re.compile(r"(\S+) +(?:\[(\S+)\] +)?/((?:.*/)?)")
_ONLY_IN_EDICT = re.compile(r"\S+ +(\[|/\([a-z0-9,-]+\) ).*|\S*[ァ-ヺ一-鿿].*")
_EDICT_TAG = re.compile(r"\(([^()]*)\)")
_SKK_STEM_OR_PATTERN = re.compile(".*[ぁ-ゖー][a-z]|.*#.*")
# A candidate may be a program, such as (make-string 3 ?あ), but (株) and (^^) are words.
_LISP = r"\((?:[a-z][a-z0-9-]+|(?:[a-z][a-z0-9*-]*|[-+*]) .*?)\)"
_SKK_CANDIDATE = re.compile(f"(?:({_LISP})|([^/;]*))(?:;([^/]*))?/")
_NOTE = re.compile(f";;|？？？ /|{COMMENT.pattern}")  # EDICT's first line starts with ？？？.
_CELL = '(?:"[^"]*"|[^,]*)'
_MECAB_START = rf'{_CELL}(?:,[-*."\d ]*){{3}},[" ]*[^\x00-\x7f][^,]*(?:,{_CELL}){{7}}'
# More columns may follow IPADIC's 13, if the 13th is a pronunciation, which has no kanji.
_MECAB = re.compile(f"{_MECAB_START},(?:{_CELL},*|[^,一-鿿]*,.*)")
_MECAB_COLUMNS = "surface left_id right_id cost pos pos1 pos2 pos3 conjugation form base_form"
_MECAB_COLUMNS += " reading pronunciation extra"


def read_dictionary(table: Table, text: str) -> None:
    """Fill `table` if most lines at the top of `text` have one format's shape."""
    top = list(islice((it for _, it in _lines(text) if not _NOTE.match(it)), LINES_ABOVE_DATA))
    shapes = (_MECAB, _SLASHES, _ONLY_IN_EDICT)
    common = [shape for shape in shapes if 2 * sum(map(bool, map(shape.fullmatch, top))) > len(top)]
    if _MECAB in common and _MECAB.fullmatch(top[0]):  # Not below a header.
        table.format, parse, columns = "MeCab", _mecab, _MECAB_COLUMNS
    elif _SLASHES not in common:
        return
    elif _ONLY_IN_EDICT in common:
        table.format, parse, columns = "EDICT", _edict, "word reading gloss"
    else:
        table.format, parse, columns = "SKK", _skk, "word reading note"
    table.columns, table.has_header = columns.split(), True
    shape = _MECAB if parse is _mecab else _SLASHES
    for number, line in _lines(text):
        if _NOTE.match(line):
            table.skip(number, "comment")
        elif (entry := shape.fullmatch(line)) and (rows := list(parse(entry))):
            if not all(rows):
                table.skip(number, "Lisp code")
            table.rows += filter(None, rows)
            table.lines += [number for row in rows if row]
            table.check_size(len(table.rows))
        else:
            table.skip(number, "not a whole entry")


def _lines(text: str) -> Iterator[tuple[int, str]]:
    numbered = enumerate(map(str.strip, io.StringIO(text, newline=None)), start=1)
    return ((number, line) for number, line in numbered if line)


def _mecab(entry: re.Match[str]) -> Iterator[list[str]]:
    cells = [cell.strip() for cell in next(csv.reader([entry[0]]))] + [""] * 13
    yield [*cells[:12], cells[12].strip("*") or cells[11], ",".join(cells[13:]).rstrip(",")]


def _skk(entry: re.Match[str]) -> Iterator[list[str]]:
    """A candidate that is a program gives an empty row."""
    reading = "" if entry[1].isascii() else entry[1].strip("<>?")  # These mark an affix.
    if not _SKK_STEM_OR_PATTERN.fullmatch(entry[1]):
        for program, word, note in _SKK_CANDIDATE.findall(entry[3]):
            yield [] if program else [word, reading, note]


def _edict(entry: re.Match[str]) -> Iterator[list[str]]:
    """EDICT2 lists several of each, with tags in brackets, or the words that a reading is for."""
    for word in _EDICT_TAG.sub("", entry[1]).split(";"):
        readings = []
        for reading in (entry[2] or "").split(";"):
            only_for = [tag for tag in _EDICT_TAG.findall(reading) if not tag.isascii()]
            if not only_for or word in only_for[0].split(","):
                readings.append(_EDICT_TAG.sub("", reading))
        yield [word, "/".join(readings), entry[3][:-1]]
