"""What the report says of a board before its examples: scores, gaps, subsets and charts."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from kikiwake._measure.runs import pareto
from kikiwake._measure.runs.comparison import metric_mismatch
from kikiwake._measure.runs.run import Run
from kikiwake._measure.runs.samples import Sample
from kikiwake._report import charts
from kikiwake._report.boards import Board
from kikiwake._report.gaps import Gap, gaps_by_baseline
from kikiwake._report.rankings import recall_curve
from kikiwake._report.subsets import Split, split


class RunFacts(NamedTuple):
    number: int
    name: str
    colour: str
    note: str
    shortfall: str
    cost: float | None
    latency: float | None


class Bar(NamedTuple):
    """Where an interval and its score lie on their track, in per cent."""

    low: float
    high: float
    score: float


class Line(NamedTuple):
    run: RunFacts
    sample: Sample | None
    bar: Bar | None


class Ranking(NamedTuple):
    metric: str
    lines: list[Line]
    not_measured: list[RunFacts]
    gaps: dict[int, dict[int, Gap]]  # By baseline and then by run.


class Summary(NamedTuple):
    board: Board
    runs: dict[int, RunFacts]
    warnings: dict[str, str]  # By metric.
    rankings: list[Ranking]
    split: Split
    charts: list[charts.Chart]


def summarise(board: Board, by: str | None) -> Summary:
    runs = {number: _facts(number, run) for number, run in board.runs.items()}
    warnings = dict(_warnings(board))
    return Summary(
        board,
        runs,
        warnings,
        [_ranking(board, metric, runs, metric in warnings) for metric in board.metrics],
        split(board, by),
        [*_recall_charts(board), *_front_charts(board)],
    )


def _facts(number: int, run: Run) -> RunFacts:
    return RunFacts(
        number=number,
        name=run.name,
        colour=charts.colour(number),
        note=_note(run),
        shortfall=run.shortfall,
        cost=pareto.cost_of(run),
        latency=run.latency,
    )


def _note(run: Run) -> str:
    metadata, notes = run.header.metadata, []
    in_sample = metadata.get("in_sample", False)
    if "folds" in metadata.get("parameters", {}):
        notes.append("out of fold")
    elif in_sample is None:
        notes.append("may be in-sample")
    elif in_sample:
        notes.append("in-sample")
    if run.header.repeats > 1:
        notes.append(f"{run.header.repeats} repeats")
    notes += [
        f"{count:,} rows not applicable to {name}" for name, count in run.not_applicable.items()
    ]
    return "; ".join(notes)


def _warnings(board: Board) -> Iterator[tuple[str, str]]:
    for metric in board.metrics:
        runs = [run for run in board.runs.values() if metric in run.metric_names]
        if mismatch := metric_mismatch(runs, metric):
            yield metric, mismatch


def _ranking(board: Board, metric: str, runs: dict[int, RunFacts], has_warning: bool) -> Ranking:
    """The best run is first. A run that stopped early comes after those that finished."""
    samples, lower_is_better = board.samples[metric], board.lower_is_better(metric)
    ends = [end for sample in samples.values() for end in sample.interval]
    bottom, top = min([0, *ends]), max([1, *ends])

    def standing(number: int) -> tuple[bool, float]:
        value = samples[number].value
        return bool(board.runs[number].missing), value if lower_is_better else -value

    def per_cent(score: float) -> float:
        return round(100 * (score - bottom) / (top - bottom), 1)

    lines, not_measured = [], []
    for number in sorted(samples, key=standing):
        sample = samples[number]
        bar = Bar(*map(per_cent, [*sample.interval, sample.value]))
        lines.append(Line(runs[number], sample, bar))
    for number, run in board.runs.items():
        if metric not in run.metric_names:
            not_measured.append(runs[number])
        elif number not in samples:
            lines.append(Line(runs[number], None, None))
    return Ranking(metric, lines, not_measured, gaps_by_baseline(board, metric, has_warning))


def _recall_charts(board: Board) -> Iterator[charts.Chart]:
    if curves := {n: curve for n, run in board.runs.items() if (curve := recall_curve(run))}:
        yield charts.recall_chart(curves)


def _front_charts(board: Board) -> Iterator[charts.Chart]:
    """As in `kikiwake compare`, the scores are over the examples that every run scored."""
    metric = board.metrics[0]
    samples = board.samples[metric]
    shared = [i for i in board.examples if all(i in sample.scores for sample in samples.values())]
    if len(samples) < 2 or not shared:
        return
    scored = pareto.options_of([board.runs[number] for number in samples], metric)
    options = dict(zip(samples, scored, strict=True))
    for objective, unit in [("cost", "dollars a row"), ("latency", "seconds a row")]:
        known = {n: o for n, o in options.items() if o.merit(objective) is not None}
        pairs = itertools.permutations(known.values(), 2)
        if not any(one.dominates(other, [objective]) for one, other in pairs):
            continue  # No run is cheaper or faster than another, so there is nothing to weigh.
        front = pareto.front_of(list(known.values()), ("score", objective))
        points = [
            charts.Point(number, getattr(option, objective), option.score, option in front)
            for number, option in known.items()
        ]
        title = f"{metric} against {objective}"
        if len(shared) < len(board.examples):
            title += f", on the {len(shared):,} examples that every run scored"
        yield charts.front_chart(points, title, unit)
