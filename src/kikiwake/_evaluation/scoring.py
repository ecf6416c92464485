"""Apply metric functions to a row."""

from collections.abc import Callable, Mapping
from typing import Any

from kikiwake._evaluation.run import Row


def score_row(row: Row, metrics: Mapping[str, Callable[..., Any]]) -> Row:
    for name, metric in metrics.items():
        try:
            row.scores[name] = metric(row.example, row.prediction)
        except Exception as error:
            row.unscored[name] = f"{type(error).__name__}: {error}"
    return row
