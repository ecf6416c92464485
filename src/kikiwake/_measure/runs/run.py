"""The result of scoring predictions, and what can be done with it."""

import dataclasses
import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, overload

from kikiwake._base.errors import InputError, quote
from kikiwake._base.files import StrPath
from kikiwake._base.frames import data_frame
from kikiwake._base.progress import notice
from kikiwake._base.terminal import show
from kikiwake._measure.runs import display, requiring
from kikiwake._measure.runs.comparison import Comparison, compare_all
from kikiwake._measure.runs.export import as_table, write_csv, write_trec
from kikiwake._measure.runs.figures import Figures
from kikiwake._measure.runs.reducing import reduce_repeats
from kikiwake._measure.runs.rescoring import score_rows
from kikiwake._measure.runs.restoring import restored_if_whole
from kikiwake._measure.runs.rows import masked_rows
from kikiwake._measure.runs.run_file import is_kept_copy, read_run, write_run
from kikiwake._measure.runs.scoring import Metrics, Scorer, name_metrics
from kikiwake._measure.runs.settling import settle
from kikiwake._measure.runs.trace_use import TraceFor


class Run(Figures):
    """The result of `Evaluate` or `load_run`: a program's predictions and their scores.

    `score` is the first metric's figure over all the examples, and `interval` is its 95% interval.
    `rows` has one row for each call of the program, with its `example`, `prediction` and `scores`.
    `failures` lists the rows that went wrong, and `stopped` says why a run ended early.
    `reused` is the number of answers that came from the file in `save_to`.
    """

    @property
    def results(self) -> list[tuple[Any, Any, float | None]]:
        """Each row's (example, prediction, first score), as `dspy.Evaluate` gives them."""
        first = self.metric_names[0]
        return [(row.example, row.prediction, row.scores.get(first)) for row in self.rows]

    def rescore(
        self,
        metric: Metrics,
        *,
        num_threads: int = 1,
        save_to: StrPath | None = None,
        trace: TraceFor | None = None,
    ) -> "Run":
        """A new run that scores the same predictions by other metrics, without the program.

        If the run has traces, every metric gets them, except one that the run kept from them.
        `trace` decides otherwise, as it does for `Evaluate`.
        """
        scorer = Scorer.for_rescoring(name_metrics(metric), trace, self.header)
        return score_rows(Run, self.header, self.rows, scorer, save_to, threads=num_threads)

    def reduce(
        self, how: Literal["all", "any", "majority"], *, threshold: float | None = None
    ) -> "Run":
        """A run in which an example scores 1 if all, any or most of its repeats passed.

        With k repeats, "all" gives pass^k and "any" gives pass@k. A repeat passes if it reaches
        `threshold`, which by default is its metric's own, or 0.8.

        A repeat that raised fails. If one is unscored or missing, its example is unscored.
        """
        header, rows = reduce_repeats(self, how, threshold)
        return dataclasses.replace(self, header=header, rows=rows, reused=0)

    def require(
        self,
        at_least: float | None = None,
        no_worse_than: "Run | StrPath | None" = None,
        *,
        at_most: float | None = None,
        metric: str | None = None,
    ) -> Comparison | None:
        """Raise an AssertionError, which shows the worst rows, unless the run is good enough.

        Every row must have been run and scored. The score of `metric`, by default the first, must
        reach `at_least`, or stay within `at_most` if lower is better. It must not be significantly
        worse than in the run `no_worse_than`, whose predictions are scored again by this run's
        metric. That comparison is returned, and a notice says how small a loss it would catch.

        Where the metric reads a value that the baseline's file lacks, the saved score stands. A run
        from a file has no metric to call, so it uses the saved scores, and fails if one prediction
        has two. A baseline that is missing or shares no example is an error.
        """
        __tracebackhide__ = True  # pytest then points at the caller's line.
        metric = metric or self.metric_names[0]
        self._check_metric(metric)
        baseline = None if no_worse_than is None else as_run(no_worse_than)
        comparison, lines = None, []
        if self.missing or any(row.unscored for row in self.rows) or self.scores[metric] is None:
            lines.append(f"{self.name} is incomplete: {self.remarks}.{self.first_causes}")
        if self.scores[metric] is not None:
            lines += requiring.past_the_limit(self, metric, at_least, at_most)
            if baseline is not None:
                comparison, faults = requiring.against_the_baseline(self, baseline, metric)
                lines += faults
        if lines:
            raise AssertionError("\n".join(lines))
        if comparison:
            notice(f"{self.name} passed against {comparison.baseline}: {comparison}.")
        return comparison

    def save(self, path: StrPath) -> None:
        """Write the run to a file that `load_run` reads.

        If the file already holds another run, that one is kept beside it under another name.
        """
        write_run(path, self.header, self.rows)

    def show(self, rows: int = 10) -> None:
        """Print the first rows and the scores."""
        show(display.sample_table(self, rows), *display.summary(self))

    def to_csv(self, path: StrPath) -> None:
        """Write each row's example, prediction, scores and feedback for a spreadsheet.

        A cell that could run as a formula starts with an apostrophe.
        """
        write_csv(self, path)

    def to_pandas(self) -> Any:
        """The rows as a pandas DataFrame, with the same columns as `to_csv` writes."""
        return data_frame(*as_table([restored_if_whole(row) for row in masked_rows(self.rows)]))

    def to_trec(
        self, run: StrPath, qrels: StrPath, *, gold: str | None = None, pred: str | None = None
    ) -> None:
        """Write the rankings to the file `run` and the right answers to `qrels`, for trec_eval.

        `pred` and `gold` name their fields, which by default are those of the run's ranking metric.
        """
        write_trec(self, run, qrels, gold, pred)


def load_run(path: StrPath) -> Run:
    """The run in a file that `Evaluate(save_to=...)`, `Run.save` or `--save` wrote."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"Give a run, or the path of its file, not {quote(path)}.")
    saved = read_run(path)
    if saved is None:
        raise InputError(f"{path} holds no run yet.")
    return Run(*settle(*saved))


RunLike = Run | StrPath


def as_run(run: RunLike) -> Run:
    return run if isinstance(run, Run) else load_run(run)


@overload
def compare(baseline: RunLike, run: RunLike, /, *, metric: str | None = None) -> Comparison: ...
@overload
def compare(
    baseline: RunLike, run: RunLike, other: RunLike, /, *more: RunLike, metric: str | None = None
) -> list[Comparison]: ...
def compare(*runs: RunLike, metric: str | None = None) -> Comparison | list[Comparison]:
    """Compare each later run with the first, example by example. Runs may be given as paths.

    Examples are paired by their `id`, or else by their inputs, so their order does not matter.
    Two runs give one Comparison, and more give a list. `metric` is by default the first run's
    first metric. It warns if that metric gave one prediction different scores in two runs.

    The p-values in a list are corrected by Holm's method. Rows are numbered as in the first run,
    and `left_out` counts the examples that were not scored in both.
    """
    comparisons = compare_all([as_run(run) for run in runs], metric)
    return comparisons[0] if len(comparisons) == 1 else comparisons


def load_runs(paths: Iterable[StrPath]) -> list[Run]:
    """Run files, and folders of them. Runs that share a name are called by their paths."""
    files = []
    for path in map(Path, paths):
        found = sorted(file for file in path.glob("*.jsonl") if not is_kept_copy(file))
        files += found or [path]
    runs = [load_run(file) for file in files]
    uses = Counter(run.name for run in runs)
    return [
        run
        if uses[run.name] == 1
        else Run(dataclasses.replace(run.header, name=str(file)), run.rows)
        for file, run in zip(files, runs, strict=True)
    ]
