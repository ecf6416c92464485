"""Where a table's header is, judged from its first rows alone.

An export often has a title above its header. The rows above are a title if each fills fewer cells
than the header, where dates and labels such as `Exported:` do not count if the header has two known
names. A row as wide as the header could be data, so skipping it takes two names that are certain or
that follow a blank line, and the user is warned.

In a single column a known name may also be a word of the list, such as 名前. So in plain text, and
for a Japanese name below the first row, it must be a certain name or stand below what reads like a
title, as 駅の一覧 does.
"""

import re
from collections.abc import Callable, Set
from statistics import mode
from typing import NamedTuple

from kikiwake._base.fields import name_key
from kikiwake._base.tables.table import LINES_ABOVE_DATA, Row, count_names, is_comment

_ROWS_FOR_ONE_NAME = 4  # One name is weak evidence, so a single column's title must be short.
_DATE_OR_LABEL = re.compile(r"[\d\s./:年月日-]*\d日?|.*(19|20)\d\d[年/.-].*|v[\d.]+|.*[:：]|")
_TITLE = re.compile(
    r"(?i)一覧|(?<![ァ-ヺ])リスト|名簿|\blist|[\s\d:：(（【]|[^ぁ-ゖ]{2}の|..[表帳集]$"
)


class Schema(NamedTuple):
    """What a kind of file may have for a header. The names are as `name_key` gives them."""

    known: Set[str]
    certain: Set[str]  # The known names that are unlikely to be data.
    is_header: Callable[[list[Row]], bool] | None = None  # It is None if there must be one.


class Layout(NamedTuple):
    header_line: int  # It is 0 if there is no header.
    doubtful_title: tuple[str, ...] = ()  # The start of each row above it that could be data.
    doubtful_entry: int = 0  # The line of an entry that could be the header.


def find_layout(first_rows: dict[int, Row], schema: Schema, is_plain_text: bool) -> Layout:
    """`first_rows` has the cells of each row by the number of the line that it starts on."""
    known, certain, is_header = schema
    ends = {line + "".join(map(str, row)).count("\n") for line, row in first_rows.items()}
    lines = [n for n, row in first_rows.items() if not is_comment(row) or count_names(row, known)]
    lines = lines or list(first_rows)
    rows, follows_blank = [first_rows[n] for n in lines], [n - 1 not in ends for n in lines]
    top = rows[:LINES_ABOVE_DATA]
    names = [count_names(row, known) for row in top]
    # pandas and R leave the first column without a name, so that cell always counts.
    filled = [1 + sum(cell != "" for cell in row[1:]) for row in top]
    width = min(max(filled), mode(map(len, reversed(top))))

    # In a single column, the header is the first known name, and what is above it is a title.
    at = next((at for at, count in enumerate(names[:_ROWS_FOR_ONE_NAME]) if count), None)
    if at is not None and filled[at] == 1 and 1 in (width, max(filled[at:])):
        name, title = name_key(top[at][0]), tuple(str(row[0]) for row in top[:at])
        needs_a_title = is_header and (is_plain_text or (title and not name.isascii()))
        may_be_a_word = needs_a_title and not any(map(_TITLE.search, title))
        if may_be_a_word and name not in certain:
            return Layout(0, doubtful_entry=lines[at])
        is_among_words = may_be_a_word and name.isascii() and title and not follows_blank[at]
        return Layout(0) if is_among_words else Layout(lines[at], title)

    # Otherwise it is the first wide row, unless a row with more known names follows a title.
    header, title = next(at for at, count in enumerate(filled) if 2 * count > width), ()
    if is_header and not names[header] and is_header(rows[header:]):
        certain = known  # That row is no entry, so it may well be a title.
    texts = [sum(not _DATE_OR_LABEL.fullmatch(str(cell)) for cell in row) for row in top]
    for at, row in enumerate(top):
        sizes = texts if names[at] > 1 else filled
        as_wide = tuple(str(top[up][0]) for up in range(at) if sizes[up] >= sizes[at])
        is_certain = count_names(row, known if follows_blank[at] else certain) > 1
        if names[at] > names[header] and (is_certain or not as_wide):
            header, title = at, as_wide
    if not is_header or is_header(rows[header:]):
        return Layout(lines[header], title)
    return Layout(0, doubtful_entry=lines[0] if count_names(top[0][:1], certain) else 0)
