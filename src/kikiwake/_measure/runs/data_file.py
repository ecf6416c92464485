"""Evaluation data from a file: examples, and the predictions that may be beside them."""

import contextlib
import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from kikiwake._base.errors import InputError, quote, warn
from kikiwake._base.fields import name_key
from kikiwake._base.files import StrPath, read_bytes
from kikiwake._base.jsonable import to_json
from kikiwake._base.tables.layout import Schema
from kikiwake._base.tables.options import TableOptions
from kikiwake._base.tables.table import ABSENT, Table, report
from kikiwake._base.tables.table_file import fill_table, open_table
from kikiwake._measure.examples import Example, Prediction, Record, has_field
from kikiwake._measure.metrics.citations import CitationMetric
from kikiwake._measure.metrics.metric import MetricFunction, walk
from kikiwake._measure.metrics.ranking import RankingMetric
from kikiwake._measure.runs.data_options import DataOptions
from kikiwake._measure.runs.rows import Header, Row
from kikiwake._measure.runs.sameness import only_fields, with_clusters

_USUAL_FIELDS = ("question", "answer", "context", "label", "text", "input", "gold_doc_ids", "id")
_USUAL_GOLDS = ("answer", "gold", "expected", "target", "solution", "label", "正解", "答え")
PREDICTION_COLUMNS = ("prediction", "pred", "predicted", "予測")
_PREDICTION_PREFIXES = ("pred_", "pred.", "prediction.", "prediction_", "predicted_")


def fields_read(metrics: Iterable[MetricFunction], side: str) -> list[str]:
    """The `gold` or the `pred` fields of the built-in metrics among `metrics`."""
    parts = [part for metric in metrics for part in walk(metric)]
    return list(dict.fromkeys(getattr(part, side) for part in parts if getattr(part, side, None)))


def answer_columns(metrics: Sequence[MetricFunction], prediction: str | None) -> list[str] | None:
    """The columns that built-in metrics compare as answers, not as ids. None if none has a gold."""
    parts = [part for metric in metrics for part in walk(metric) if getattr(part, "gold", None)]
    if not parts:
        return None
    readers = [part for part in parts if not isinstance(part, CitationMetric | RankingMetric)]
    columns = fields_read(readers, "gold")
    for field in fields_read(readers, "pred"):
        columns += [field, *(prefix + field for prefix in _PREDICTION_PREFIXES)]
    if parts[0] in readers:
        columns += [prediction] if prediction else PREDICTION_COLUMNS
    return columns


def load_examples(
    path: StrPath,
    *,
    inputs: Sequence[str] = (),
    encoding: str | None = None,
    sheet: str | None = None,
    header_line: int | None = None,
    text_columns: Sequence[str] = (),
    list_columns: Sequence[str] = (),
) -> list[Example]:
    """Read a devset from a JSONL, JSON, CSV, TSV or xlsx file, with one example for each row.

    A cell that holds a JSON list becomes that list. But in a column of answers, a list of numbers
    such as `[1, 2]` may be one answer, so it stays text, with a warning. Name a column in
    `text_columns` or `list_columns` to say what its cells are.

    `inputs` marks the fields to give the program. Set `encoding`, `sheet` or `header_line` if the
    wrong one is taken.
    """
    options = DataOptions(encoding, sheet, header_line, text_columns, list_columns)
    examples = read_examples(path, inputs, [], options)
    return [example.with_inputs(*inputs) for example in examples] if inputs else examples


def read_examples(
    path: StrPath,
    inputs: Sequence[str],
    gold: Sequence[str],
    options: TableOptions,
    answers: Sequence[str] | None = None,
) -> list[Example]:
    """Each of the `gold` columns must be there, and an empty cell in one is no answer at all."""
    named = set(map(name_key, [*inputs, *gold]))
    schema = Schema({*named, *_USUAL_FIELDS, *PREDICTION_COLUMNS}, certain=named)
    table, text = open_table(read_bytes(path), path, options)
    fill_table(table, text, schema, options.header_line)
    if not table.has_header and options.header_line != 0:
        raise InputError(f"{path} must hold objects with named fields, not {quote(table.rows[0])}.")
    try:
        gold_columns = [table.columns[table.column(name)] for name in gold]
    except InputError as error:
        raise InputError(f"{error} Name the column of right answers with --gold.") from None
    report(table.summary())
    is_text, examples = not table.format.startswith("JSON"), []
    for row in table.rows:
        cells = zip(table.columns, row, strict=True)
        example = Example(
            {k: Record(v) if type(v) is dict else v for k, v in cells if v is not ABSENT}
        )
        example.update({name: None for name in gold_columns if is_text and example.get(name) == ""})
        examples.append(example)
    if is_text:
        _read_lists(examples, table, options, inputs, answers)
    return examples


def _read_lists(
    examples: Sequence[Example],
    table: Table,
    options: TableOptions,
    inputs: Sequence[str],
    answers: Sequence[str] | None,
) -> None:
    """Turn the cells that hold lists into lists, and say so wherever that decides a score."""
    said = options if isinstance(options, DataOptions) else DataOptions()
    texts, lists = (
        {table.columns[table.column(name)] for name in ([names] if type(names) is str else names)}
        for names in (said.text_columns, said.list_columns)
    )
    if both := texts & lists:
        raise InputError(f"The column {quote(min(both))} cannot hold both texts and lists.")
    is_known = answers is not None
    if answers is None:
        has_gold = any(name_key(name) in _USUAL_GOLDS for name in table.columns)
        answers = [*_USUAL_GOLDS, *PREDICTION_COLUMNS] if has_gold else []
    for column in table.columns:
        if column in texts:
            continue
        key = name_key(column)
        is_answer = key in map(name_key, answers) and column not in lists
        of_numbers = of_texts = None
        for example in examples:
            cell: Any = example.get(column)
            if (items := _as_list(cell)) is None:
                continue
            if items and '"' not in cell:
                of_numbers = of_numbers or cell
                if is_answer:
                    continue
            elif len(items) > 1:
                of_texts = of_texts or cell
            example[column] = items
        # With no metric at hand, any column but the inputs and ids may turn out to be the gold.
        may_be_gold = not is_known and key not in map(name_key, [*inputs, *lists])
        if of_numbers and is_answer:
            warn(_how_read(column, of_numbers, "one answer", "a list of answers", "list"))
        elif of_numbers and may_be_gold and not key.endswith("ids"):
            warn(_how_read(column, of_numbers, "a list", "one answer", "text"))
        if of_texts and is_answer:
            note = _how_read(column, of_texts, "a list of answers", "one answer", "text")
            logging.getLogger("kikiwake").info("%s", note)


def _how_read(column: str, cell: str, taken: str, other: str, kind: str) -> str:
    return (
        f"In the column {quote(column)}, a cell such as {quote(cell)} is read as {taken}. If it is "
        f"{other}, name the column with --{kind}-column, or in load_examples({kind}_columns=[...])."
    )


def _as_list(cell: Any) -> Any:
    """The JSON list that a cell holds, or None."""
    if isinstance(cell, str) and cell.startswith("[") and cell.endswith("]"):
        # `int` refuses NaN and Infinity, which are not JSON.
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(cell, parse_constant=int, object_hook=Record)
    return None


def holds_predictions(examples: Sequence[Example]) -> bool:
    columns = {name_key(name) for example in examples for name in example}
    return any(key in PREDICTION_COLUMNS or key.startswith(_PREDICTION_PREFIXES) for key in columns)


def stored_predictions(
    path: StrPath,
    examples: Sequence[Example],
    metrics: Mapping[str, MetricFunction],
    column: str | None,
    inputs: Sequence[str] | None = None,
) -> tuple[Header, list[Row]]:
    """Split each row of a file into its example and the prediction that it holds."""
    gold, wanted = (fields_read(metrics.values(), side) for side in ("gold", "pred"))
    columns = Record(dict.fromkeys(name for example in examples for name in example))
    source = _prediction_fields(columns, gold, wanted, column)
    if not source:
        lacks = f"no column {quote(column)}" if column else "no 'prediction' column"
        raise InputError(
            f"{path} has {lacks}; it has {list(columns)}. "
            "Give --program, or name the column of predictions with --pred."
        )
    taken = set(map(name_key, source.values())) - set(map(name_key, gold))
    rows = []
    for index, example in enumerate(examples):
        prediction = Prediction()
        for field, name in source.items():
            if has_field(example, name):
                is_whole = isinstance(example[name], dict) and name_key(name) in PREDICTION_COLUMNS
                prediction.update(example[name] if is_whole else {field: example[name]})
        rest = Example({k: value for k, value in example.items() if name_key(k) not in taken})
        rows.append(Row(index, rest, prediction))
    inputs = inputs or _likely_inputs([row.example for row in rows], gold)
    header = Header(Path(path).stem, len(rows), inputs=inputs)
    return header, with_clusters(rows, header)


def _likely_inputs(examples: Sequence[Example], gold: Sequence[str]) -> list[str] | None:
    """The columns beside the gold and the id, if they decide the gold, as a program's inputs do.

    A table may hold only a gold and a topic. Its rows then look alike without being identical.
    """
    columns = {name_key(name) for example in examples for name in example}
    golds = columns & {*map(name_key, gold), "answer", "label", "gold_doc_ids"}
    others = sorted(columns - golds - {"id"})
    gold_by_inputs: dict[str, str] = {}
    for example in examples:
        right = to_json(only_fields(example, sorted(golds)))
        if gold_by_inputs.setdefault(to_json(only_fields(example, others)), right) != right:
            return None
    return others if golds and others else None


def _prediction_fields(
    columns: Record, gold: Sequence[str], wanted: Sequence[str], column: str | None
) -> dict[str, str]:
    """Each field of the prediction, with the column that it comes from."""
    source = {name: name for name in wanted if name not in gold and has_field(columns, name)}
    for key in map(name_key, columns):
        for prefix in _PREDICTION_PREFIXES:
            if key.startswith(prefix):
                source[key.removeprefix(prefix)] = key
    choices = [column] if column else PREDICTION_COLUMNS
    main = next((name for name in choices if has_field(columns, name)), None)
    if main is None:
        return {} if column else source
    # Only the first metric's field: a main column must not pass for the citations as well.
    return source | {wanted[0] if wanted else "answer": main}
