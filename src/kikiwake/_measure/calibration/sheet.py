"""The sheet of rows that people label: choosing it, writing it and reading it back."""

import random
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kikiwake._base.errors import InputError, quote, require_positive
from kikiwake._base.fields import name_key
from kikiwake._base.files import StrPath, read_bytes, write_text
from kikiwake._base.jsonable import fingerprint, jsonable
from kikiwake._base.tables.layout import Schema
from kikiwake._base.tables.options import TableOptions
from kikiwake._base.tables.table import report
from kikiwake._base.tables.table_file import fill_table, open_table
from kikiwake._base.tables.writing import FOR_EXCEL, to_csv
from kikiwake._measure.examples import Record, find_field
from kikiwake._measure.runs.export import flatten
from kikiwake._measure.runs.rows import Row, masked_rows
from kikiwake._measure.runs.run import Run, RunLike, as_run

LABEL_COLUMN = "label"
_CHECK_LENGTH = 8


def rows_to_label(
    run: RunLike, size: int = 100, *, save_to: StrPath | None = None, seed: int = 0
) -> list[Row]:
    """Draw the rows that people should label for `calibrate`, and save them as a CSV sheet.

    The rows are in a random order, so the first of them are a random sample too, and a larger
    `size` starts with the same rows. The sheet shows no score, which would sway the labels.
    Rows whose program failed have no answer to label, and are not drawn.
    """
    require_positive("size", size)
    rows = [row for row in as_run(run).rows if not row.error]
    if not rows:
        raise InputError("The run has no answer to label.")
    random.Random(seed).shuffle(rows)
    if save_to is not None:
        _write(rows[:size], Path(save_to))
    return rows[:size]


def _write(rows: list[Row], path: Path) -> None:
    if path.is_file() and path.stat().st_size:
        raise InputError(f"{path} exists, and may hold labels. Save the sheet under another name.")
    if path.suffix.lower() not in (".csv", ""):
        raise InputError(f"The sheet is CSV, so its name must end with .csv, not {path.name}.")
    shown = [
        flatten(row.example, "example") | flatten(row.prediction, "prediction")
        for row in masked_rows(rows)
    ]
    fields = sorted(
        dict.fromkeys(name for cells in shown for name in cells),
        key=lambda name: name.startswith("prediction"),
    )
    lines = [
        cells | {"row": row.index, "repeat": row.repeat, "check": _check_of(row)}
        for row, cells in zip(rows, shown, strict=True)
    ]
    write_text(path, to_csv(["row", "repeat", *fields, LABEL_COLUMN, "check"], lines), FOR_EXCEL)


def _check_of(row: Row) -> str:
    """Ties a label to the answer that was read. The letter stops a spreadsheet making a number."""
    (shown,) = masked_rows([row])
    return "k" + fingerprint(jsonable([shown.example, shown.prediction]))[:_CHECK_LENGTH]


def read_sheet(
    run: Run, path: StrPath, column: str, options: TableOptions
) -> Iterator[tuple[int, Any, str]]:
    """Each line's position in the run's rows, its cell in `column`, and its place in the file."""
    names = {"row", "repeat", "id", "check", name_key(column)}
    table, text = open_table(read_bytes(path), path, options)
    fill_table(table, text, Schema(names, certain={name_key(column)}), options.header_line)
    report(table.summary())
    try:
        label_column = table.column(column)
    except InputError as error:
        raise InputError(f"{error} Name the column of labels with column= (--column).") from None
    key = "row" if table.find(["row"]) is not None else "id"
    if table.find([key]) is None:
        raise table.error(f"needs a column 'row' or 'id' that names each row. {table.describe()}")
    positions = defaultdict(list)
    for position, row in enumerate(run.rows):
        name = row.index if key == "row" else find_field(row.example, "id")
        positions[_as_name(name)].append(position)
    for number, cells in enumerate(table.rows):
        line = Record(zip(table.columns, cells, strict=True))
        place = f"{table.place(number)} of {table.source}"
        if cells[label_column] not in ("", None):
            found = positions.get(_as_name(line[key]), [])
            yield _position(run, found, line, key, place), cells[label_column], place


def _as_name(cell: Any) -> str:
    """Spreadsheets and pandas write the number 14 as 14.0 too."""
    text = unicodedata.normalize("NFKC", str(cell)).strip()
    return text.removesuffix(".0")


def _position(run: Run, positions: list[int], line: Record, key: str, place: str) -> int:
    repeat, check = (_as_name(find_field(line, name, "")) for name in ("repeat", "check"))
    if repeat:
        positions = [at for at in positions if str(run.rows[at].repeat) == repeat]
    if len(positions) != 1:
        raise InputError(
            f"The label on {place} is for {key} {quote(line[key])}, and {run.name} has "
            f"{len(positions):,} such rows. Name one row, by 'row' and 'repeat'."
        )
    if check and check != _check_of(run.rows[positions[0]]):
        raise InputError(
            f"The label on {place} was given to another answer than that of {key} {line[key]} in "
            f"{run.name}. Give the run that the sheet was drawn from, or a rescored copy of it."
        )
    return positions[0]
