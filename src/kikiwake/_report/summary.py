"""What the report says of a board before its examples: scores, gaps, subsets and charts."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from kikiwake._measure.runs import pareto
from kikiwake._measure.runs.comparison import given_twice, metric_mismatch
from kikiwake._measure.runs.figures import shortfall_by
from kikiwake._measure.runs.run import Run
from kikiwake._measure.runs.samples import Sample
from kikiwake._report import charts
from kikiwake._report.boards import Board, holds_pairs
from kikiwake._report.gaps import Gap, gaps_by_baseline
from kikiwake._report.rankings import recall_curve
from kikiwake._report.subsets import Split, split
from kikiwake._tasks.benchmark.fit_notes import FitNote, fit_note


class RunFacts(NamedTuple):
    number: int
    name: str
    colour: str
    fit: FitNote | None
    repeats: int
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
    shortfall: str
    not_applicable: int
    parts: dict[str, float]  # Such as a judge's criteria.


class Ranking(NamedTuple):
    metric: str
    lines: list[Line]
    not_measured: list[RunFacts]
    gaps: dict[int, dict[int, Gap]]  # By baseline and then by run.


class Summary(NamedTuple):
    board: Board
    runs: dict[int, RunFacts]
    warnings: list[str]
    rankings: list[Ranking]
    split: Split
    charts: list[charts.Chart]


def summarise(board: Board, by: str | None) -> Summary:
    runs = {number: _facts(number, run) for number, run in board.runs.items()}
    mismatches = dict(_mismatches(board))
    repeated = given_twice(list(board.runs.values()))
    return Summary(
        board,
        runs,
        [*filter(None, [repeated]), *mismatches.values()],
        [_ranking(board, metric, runs, metric in mismatches) for metric in board.metrics],
        split(board, by),
        [*_recall_charts(board), *_front_charts(board)],
    )


def _facts(number: int, run: Run) -> RunFacts:
    return RunFacts(
        number=number,
        name=run.name,
        colour=charts.colour(number),
        fit=fit_note(run.header.metadata),
        repeats=run.header.repeats,
        cost=pareto.cost_of(run),
        latency=run.latency,
    )


def _mismatches(board: Board) -> Iterator[tuple[str, str]]:
    for metric in board.metrics:
        runs = [run for run in board.runs.values() if metric in run.metric_names]
        if mismatch := metric_mismatch(runs, metric):
            yield metric, mismatch


def _ranking(board: Board, metric: str, runs: dict[int, RunFacts], has_warning: bool) -> Ranking:
    """The best run is first. A run that stopped early comes after those that finished."""
    samples, lower_is_better = board.samples[metric], board.lower_is_better(metric)

    def standing(number: int) -> tuple[bool, float]:
        value = samples[number].value
        return bool(board.runs[number].missing), value if lower_is_better else -value

    def line(number: int) -> Line:
        run, sample, bar = board.runs[number], samples.get(number), None
        if sample:
            bar = Bar(*map(board.ranges[metric].per_cent, [*sample.interval, sample.value]))
        parts = {
            path.removeprefix(f"{metric}/"): score
            for path, score in run.parts.items()
            if path.startswith(f"{metric}/") and not holds_pairs(run)
        }
        shortfall = shortfall_by(run, [metric], sample)
        return Line(runs[number], sample, bar, shortfall, run.not_applicable.get(metric, 0), parts)

    lines, not_measured = list(map(line, sorted(samples, key=standing))), []
    for number, run in board.runs.items():
        if metric not in run.metric_names:
            not_measured.append(runs[number])
        elif number not in samples:
            lines.append(line(number))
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
        yield charts.front_chart(points, title, unit, board.lower_is_better(metric))
