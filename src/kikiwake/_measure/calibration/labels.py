"""People's labels of a run's rows, from a field, a sheet or Python."""

import numbers
import os
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from kikiwake._base.errors import InputError, quote
from kikiwake._base.fields import name_key
from kikiwake._base.files import StrPath
from kikiwake._base.jsonable import to_json
from kikiwake._base.tables.options import TableOptions
from kikiwake._measure.calibration.sheet import read_sheet
from kikiwake._measure.examples import BARE_VALUES, find_field, has_field, no_field
from kikiwake._measure.runs.rows import Row
from kikiwake._measure.runs.run import Run

Labels = StrPath | Collection[Any]

_YES = ("1", "1.0", "true", "yes", "y", "pass", "good", "correct", "はい", "○", "〇", "◯")
_NO = ("0", "0.0", "false", "no", "n", "fail", "bad", "incorrect", "いいえ", "×", "✕")
# The last three are how Python and pandas write a missing value.
_NONE = ("", "none", "nan", "<na>")
LABEL_WORDS = {**dict.fromkeys(_YES, True), **dict.fromkeys(_NO, False), **dict.fromkeys(_NONE)}


def read_labels(run: Run, labels: Labels, column: str, options: TableOptions) -> dict[int, bool]:
    """Whether people passed each labelled row, by its position in the run's rows."""
    found: dict[int, bool] = {}
    for position, value, place in _given(run, labels, column, options):
        if name_key(value) not in LABEL_WORDS:
            raise InputError(
                f"The label on {place} is {quote(value)}. A label is yes or no, true or false, "
                "or 1 or 0. Leave it empty for a row that nobody judged."
            )
        label = LABEL_WORDS[name_key(value)]
        if label is not None and found.setdefault(position, label) != label:
            raise InputError(f"The label on {place} contradicts an earlier one of the same row.")
    return found


def _given(
    run: Run, labels: Labels, column: str, options: TableOptions
) -> Iterator[tuple[int, Any, str]]:
    if isinstance(labels, str) and any(has_field(_holder(row, labels), labels) for row in run.rows):
        return _in_field(run, labels)
    if isinstance(labels, str) and not Path(labels).exists():
        missing = no_field(run.rows[0].example, labels, "example")
        raise InputError(f"{missing} Nor is there a file of that name.")
    if isinstance(labels, str | os.PathLike):
        return read_sheet(run, Path(labels), column, options)
    if isinstance(labels, Mapping):
        return _by_position(run, labels)
    if not isinstance(labels, Collection) or len(labels) != len(run.rows):
        raise InputError(
            f"Give labels as a field's name, a sheet's path, or a list with an entry for each of "
            f"the run's {len(run.rows):,} rows, not {quote(labels)}."
        )
    return _by_position(run, dict(enumerate(labels)))


def _holder(row: Row, field: str) -> Any:
    if has_field(row.example, field) or type(row.prediction) in BARE_VALUES:
        return row.example
    return row.prediction


def _in_field(run: Run, field: str) -> Iterator[tuple[int, Any, str]]:
    answers: dict[int, str] = {}
    for position, row in enumerate(run.rows):
        holder = _holder(row, field)
        value = find_field(holder, field)
        if run.header.repeats > 1 and holder is row.example and name_key(value) not in _NONE:
            answer = to_json(row.prediction)
            if answers.setdefault(row.index, answer) != answer:
                raise InputError(
                    f"The repeats of row {row.index} have different answers, so its one "
                    f"{quote(field)} cannot be the label of each. Label a sheet of its rows."
                )
        yield position, value, f"row {row.index}"


def _by_position(run: Run, labels: Mapping[Any, Any]) -> Iterator[tuple[int, Any, str]]:
    for position, value in labels.items():
        if not isinstance(position, numbers.Integral) or not 0 <= int(position) < len(run.rows):
            raise InputError(f"A label's key is a position in run.rows, not {quote(position)}.")
        yield int(position), value, f"run.rows[{position}]"
