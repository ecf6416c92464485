"""The paired gaps between a board's runs, for each baseline that a reader can choose."""

from typing import NamedTuple

from kikiwake._measure.runs.comparison import (
    Comparison,
    compare_each,
    count_worse,
    metric_mismatch,
)
from kikiwake._report.boards import Board


class Gap(NamedTuple):
    comparison: Comparison
    worse: int
    better: int
    metrics_differ: bool


def gaps_by_baseline(board: Board, metric: str, has_warning: bool) -> dict[int, dict[int, Gap]]:
    """What `kikiwake compare` gives with each baseline first, by baseline and then by run.

    A run is left out where it shares no scored example with the baseline.
    """
    gaps: dict[int, dict[int, Gap]] = {}
    for baseline in board.baselines:
        others = {number: run for number, run in board.runs.items() if number != baseline}
        gaps[baseline] = {}
        for number, comparison in compare_each(board.runs[baseline], others, metric).items():
            pair = [board.runs[baseline], board.runs[number]]
            metrics_differ = has_warning and metric_mismatch(pair, metric) is not None
            worse = count_worse(comparison)
            better = len(comparison.changed) - worse
            gaps[baseline][number] = Gap(comparison, worse, better, metrics_differ)
    return gaps
