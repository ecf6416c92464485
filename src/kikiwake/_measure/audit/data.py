"""The examples of a file to audit on, and any predictions that it holds."""

from collections.abc import Mapping, Sequence
from typing import Any

from kikiwake._base.files import StrPath
from kikiwake._base.tables.options import TableOptions
from kikiwake._measure.metrics.metric import MetricFunction
from kikiwake._measure.runs import data_file
from kikiwake._measure.runs.file_task import read_data
from kikiwake._measure.runs.run import Run


def read_audit_data(
    path: StrPath,
    metrics: Mapping[str, MetricFunction],
    inputs: Sequence[str],
    options: TableOptions,
) -> tuple[list[Any], Run | None]:
    examples, run = read_data(path, metrics, inputs, options)
    if run is None and data_file.holds_predictions(examples):
        run = Run(*data_file.stored_predictions(path, examples, metrics, None))
        examples = [row.example for row in run.rows]
    return [example.with_inputs(*inputs) for example in examples] if inputs else examples, run
