"""Scoring predictions that already exist, without their program."""

import dataclasses
from collections.abc import Sequence
from typing import Any, TypeVar

from kikiwake._base.errors import first_few, warn
from kikiwake._base.files import StrPath
from kikiwake._measure.runs.collecting import Collector, with_metrics
from kikiwake._measure.runs.figures import Figures
from kikiwake._measure.runs.restoring import losses_of
from kikiwake._measure.runs.rows import Header, Row, without_scores
from kikiwake._measure.runs.scoring import Outcome, Scorer
from kikiwake._measure.runs.trace_use import metrics_without_trace

_Run = TypeVar("_Run", bound=Figures)


def score_rows(
    run_type: type[_Run],
    header: Header,
    rows: Sequence[Row],
    scorer: Scorer,
    save_to: StrPath | None = None,
    **options: Any,
) -> _Run:
    """`rows` are left as they are."""
    require_traces(rows, scorer)
    _warn_of_losses(rows, scorer)
    if any(row.trace is not None for row in rows):
        header = scorer.noted_in(header)
    collector = Collector(run_type, with_metrics(header, scorer.metrics), scorer, **options)
    return collector.collect(rows, lambda row, _: score_again(row, scorer), save_to)


def require_traces(rows: Sequence[Row], scorer: Scorer) -> None:
    if any(row.trace is None for row in rows):
        metrics_without_trace(scorer.metrics, False)  # It refuses those that need one.


def score_again(row: Row, scorer: Scorer) -> Outcome:
    row = without_scores(row)
    if not row.answered:
        unscored = dict.fromkeys(scorer.metrics, "No answer.")
        return Outcome(dataclasses.replace(row, unscored=unscored))
    return scorer.score(row)


def _warn_of_losses(rows: Sequence[Row], scorer: Scorer) -> None:
    minds_types = scorer.runs_users_code
    lossy = [
        {loss.type_name for loss in losses_of(row) if minds_types or not loss.has_its_data}
        for row in rows
    ]
    if count := sum(map(bool, lossy)):
        warn(
            f"{count:,} rows held values that JSON cannot, and that could not be rebuilt: "
            f"{first_few(sorted(set().union(*lossy)))}. A metric that reads them may score "
            "differently than in a fresh run. A dataclass, enum or pydantic model is rebuilt if it "
            "is defined at the top of a module that is imported."
        )
