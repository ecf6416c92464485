"""Gathering rows into a Run as they finish: saving, stopping and reporting."""

import contextlib
import dataclasses
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from kikiwake._base.errors import BudgetError, HaltError, KikiwakeError, RunError, warn
from kikiwake._base.files import StrPath
from kikiwake._base.progress import counter, notice
from kikiwake._base.workers import work_through
from kikiwake._measure.metrics.metric import MetricFunction, walk
from kikiwake._measure.metrics.ranking import RankingMetric
from kikiwake._measure.runs.figures import Figures
from kikiwake._measure.runs.restoring import restored_if_whole, with_example_of
from kikiwake._measure.runs.reuse import HOW_TO_GO_ON
from kikiwake._measure.runs.rows import Header, Row
from kikiwake._measure.runs.run_file import RunFile
from kikiwake._measure.runs.scoring import Outcome, Scorer, UnreadTraces
from kikiwake._measure.runs.settling import settle
from kikiwake._measure.runs.trace_use import warn_of_pass_or_fail
from kikiwake._measure.score import is_lower_better

_Run = TypeVar("_Run", bound=Figures)


def with_metrics(header: Header, metrics: Mapping[str, MetricFunction]) -> Header:
    """The header with the metrics' names, and with the fields of any ranking metric."""
    header = dataclasses.replace(header, metrics=list(metrics))
    for part in (part for metric in metrics.values() for part in walk(metric)):
        if isinstance(part, RankingMetric):
            ranking = {"ranking": {"gold": part.gold, "pred": part.pred}}
            return dataclasses.replace(header, metadata=header.metadata | ranking)
    return header


@dataclass
class Collector(Generic[_Run]):
    """Gathers the rows of one run, and returns them as a `run_type`."""

    run_type: type[_Run]
    header: Header
    scorer: Scorer
    threads: int = 1
    display_progress: bool = False
    max_errors: int | None = None

    def __post_init__(self) -> None:
        self._rows: dict[tuple[int, int], Row] = {}
        self._file: RunFile | None = None
        self._halt: HaltError | None = None
        self._stopped: str | None = None
        self._failed = self._reused = 0
        self._unread_traces: UnreadTraces = {}

    def collect(
        self,
        planned: Sequence[Row],
        work: Callable[[Row, Row | None], Outcome],
        save_to: StrPath | None,
        take_over: Callable[[RunFile], list[Row]] | None = None,
    ) -> _Run:
        """`work(row, its earlier answer)` is called for each row.

        `take_over` gives the earlier answers from the file. Without it, there is no program.
        """
        with contextlib.ExitStack() as stack:
            earlier: list[Row] = []
            if save_to is not None:
                self._file = stack.enter_context(RunFile(save_to))
                if take_over:
                    earlier = take_over(self._file)
                    stack.callback(self._say_how_to_go_on, save_to)
                else:
                    self._file.keep_a_copy()
                self._file.start(self.header, earlier)
            self._work_through(planned, {(row.index, row.repeat): row for row in earlier}, work)
            run = self._run(planned)
            if self._file and earlier and not self._stopped:
                self._file.write(run.header, run.rows)  # Each reused row stands in it twice.
        if take_over and earlier:
            notice(f"Reused {run.reused:,} of {len(planned):,} answers from {save_to}.")
        return self._report(run)

    def _work_through(
        self,
        planned: Sequence[Row],
        earlier: Mapping[tuple[int, int], Row],
        work: Callable[[Row, Row | None], Outcome],
    ) -> None:
        def do(row: Row) -> Outcome:
            return work(row, earlier.get((row.index, row.repeat)))

        # Saved answers go first, so that a run that stops again has lost none of their scores.
        in_order = sorted(planned, key=lambda row: (row.index, row.repeat) not in earlier)
        with counter("Evaluating", len(planned), self.display_progress) as advance:

            def keep(outcome: Outcome) -> bool:
                advance()
                return self._keep(outcome)

            try:
                work_through(in_order, do, keep, min(self.threads, len(planned)))
            except KeyboardInterrupt as interrupt:
                self._stopped = "interrupted"
                vars(interrupt)["run"] = self._run(planned)
                raise

    def _say_how_to_go_on(self, path: StrPath) -> None:
        if self._stopped and self._rows:
            notice(
                f"{path} keeps the rows that are done. To go on from them, run the same again and "
                f"{HOW_TO_GO_ON}."
            )

    def _keep(self, outcome: Outcome) -> bool:
        row, halt, unread_traces, is_reused = outcome
        self._reused += is_reused
        if unread_traces:
            for key, is_unread in unread_traces.items():
                self._unread_traces[key] = is_unread and self._unread_traces.get(key, True)
        if row is not None:
            self._rows[row.index, row.repeat] = row
            if self._file:
                try:
                    self._file.append(row)
                except HaltError as error:
                    # A row written after a torn one would leave the damage in the file's middle.
                    halt, self._file = error, None
            if row.error or row.unscored:
                self._failed += 1
                if self.max_errors is not None and self._failed >= self.max_errors:
                    self._stopped = f"max_errors={self.max_errors} was reached"
        if halt and (self._halt is None or isinstance(self._halt, BudgetError)):
            self._halt, self._stopped = halt, str(halt).removesuffix(".")
        return self._stopped is None

    def _run(self, planned: Sequence[Row]) -> _Run:
        rows = []
        for plan in planned:
            row = self._rows.get((plan.index, plan.repeat))
            if row is plan:
                rows.append(plan)
            elif row is not None:  # It comes from a file or from another process.
                rows.append(restored_if_whole(with_example_of(plan, row)))
        header, rows = settle(self.header, rows)
        return self.run_type(header, rows, self._stopped, self._reused, self.scorer)

    def _report(self, run: _Run) -> _Run:
        if self._halt and not isinstance(self._halt, BudgetError):
            raise RunError(str(self._halt), run) from self._halt
        try:
            run.score  # noqa: B018
        except KikiwakeError as error:
            raise RunError(str(error), run) from None
        if run.failures or run.missing:
            warn(f"{run.header.name}: {run.shortfall}.{run.first_causes}")
        for name in run.metric_names:
            scores = (row.scores.get(name, 0) for row in run.rows)
            if not all(0 <= score <= 1 or is_lower_better(score) for score in scores):
                warn(f"{name} gave scores outside 0 to 1. They are used as they are.")
        warn_of_pass_or_fail(key for key, is_unread in self._unread_traces.items() if is_unread)
        return run
