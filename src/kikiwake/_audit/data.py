"""The examples of a file to audit on, and any predictions that it holds."""

from collections.abc import Mapping, Sequence
from typing import Any

from kikiwake._evaluation import data_file
from kikiwake._evaluation.run import Run, load_run
from kikiwake._evaluation.run_file import is_run_file
from kikiwake._files import StrPath
from kikiwake.metrics._metric import MetricFunction


def read_data(
    path: StrPath,
    metrics: Mapping[str, MetricFunction],
    inputs: Sequence[str],
    encoding: str | None,
    sheet: str | None,
) -> tuple[list[Any], Run | None]:
    run = None
    if is_run_file(path):
        run = load_run(path)
        examples = list({row.index: row.example for row in run.rows}.values())
    else:
        gold = data_file.fields_read(metrics.values(), "gold")
        examples = data_file.read_examples(path, inputs, gold, encoding, sheet)
        if data_file.holds_predictions(examples):
            run = Run(*data_file.stored_predictions(path, examples, metrics, None))
            examples = [row.example for row in run.rows]
    return [example.with_inputs(*inputs) for example in examples] if inputs else examples, run
