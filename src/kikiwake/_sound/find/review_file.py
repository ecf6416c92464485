"""The review file: a table with a row for each change, in which a person writes decisions.

A person decides in `decision`, `text`, `term` and `only_in`. Case and width make no difference in
`decision`, and a `no` with no term refuses every match of exactly that text. A file's name in
`only_in` means every file of that name, so season1/02.txt tells two apart.

Each run fills in the rest. `default` is what happens without a decision. `count` is the number of
matches in the last run, and `found_in` has the first ten places. `confidence` and `example` are
those of the least sure place. `suggested` is the term as we wrote it, which shows whether `term`
was edited. Every row and column is kept, and a title or a comment stays above the header.
"""

import re
import unicodedata
from dataclasses import dataclass, field

from kikiwake._base.errors import InputError, code_of, quote
from kikiwake._base.fields import name_key
from kikiwake._base.files import StrPath, read_bytes, write_text
from kikiwake._base.tables.delimited import read_delimited
from kikiwake._base.tables.layout import Schema
from kikiwake._base.tables.options import TableOptions
from kikiwake._base.tables.table import COMMENT, Table
from kikiwake._base.tables.table_file import fill_table, open_table
from kikiwake._base.tables.writing import FOR_EXCEL, cell_text, to_csv
from kikiwake._sound.find.decisions import Decision, Verdict, parts_of

COLUMNS = (
    *("decision", "text", "term", "default", "count", "confidence", "doubt"),
    *("example", "found_in", "only_in", "suggested"),
)
_VERDICTS: dict[str, Verdict] = {
    **dict.fromkeys(("yes", "y", "はい", "○", "〇", "◯"), "yes"),
    **dict.fromkeys(("no", "n", "いいえ", "×", "✕"), "no"),
    "never": "never",
}
# The CSV writer puts this before a cell that a spreadsheet would run as a formula.
_GUARD = re.compile(r"\A'(?=\s*[-=+@＝＋－＠])")
# A file's name, with a drive's letter as its only colon, and perhaps a line or a cue's time.
_PLACE = re.compile(r"(?!\d+$)((?:[A-Za-z]:(?=[/\\]))?[^:]+?)(:[1-9]\d*|@[\d:.,]+)?|")

Cells = dict[str, str]


@dataclass
class Review:
    """All that a review file holds, so that it can be written back with nothing lost."""

    columns: list[str] = field(default_factory=list)
    rows: list[tuple[Cells, Decision]] = field(default_factory=list)
    notes: list[list[str]] = field(default_factory=list)  # A title, or comments.


def read_review(path: StrPath) -> Review:
    table, notes = _read_table(path)
    names = [name_key(name) if name_key(name) in COLUMNS else name for name in table.columns]
    if names and not {"decision", "text"} <= set(names):
        fault = "is not a review file: it needs the columns decision, text and term."
        raise table.error(f"{fault} It has {quote(names)}.")
    review = Review(names, notes=notes)
    for row, line in zip(table.rows, table.lines, strict=True):
        cells = dict(zip(names, (_GUARD.sub("", cell_text(cell)) for cell in row), strict=True))
        try:
            review.rows.append((cells, _decision_in(cells, table.encoding)))
        except InputError as error:
            raise InputError(f"Line {line} of {path} {error}") from None
    _refuse_conflicts(table, [decision for _, decision in review.rows])
    return review


def write_review(path: StrPath, review: Review) -> None:
    notes = "".join(to_csv(note, []) for note in review.notes)
    columns = list(dict.fromkeys([*review.columns, *COLUMNS]))
    write_text(path, notes + to_csv(columns, (cells for cells, _ in review.rows)), FOR_EXCEL)


def _read_table(path: StrPath) -> tuple[Table, list[list[str]]]:
    """The table, and the rows that are no part of it."""
    known = set(COLUMNS)
    try:
        table, text = open_table(read_bytes(path), path, TableOptions())
    except InputError as error:
        raise InputError(str(error).replace(", or name its encoding with --encoding", "")) from None
    if not table.format:
        read_delimited(table, text, known)
    every = dict(zip(table.lines, table.rows, strict=True))
    try:
        fill_table(table, text, Schema(known, known), None)
    except InputError as error:
        if code_of(error)[0] != "no_words":  # A review of flawless transcripts has no rows.
            raise InputError(str(error).replace(", or give --header-line", "")) from None
    header, kept = every.get(table.header_line or 0), set(table.lines)
    return table, [row for line, row in every.items() if line not in kept and row != header]


def _decision_in(cells: Cells, encoding: str | None) -> Decision:
    written, text, term, suggested, only_in = (
        "".join(cells.get(name, "").splitlines())
        for name in ("decision", "text", "term", "suggested", "only_in")
    )
    verdict = _VERDICTS.get(name_key(written))
    if written and not verdict and (text or not COMMENT.match(written)):
        raise InputError(f"has the decision {quote(written)}. Write yes, no, never or nothing.")
    if not written and suggested and term != suggested:
        verdict = "yes"  # An edited term is the user's own correction.
    if verdict == "yes" and term == text:
        verdict, term = "no", ""  # The text is right as it is.
    if verdict and not text:
        raise InputError("has a decision and no text. Write the text as the transcript has it.")
    if verdict == "yes" and not term:
        raise InputError("has no term. Write what the text should become, or decide no.")
    if verdict and encoding == "cp932" and "?" in text + term:
        raise InputError(
            "has a ?, which a spreadsheet writes for a character that CP932 lacks. "
            "Check the text and the term, and save the file as CSV UTF-8."
        )
    if not (place := _PLACE.fullmatch(unicodedata.normalize("NFKC", only_in))):
        raise InputError(f"has {quote(only_in)} in only_in. Write one place: a.srt or a.srt:12.")
    file, spot = place.groups("")
    return Decision(verdict, text, term, suggested, parts_of(file.strip()), spot)


def _refuse_conflicts(table: Table, decisions: list[Decision]) -> None:
    decided = [pair for pair in zip(table.lines, decisions, strict=True) if pair[1].verdict]
    for line, yes in (pair for pair in decided if pair[1].verdict == "yes"):
        for other_line, other in decided:
            if other.text in yes.text and other.conflicts_with(yes):
                raise InputError(
                    f"Line {line} of {table.source} changes {quote(yes.text)} to "
                    f"{quote(yes.term)}, which conflicts with line {other_line}. Remove one, "
                    "or keep one to a place with only_in."
                )
