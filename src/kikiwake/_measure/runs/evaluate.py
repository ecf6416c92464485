"""`Evaluate`: run a program over examples, and score it."""

import contextvars
import dataclasses
import functools
import math
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import KW_ONLY, dataclass
from typing import Any

from kikiwake._base.awaiting import call_in_thread, stop_if_cancelled
from kikiwake._base.errors import InputError, quote, require_positive
from kikiwake._base.files import StrPath
from kikiwake._base.frames import is_data_frame, records_of
from kikiwake._base.progress import notice
from kikiwake._base.user_code import describe, name_of
from kikiwake._measure.examples import Example
from kikiwake._measure.metrics.judge import check_judges
from kikiwake._measure.runs.collecting import Collector, with_metrics
from kikiwake._measure.runs.export import check_exports, write_json
from kikiwake._measure.runs.inputs import entry_point, prepare_arguments
from kikiwake._measure.runs.reuse import take_over
from kikiwake._measure.runs.rows import Header, Row
from kikiwake._measure.runs.run import Run
from kikiwake._measure.runs.sameness import with_clusters
from kikiwake._measure.runs.scoring import Job, Metrics, Outcome, Scorer, name_metrics
from kikiwake._measure.runs.trace_use import TraceFor, names_some

_IN_FLIGHT_ON_AN_EXECUTOR = 64


def as_examples(devset: Iterable[Any]) -> list[Any]:
    """The examples of a list or of a pandas DataFrame, with each plain dict as an Example."""
    if is_data_frame(devset):
        devset = records_of(devset)
    if isinstance(devset, str | Mapping) or not isinstance(devset, Iterable):
        raise InputError(f"devset must be a list of examples, not {quote(devset)}.")
    examples = [Example(example) if type(example) is dict else example for example in devset]
    if not examples:
        raise InputError("The devset has no examples.")
    return examples


@dataclass(eq=False, repr=False)
class Evaluate:
    """Score a program on a set of examples: `run = Evaluate(devset, metric)(program)`.

    The program is any function, async function or DSPy module. The result is a `Run`. Examples
    and answers that are plain dicts reach the metrics as `Example` and `Prediction`, so
    `pred.answer` and `pred["answer"]` both work, in any letter case.

    devset: the examples, as a list or as a pandas DataFrame, whose named index becomes a field.
    metric: a function of (example, prediction) that returns a score from 0 to 1. Give several in a
        list, or by name in a dict. The first gives `run.score`.
    num_threads: how many rows run at once. It is 1 by default, or 64 with an `executor`.
    display_progress: show a progress bar.
    display_table: print this many rows, or all for True.
    save_to: write each row to this file as it finishes. See `same_program` in the call.
    max_errors: stop once this many rows have failed.
    repeats: how often to call the program on each example. Each repeat makes new LLM calls.
    trace: record the program's steps. True gives them to every metric, and a list of metrics or
        of their names gives them to those alone.
    inputs: the fields to give the program, in place of any that the examples mark.
    executor: run the program and the metrics there, for example on other machines. Only this
        process writes `save_to`. A row that the executor loses is left unscored.
    cluster: a field whose value related examples share, such as the passage that they ask about.
        Intervals and tests then count each value once.
    failure_score: the score of a row whose program raised. By default it is the metric's worst.
    provide_traceback: log the whole traceback of each error.
    save_as_csv, save_as_json: export the finished rows to these files.
    timeout, straggler_limit: `dspy.Evaluate` starts slow rows again by these. Here they do nothing.
    """

    devset: Iterable[Any] | None = None
    metric: Metrics | None = None
    num_threads: int | None = None
    display_progress: bool = False
    display_table: int | bool = False
    save_to: StrPath | None = None
    max_errors: int | None = None
    repeats: int = 1
    trace: TraceFor = False
    inputs: Sequence[str] | None = None
    executor: Executor | None = None
    _: KW_ONLY
    cluster: str | None = None
    failure_score: float | None = None
    provide_traceback: bool | None = None
    save_as_csv: StrPath | None = None
    save_as_json: StrPath | None = None
    timeout: float | None = None
    straggler_limit: int | None = None

    def __post_init__(self) -> None:
        if self.devset is not None:
            self.devset = as_examples(self.devset)
        self.inputs = [self.inputs] if isinstance(self.inputs, str) else self.inputs
        require_positive("repeats", self.repeats)
        if self.num_threads is not None:
            require_positive("num_threads", self.num_threads)
        if self.max_errors:
            require_positive("max_errors", self.max_errors)
        if self.failure_score is not None and not math.isfinite(self.failure_score):
            raise InputError(f"failure_score must be a number, not {quote(self.failure_score)}.")
        if self.metric is not None:
            Scorer.of(name_metrics(self.metric), self.trace)

    def __call__(
        self,
        program: Callable[..., Any],
        metric: Metrics | None = None,
        devset: Iterable[Any] | None = None,
        *,
        name: str | None = None,
        same_program: bool = False,
        **settings: Any,
    ) -> Run:
        """Run the program on every example, and score it.

        `name` is what the run is called in tables and reports. `same_program=True` says that the
        answers in the `save_to` file still hold, so they are reused and only scored again. Any
        argument of `Evaluate`, such as `devset`, may be given here too, for this call alone.
        """
        evaluate = self._with(metric=metric, devset=devset, **settings)
        return evaluate._run(program, entry_point(program), name, same_program)

    async def acall(
        self,
        program: Callable[..., Any],
        *,
        name: str | None = None,
        same_program: bool = False,
        **settings: Any,
    ) -> Run:
        """Score the program from async code: `run = await evaluate.acall(program)`.

        Async programs and metrics run on your event loop, so they can use its clients and locks.
        Ordinary functions run on threads, so they never block it. Cancelling the call cancels the
        rows that are running, and `save_to` keeps those that had finished.
        """
        evaluate, call = self._with(**settings), entry_point(program, prefer_async=True)
        return await call_in_thread(lambda: evaluate._run(program, call, name, same_program))

    def _with(self, **settings: Any) -> "Evaluate":
        settings.pop("callback_metadata", None)  # It is for DSPy's own callbacks.
        given = {name: value for name, value in settings.items() if value is not None}
        return dataclasses.replace(self, **given) if given else self

    def _run(
        self, program: Any, call: Callable[..., Any], name: str | None, same_program: bool
    ) -> Run:
        if self.devset is None or self.metric is None:
            raise InputError("Give a devset and a metric, to Evaluate or to its call.")
        if self.timeout or self.straggler_limit:
            notice("timeout and straggler_limit do nothing: no row is stopped or started twice.")
        examples, metrics = as_examples(self.devset), name_metrics(self.metric)
        # All that can be refused is, before the program is paid for.
        check_judges(metrics.values())
        check_exports([self.save_as_csv, self.save_as_json], self.save_to)
        scorer = Scorer.of(
            metrics,
            self.trace,
            failure_score=self.failure_score,
            provide_traceback=bool(self.provide_traceback),
        )
        job = Job(call, scorer, trace=names_some(self.trace) or bool(self.trace))
        arguments = prepare_arguments(program, examples, self.inputs)
        inputs = sorted({name for given in arguments for name in given.values})
        header = Header(name or name_of(program), len(examples), self.repeats, inputs=inputs)
        header = with_metrics(scorer.noted_in(header) if job.trace else header, metrics)
        rows = [
            Row(index, example, repeat=repeat)
            for index, example in enumerate(examples)
            for repeat in range(self.repeats)
        ]
        rows = with_clusters(rows, header, self.cluster)

        def work(row: Row, earlier: Row | None) -> Outcome:
            stop_if_cancelled()
            if self.executor is None:
                return job.run(row, arguments[row.index], earlier)
            task = functools.partial(job.run, row, arguments[row.index], earlier)
            return _run_on(self.executor, task, earlier or row, metrics)

        threads = self.num_threads or (_IN_FLIGHT_ON_AN_EXECUTOR if self.executor else 1)
        collector = Collector(Run, header, scorer, threads, self.display_progress, self.max_errors)
        run = collector.collect(
            rows,
            work,
            self.save_to,
            lambda file: take_over(file, header, rows, same_program, needs_trace=job.trace),
        )
        self._show_and_export(run)
        return run

    def _show_and_export(self, run: Run) -> None:
        if self.display_table:
            run.show(len(run.rows) if self.display_table is True else self.display_table)
        if self.save_as_csv:
            run.to_csv(self.save_as_csv)
        if self.save_as_json:
            write_json(run, self.save_as_json)


def _run_on(
    executor: Executor, task: Callable[[], Outcome], row: Row, metric_names: Iterable[str]
) -> Outcome:
    if isinstance(executor, ThreadPoolExecutor):
        task = functools.partial(contextvars.copy_context().run, task)
    try:
        future = executor.submit(task)
        if _is_lost_by_dask(future.exception()):
            future = executor.submit(task)
        return future.result()
    except Exception as error:
        # Not the program's answer, so not its zero either.
        row.unscored = dict.fromkeys(metric_names, f"The executor failed: {describe(error)}")
        row.answered = row._types is not None  # A saved answer is not lost with the executor.
        return Outcome(row)


def _is_lost_by_dask(error: BaseException | None) -> bool:
    """Dask runs a lost worker's tasks again, except one whose result arrives with the bad news.

    Its executor then takes that result for the three parts of an error, and fails to unpack it.
    """
    if not isinstance(error, ValueError):
        return False
    modules = [
        frame.f_globals.get("__name__") for frame, _ in traceback.walk_tb(error.__traceback__)
    ]
    return modules[-1:] == ["distributed.cfexecutor"]
